"""Requests in JSON: one on each line, an array of them, or an array of chat messages."""

import json
import math
import re
from collections.abc import Iterable, Iterator
from typing import Any

from ..errors import InputError
from .lines import Line, LineReader
from .log import Conversation, Speakers, listed, unknown_speaker
from .options import ReadOptions, plain_name
from .request import ASSISTANT, USER, BadLine, Message, Record, Request


def _finite(text: str) -> float | None:
    """Python and pandas write a missing value as NaN, which JSON cannot hold."""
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


_MAX_DEPTH = 100
_DECODER = _ShallowDecoder(parse_constant=_finite, parse_float=_finite)
_SPACE = re.compile(r"\s*")
_FORM = '{"history": [...], "utterance": "..."} or {"messages": [...]}'
_MISTAKEN_FOR_HISTORY = ("context", "chathistory", "conversation", "dialogue", "turns")
_TYPE_NAMES = {dict: "an object", list: "a list", str: "a string", type(None): "null"}


def is_json(text: str) -> bool:
    try:
        _DECODER.decode(text)
    except (ValueError, RecursionError):
        return False
    return True


def read_json_lines(lines: Iterable[Line], options: ReadOptions) -> Iterator[Record]:
    for number, text, problem in lines:
        if problem:
            yield Record(text.rstrip("\n"), BadLine(number, problem))
        elif text.strip():
            try:
                value = _DECODER.decode(text)
            except (ValueError, RecursionError) as error:
                message = f"{_syntax_error(error)}; write each request on one line, as {_FORM}"
                yield Record(text.rstrip("\n"), BadLine(number, message))
            else:
                yield _record(value, number, options)


def read_json_document(text: str, reader: LineReader, options: ReadOptions) -> Iterator[Record]:
    """An array, or objects that each take several lines."""
    values = list(_values(text, reader))
    objects = [_fields(value) for _, value in values if isinstance(value, dict)]
    if objects and all("role" in fields and "utterance" not in fields for fields in objects):
        return _read_chat(values, reader, options)
    return (_record(value, line, options) for line, value in values)


def _values(text: str, reader: LineReader) -> Iterator[tuple[int, Any]]:
    """Each top-level object, or each item of a top-level array, with the line that it starts on."""
    at, line = 0, 1

    def advance(to: int) -> None:
        nonlocal at, line
        space = _SPACE.match(text, to)
        assert space, "the pattern matches the empty string"
        line += text.count("\n", at, space.end())
        at = space.end()

    def value() -> tuple[int, Any]:
        start = line
        try:
            found, end = _DECODER.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            raise reader.error(getattr(error, "lineno", line), _syntax_error(error)) from None
        advance(end)
        return start, found

    advance(0)
    while at < len(text):
        if text[at] != "[":
            yield value()
            continue
        advance(at + 1)
        while not text.startswith("]", at):
            yield value()
            if text.startswith(",", at):
                advance(at + 1)
            elif not text.startswith("]", at):
                raise reader.error(line, 'not valid JSON: expected "," or "]" after an item')
        advance(at + 1)


def _syntax_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})"
    return "the JSON is nested too deeply or holds too long a number"


def _read_chat(
    values: list[tuple[int, Any]], reader: LineReader, options: ReadOptions
) -> Iterator[Record]:
    """A transcript, in which each of the user's messages is a request."""
    names = (str(_fields(value)["role"]) for _, value in values if isinstance(value, dict))
    speakers = Speakers(names, options)
    if problem := speakers.problem():
        raise reader.error(values[0][0], problem)
    conversations: dict[str | None, Conversation] = {}
    for line, value in values:
        fields = _fields(value) if isinstance(value, dict) else {}
        item: Request | BadLine | None = None
        try:
            text = _message(value, "the item", options).content
            if (role := speakers.role(fields["role"])) is None:
                raise InputError(unknown_speaker(fields["role"]))
            if role and text.strip():
                name = _conversation(fields)
                conversation = conversations.setdefault(name, Conversation())
                if role == USER:
                    history = conversation.history()
                    item = Request(history, text, _rewrite(fields), fields.get("id"), name, line)
                conversation.add(Message(role, text))
        except InputError as error:
            item = BadLine(line, str(error), fields.get("id"))
        yield Record(value, item)


