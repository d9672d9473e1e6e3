"""The values of a JSON file as requests, or as a log with one message in each."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any

from ..errors import InputError
from ..messages import (
    ASSISTANT,
    SPEAKER_FIELDS,
    SPOKEN,
    TEXT_FIELDS,
    USER,
    kind_of,
    listed,
    plain_fields,
    plain_name,
    speaker_of,
    text_of,
)
from .columns import as_text
from .json_requests import labels, messages_field, requests_of
from .json_text import Value, document_values
from .log import Entry, Log, rewrites_in
from .options import ReadOptions
from .request import BadLine, Record

SUFFIXES = (".json", ".jsonl", ".ndjson")


def read_values(
    reads: Iterable[list[Value]], options: ReadOptions, is_piped: bool = False
) -> Iterator[list[Record]]:
    """Requests as they arrive. A log, which its first message gives away, is read to its end."""
    reads = iter(reads)
    has_requests = False
    for values in reads:
        objects = (value.value for value in values if isinstance(value.value, dict))
        for first in () if has_requests else objects:
            fields = plain_fields(first)
            is_request = "utterance" in fields or bool(messages_field(fields))
            if _speaker(first, options) is not None and not (is_request and is_piped):
                values = [*values, *chain.from_iterable(reads)]
                # A request may name its speaker too, but that is never the assistant.
                if not is_request or any(_is_reply(value.value, options) for value in values):
                    yield _log_records(values, options)
                    return
            if has_requests := is_request:
                break
        yield [record for value in values for record in _records(value, options)]


def read_document(text: str, options: ReadOptions, line: int = 1) -> list[Record]:
    """Each array is read by itself, and so is never the history of another."""
    *values, ending = document_values(text, line)
    arrays = defaultdict(list)
    for value in values:
        if isinstance(value.value, list):
            value = value._replace(value=None, problem="the arrays are nested too deeply")
        arrays[value.array].append(value)
    records = {
        array: chain.from_iterable(read_values([members], options))
        for array, members in arrays.items()
    }
    return [*(next(records[value.array]) for value in values), Record(ending)]


def _records(value: Value, options: ReadOptions) -> list[Record]:
    """One, unless the value is a line that holds an array."""
    try:
        if value.problem:
            raise InputError(value.problem)
        if _is_reply(value.value, options):
            raise InputError("this is the assistant's turn, as in a log; give a log its own file")
        if not isinstance(value.value, list) or not _has_objects(value.value):
            return [Record(value, requests_of(value.value, value.line, options))]
        return read_document(value.text + value.after, options, value.line)
    except InputError as error:
        return [_bad(value, error)]


def _has_objects(items: list[Any]) -> bool:
    return any(isinstance(item, dict) for item in items)


def _bad(value: Value, error: InputError) -> Record:
    is_object = isinstance(value.value, dict)
    identity = plain_fields(value.value).get("id") if is_object else None
    return Record(value, [BadLine(value.line, str(error), identity, is_unread=not is_object)])


def _speaker(value: dict[str, Any], options: ReadOptions) -> str | None:
    """None unless the object could be a message of a log."""
    fields = plain_fields(value)
    if "history" not in fields and not messages_field(fields):
        with suppress(InputError):
            return _named_speaker(value, options)
    return None


def _named_speaker(value: dict[str, Any], options: ReadOptions) -> str:
    if options.speaker_column is None:
        return speaker_of(value, "the message")
    return (
        (as_text(_named(value, options.speaker_column)) or "") if options.speaker_column else USER
    )


def _named(value: dict[str, Any], name: str) -> Any:
    if plain_name(name) not in (fields := plain_fields(value)):
        raise InputError(f'the message has no "{name}" (found: {listed(value)})')
    return fields[plain_name(name)]


def _is_reply(value: Any, options: ReadOptions) -> bool:
    if not isinstance(value, dict) or "history" in value or "messages" in value:
        return False
    speaker = _speaker(value, options)
    return speaker is not None and options.roles.get(plain_name(speaker)) == ASSISTANT


def _log_records(values: Sequence[Value], options: ReadOptions) -> list[Record]:
    records = [Record(value) for value in values]
    entries: dict[int, Entry] = {}
    names: dict[str, str] = {}
    for i, value in enumerate(values):
        try:
            if (entry := _entry(value, names, options)).text.strip():
                entries[i] = entry
        except InputError as error:
            records[i] = _bad(value, error)
    for i, item in zip(entries, Log(list(entries.values()), names, options).items(), strict=True):
        if item:
            records[i] = Record(values[i], [item])
    return records


def _entry(value: Value, names: dict[str, str], options: ReadOptions) -> Entry:
    """Adds the names of the message's other fields to `names`."""
    if not isinstance(message := value.value, dict):
        raise InputError(value.problem or f"{kind_of(message)} is where a message belongs")
    speaker = _named_speaker(message, options)
    role = options.roles.get(plain_name(speaker), USER)
    try:
        said = {"text": _named(message, options.text_column)} if options.text_column else message
        text = text_of(said, "the message", role)
    except InputError as error:
        if role in SPOKEN:
            raise InputError(f"{error}, or name its field with --text-column") from None
        text = ""
    fields = plain_fields(message)
    found = labels(message, options)
    usual = SPEAKER_FIELDS if options.speaker_column is None else options.columns["speaker"]
    speakers = (name for name in usual if fields.get(name) is not None)
    for name in (next(speakers, ""), *TEXT_FIELDS, *options.columns["text"]):
        found.pop(name, None)
    names |= {name: spelling for name, (spelling, _) in found.items()}
    others = {name: label for name, (_, label) in found.items()}
    return Entry(value.line, speaker, text, others, fields.get("id"), rewrites_in(fields, options))
