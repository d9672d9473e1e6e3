"""JSON values together with their text, so that fields can be added and nothing else changes."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any, BinaryIO, NamedTuple

from ..errors import InputError
from .columns import COLUMNS
from .lines import BYTE_ORDER_MARK, Line
from .request import Answer, Answered, LineError

_MAX_DEPTH = 100
_SPACE = re.compile(r"[\s\ufeff]*")
_PUNCTUATION = re.compile(r"[\s,:]*")
_ENCODER = json.JSONEncoder(ensure_ascii=False)


class Value(NamedTuple):
    """`before`, `text` and `after`, of all the values in turn, make up the file."""

    line: int
    text: str
    value: Any = None
    problem: str | None = None
    before: str = ""
    after: str = ""
    array: int = 0
    """Which array of the text it is in, or 0."""


def _finite(text: str) -> float | None:
    """Python and pandas write a missing value as NaN, which an answer cannot hold."""
    return number if math.isfinite(number := float(text)) else None


class _ShallowDecoder(json.JSONDecoder):
    """Python can read values that are too deeply nested for it to write back."""

    def raw_decode(self, s: str, idx: int = 0) -> tuple[Any, int]:
        value, end = super().raw_decode(s, idx)
        if s.count("[", idx, end) + s.count("{", idx, end) > _MAX_DEPTH:
            level = [value] if isinstance(value, dict | list) else []
            for _ in range(_MAX_DEPTH):
                groups = (item.values() if isinstance(item, dict) else item for item in level)
                level = [v for group in groups for v in group if isinstance(v, dict | list)]
            if level:
                raise RecursionError
        return value, end


_DECODER = _ShallowDecoder(parse_constant=_finite, parse_float=_finite)


def decode_json(text: str) -> Any:
    """The one value of a text, such as the body of a request to the server."""
    try:
        return _DECODER.decode(text)
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", 1)
        raise InputError(f"line {line}: " * (line > 1) + _syntax_error(error)) from None


def line_value(line: Line) -> Value:
    """The one value of a line, or its problem."""
    text = line.text.removeprefix(BYTE_ORDER_MARK).rstrip()
    ending = line.text[len(line.text.rstrip("\r\n")) :] or "\n"
    if line.problem:
        return Value(line.number, text, None, line.problem, after=ending)
    try:
        return Value(line.number, text, _DECODER.decode(text), after=ending)
    except (ValueError, RecursionError) as error:
        problem = f"{_syntax_error(error)}; write each request or message on one line"
        return Value(line.number, text, None, problem, after=ending)


def document_values(text: str, line: int = 1) -> list[Value]:
    """Each object at the top, in an array, or in an array of arrays. The last value has no text."""
    values: list[Value] = []
    at = done = counted = 0
    arrays = [0]
    needs_comma = False
    while True:
        at = _skip(_SPACE, text, at)
        line += text.count("\n", counted, at)
        counted = at
        mark, is_inside = text[at : at + 1], len(arrays) > 1
        if not mark and not is_inside:
            return [*values, Value(line, "", before=text[done:])]
        if is_inside and (mark == "]" or (mark == "," and needs_comma)):
            if needs_comma := mark == "]":
                arrays.pop()
            at += 1
        elif is_inside and needs_comma:
            raise LineError(line, 'not valid JSON: expected "," or "]" after an item')
        elif mark == "[" and len(arrays) < 3:
            at, needs_comma = at + 1, False
            arrays.append(at)
        else:
            try:
                value, end = _DECODER.raw_decode(text, at)
            except (ValueError, RecursionError) as error:
                line += text.count("\n", at, getattr(error, "pos", at))
                raise LineError(line, _syntax_error(error)) from None
            values.append(Value(line, text[at:end], value, before=text[done:at], array=arrays[-1]))
            at, done, needs_comma = end, end, True


def write_json(file: BinaryIO, answered: Answered) -> None:
    for value, added in answered:
        text = value.before + _with_fields(value, added) + value.after
        # A lone surrogate is written as its JSON escape.
        file.write(text.encode("utf-8", "backslashreplace"))


def _with_fields(value: Value, added: Answer) -> str:
    if isinstance(value.value, dict):
        text = value.text
        if not COLUMNS.keys().isdisjoint(value.value):
            text = _without_answer(text)
    elif added:
        text = f'{{"gecor_input": {_ENCODER.encode(value.text) if value.problem else value.text}}}'
    if not added:
        return text if isinstance(value.value, dict) else value.text
    body = text[:-1].rstrip()
    comma = "" if body.endswith("{") else ", "
    return body + comma + _ENCODER.encode(added)[1:-1] + text[len(body) :]


def _without_answer(text: str) -> str:
    """An object without the fields of an earlier run."""
    start = text.index("{") + 1
    members = list(_members(text, start))
    kept = "".join(member for name, member in members if name not in COLUMNS)
    if members[0][0] in COLUMNS:
        kept = kept.replace(",", "", 1)
    return text[:start] + kept + text[start + sum(len(member) for _, member in members) :]


def _members(text: str, at: int) -> Iterator[tuple[str, str]]:
    """Each name in an object, and its text from the end of the member before to its own."""
    while text[start := _skip(_PUNCTUATION, text, at)] != "}":
        name, end = _DECODER.raw_decode(text, start)
        _, end = _DECODER.raw_decode(text, _skip(_PUNCTUATION, text, end))
        yield name, text[at:end]
        at = end


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _syntax_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
    return "the JSON is nested too deeply or holds too long a number"