def _record(value: Any, line: int, options: ReadOptions) -> Record:
    if not isinstance(value, dict):
        return Record(value, BadLine(line, f"the request is {_type_name(value)}; write {_FORM}"))
    fields = _fields(value)
    try:
        history, utterance = _turns(fields, value, options)
        rewrite, conversation = _rewrite(fields), _conversation(fields)
    except InputError as error:
        return Record(value, BadLine(line, str(error), fields.get("id")))
    return Record(value, Request(history, utterance, rewrite, fields.get("id"), conversation, line))


def _fields(value: dict[str, Any]) -> dict[str, Any]:
    """The fields by plain name. One that is spelled exactly wins over "ID" or "_id"."""
    return {plain_name(key): field for key, field in value.items() if key[:1] != "_"} | value


def _turns(
    fields: dict[str, Any], names: Iterable[str], options: ReadOptions
) -> tuple[tuple[Message, ...], str]:
    if fields.get("messages") is not None:
        if fields.get("utterance") is not None or fields.get("history"):
            raise InputError(f'"messages" comes with "utterance" or "history"; write {_FORM}')
        messages = _messages(fields["messages"], "messages", options)
        if not messages or messages[-1].role != USER:
            raise InputError(
                '"messages" does not end with the user\'s; put the turn to resolve last'
            )
        return messages[:-1], messages[-1].content
    if "utterance" not in fields:
        raise InputError(f'no "utterance" or "messages" (found: {listed(names)}); write {_FORM}')
    if not isinstance(utterance := fields["utterance"], str):
        raise InputError(f'"utterance" is {_type_name(utterance)}; give a string')
    if (history := fields.get("history")) is None:
        for name in names:
            if plain_name(name) in _MISTAKEN_FOR_HISTORY and isinstance(fields[name], list):
                raise InputError(f'no "history", but "{name}"; rename it, or add "history": []')
        return (), utterance
    if isinstance(history, list) and all(isinstance(turn, str) for turn in history):
        roles = (USER, ASSISTANT)
        turns = (Message(roles[(len(history) - i) % 2], turn) for i, turn in enumerate(history))
        return tuple(turns), utterance
    return _messages(history, "history", options), utterance


def _messages(values: Any, name: str, options: ReadOptions) -> tuple[Message, ...]:
    if not isinstance(values, list):
        raise InputError(f'"{name}" is {_type_name(values)}; give a list of turns, oldest first')
    return tuple(_message(value, f"{name}[{i}]", options) for i, value in enumerate(values))


def _message(value: Any, name: str, options: ReadOptions) -> Message:
    form = '{"role": "user", "content": "..."}'
    if not isinstance(value, dict):
        raise InputError(f"{name} is {_type_name(value)} where a message belongs; write {form}")
    fields = value if "role" in value and "content" in value else _fields(value)
    if "role" not in fields:
        raise InputError(f'{name} has no "role" (found: {listed(value)}); write {form}')
    if not isinstance(role := fields["role"], str):
        raise InputError(f"the role of {name} is {_type_name(role)}; write {form}")
    role = options.roles.get(plain_name(role), role)
    if role not in (USER, ASSISTANT) and not isinstance(fields.get("content"), str | list):
        return Message(role, "")
    # The assistant's tool calls have no content.
    if "content" not in fields and (role == USER or "text" in fields):
        raise InputError(f'{name} has no "content" (found: {listed(value)}); write {form}')
    content = fields.get("content")
    if isinstance(content, list):
        parts = (part.get("text") if isinstance(part, dict) else part for part in content)
        content = "\n".join(part for part in parts if isinstance(part, str))
    if not isinstance(content, str | None):
        raise InputError(f"the content of {name} is {_type_name(content)}; give a string")
    return Message(role, content or "")


def _rewrite(fields: dict[str, Any]) -> str | None:
    if not isinstance(rewrite := fields.get("rewrite"), str | None):
        raise InputError(f'"rewrite" is {_type_name(rewrite)}; give a string')
    return rewrite if rewrite and not rewrite.isspace() else None


def _conversation(fields: dict[str, Any]) -> str | None:
    name = fields.get("conversationid", fields.get("conversation"))
    return str(name) if isinstance(name, str | int | float) else None


def _type_name(value: Any) -> str:
    return (
        json.dumps(value) if isinstance(value, bool) else _TYPE_NAMES.get(type(value), "a number")
    )
