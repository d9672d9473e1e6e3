"""Writes a file of requests again, in the same form, with the answers added."""

import codecs
import csv
import json
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO

from ..errors import InputError
from .atomic import atomic_write
from .lines import BYTE_ORDER_MARK, LineReader
from .options import ReadOptions
from .reader import JSON_LINES_SUFFIXES, TABLE_SUFFIXES, Format, Source, open_source
from .request import BadLine, Request
from .table import Table

Answer = Mapping[str, Any]
Answerer = Callable[[list[Request | BadLine]], Iterable[Answer]]

_FIELDS = ("text", "changed", "confidence", "skipped", "edits", "alternatives", "error")
_COLUMNS = {f"gecor_{field}": field for field in _FIELDS}
_OPTIONAL_FIELDS = ("alternatives", "error")
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_answers(
    source: str | os.PathLike[str],
    destination: str | os.PathLike[str],
    answer: Answerer,
    options: ReadOptions | None = None,
) -> None:
    """Copy `source` to `destination`, which may be the same file, adding `gecor_` fields.

    `answer` is given each list that `read_batches` would yield, and returns a JSON-ready answer
    for each item, in order.
    """
    options = options or ReadOptions()
    with atomic_write(destination) as file, open_source(source, options) as opened:
        suffix = Path(destination).suffix.lower()
        unfit = (".json", *JSON_LINES_SUFFIXES) if opened.table else TABLE_SUFFIXES
        if suffix in (*unfit, ".xlsx"):
            raise InputError(
                f"cannot write {destination}: the output is {opened.format.value}, like the input; "
                f"give it the same extension as {opened.reader.name}"
            )
        answered = _answered(opened, answer)
        if opened.table:
            _write_table(file, opened.table, list(answered), opened.reader, options.encoding)
        elif opened.format is Format.JSON_ARRAY:
            file.write(b"[")
            for i, (original, added) in enumerate(answered):
                file.write((b",\n" if i else b"\n") + _json_record(original, added))
            file.write(b"\n]\n")
        else:
            file.writelines(_json_record(original, added) + b"\n" for original, added in answered)


def _answered(source: Source, answer: Answerer) -> Iterator[tuple[Any, Answer]]:
    for batch in source.batches():
        answers = iter(answer([record.item for record in batch if record.item]))
        for original, item in batch:
            yield original, next(answers) if item else {}


def _json_record(original: Any, answer: Answer) -> bytes:
    if isinstance(original, dict):
        record = {key: value for key, value in original.items() if key not in _COLUMNS}
    else:
        record = {"gecor_input": original}
    record |= {name: answer[field] for name, field in _COLUMNS.items() if field in answer}
    # A lone surrogate is written as its JSON escape.
    return json.dumps(record, ensure_ascii=False).encode("utf-8", "backslashreplace")


def _write_table(
    file: BinaryIO,
    table: Table,
    rows: list[tuple[list[str], Answer]],
    reader: LineReader,
    encoding: str,
) -> None:
    width = max(len(row.cells) for row in (table.header, *table.rows))
    header = _padded(table.header.cells, width)
    header += [
        name
        for name, field in _COLUMNS.items()
        if name not in header
        and (field not in _OPTIONAL_FIELDS or any(answer.get(field) for _, answer in rows))
    ]
    added = [(i, _COLUMNS[name]) for i, name in enumerate(header) if name in _COLUMNS]
    text = codecs.getwriter(encoding)(file, "backslashreplace")
    if reader.has_byte_order_mark and not "".encode(encoding):
        text.write(BYTE_ORDER_MARK)
    writer = csv.writer(text, delimiter=table.delimiter, lineterminator=reader.line_ending)
    writer.writerows([*(title.cells for title in table.titles), header])
    for cells, answer in rows:
        if cells:
            cells = _padded(cells, len(header))
            for i, field in added:
                cells[i] = _cell(answer.get(field))
        writer.writerow(cells)


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _cell(value: Any) -> str:
    if value is None:
        return ""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    # A leading apostrophe makes a spreadsheet take the cell as text.
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
