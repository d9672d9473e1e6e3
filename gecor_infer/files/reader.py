"""The one reader behind `resolve`, `evaluate` and `train`."""

import io
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from enum import Enum
from itertools import chain
from pathlib import Path
from typing import NamedTuple, cast

from ..errors import InputError
from .json_requests import is_json, read_json_document, read_json_lines
from .lines import Line, LineReader, utf8_size
from .options import ReadOptions
from .request import BadLine, Record, Request
from .table import Table

STANDARD_INPUT = "-"
TABLE_SUFFIXES = (".csv", ".tsv", ".tab")
JSON_LINES_SUFFIXES = (".jsonl", ".ndjson")
_WORKBOOK_SUFFIXES = (".xlsx", ".xls", ".ods", ".numbers")
_MAX_UTTERANCE_BYTES = 1 << 20
_BATCH = 1024


class Format(Enum):
    JSON_LINES = "JSON Lines"
    JSON_ARRAY = "a JSON array"
    TABLE = "a table"


class Source(NamedTuple):
    """An open file: its records, and what it takes to write another like it."""

    format: Format
    records: Iterator[Record]
    reader: LineReader
    table: Table | None = None

    def batches(self) -> Iterator[list[Record]]:
        """The records in groups, none of which is held back to wait for more input."""
        batch = []
        for record in self.records:
            batch.append(_within_limit(record))
            if self.reader.may_wait or len(batch) == _BATCH:
                yield batch
                batch = []
        if batch:
            yield batch


def read_requests(
    path: str | os.PathLike[str], options: ReadOptions | None = None
) -> Iterator[Request | BadLine]:
    """Each request of a file in order, or of JSON Lines on standard input if `path` is "-".

    A fault in one line yields a BadLine. A fault in the whole file raises InputError.
    """
    for batch in read_batches(path, options):
        yield from batch


def read_batches(
    path: str | os.PathLike[str], options: ReadOptions | None = None
) -> Iterator[list[Request | BadLine]]:
    """`read_requests` in groups: as many as have arrived, up to a limit."""
    with open_source(path, options or ReadOptions()) as source:
        for batch in source.batches():
            yield [record.item for record in batch if record.item]


@contextmanager
def open_source(path: str | os.PathLike[str], options: ReadOptions) -> Iterator[Source]:
    is_piped = os.fspath(path) == STANDARD_INPUT
    suffix = Path(path).suffix.lower()
    if suffix in _WORKBOOK_SUFFIXES:
        raise InputError(f"{path} is a workbook; save its sheet as CSV (UTF-8)")
    with ExitStack() as stack:
        try:
            binary = sys.stdin.buffer if is_piped else stack.enter_context(Path(path).open("rb"))
        except OSError as error:
            raise InputError(f"cannot read {path}: {error.strerror}") from error
        reader = LineReader(cast(io.BufferedIOBase, binary), file_name(path), options.encoding)
        yield _source(reader, suffix, is_piped, options)


def file_name(path: str | os.PathLike[str]) -> str:
    """What messages call the file."""
    return "stdin" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def _within_limit(record: Record) -> Record:
    """The engine has this limit too, but there one turn would fail its whole batch."""
    item = record.item
    if isinstance(item, Request) and utf8_size(item.utterance) > _MAX_UTTERANCE_BYTES:
        problem = "the utterance is over the limit of 1 MiB"
        return Record(record.original, BadLine(item.line, problem, item.id))
    return record


def _source(reader: LineReader, suffix: str, is_piped: bool, options: ReadOptions) -> Source:
    lines = iter(reader)
    first = next((line for line in lines if not line.is_blank), None)
    if first is None:
        return Source(Format.JSON_LINES, iter(()), reader)
    lines = chain((Line(number, "\n") for number in range(1, first.number)), [first], lines)
    opening = "" if suffix in TABLE_SUFFIXES else first.text.lstrip()[:1]
    is_indented_array = first.text.strip() == "[" and not is_piped
    is_named_lines = (is_piped or suffix in JSON_LINES_SUFFIXES) and not is_indented_array
    if is_named_lines or (opening == "{" and is_json(first.text)):
        return Source(Format.JSON_LINES, read_json_lines(lines, options), reader)
    texts = reader.sound(lines)
    if suffix == ".json" or opening in ("[", "{"):
        records = read_json_document("".join(texts), reader, options)
        return Source(Format.JSON_ARRAY if opening == "[" else Format.JSON_LINES, records, reader)
    table = Table(texts, reader, options)
    return Source(Format.TABLE, table.records(), reader, table)
