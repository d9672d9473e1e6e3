"""CSV and TSV files. Each row is written back as it came, with cells added."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

from .columns import COLUMNS, as_cell, filled_columns
from .lines import BYTE_ORDER_MARK, MAX_LINE_BYTES
from .options import ReadOptions
from .request import Answered, Format, LineError
from .table import MAX_TITLE_ROWS, Row, Table, header_score

SUFFIXES = (".csv", ".tsv", ".tab")
_DELIMITERS = ",;\t|"


def read_delimited(lines: list[str], options: ReadOptions) -> Format:
    file = _Delimited(lines, options)
    records = Table(file.header, options).records(file.rows())
    return Format("a table", SUFFIXES, iter([records]), file.write)


class _Delimited:
    def __init__(self, lines: list[str], options: ReadOptions) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
        self._mark = BYTE_ORDER_MARK * lines[0].startswith(BYTE_ORDER_MARK)
        self._lines = [lines[0].removeprefix(BYTE_ORDER_MARK), *lines[1:]]
        self._encoding = options.encoding
        candidates = (
            (delimiter, row)
            for delimiter in _DELIMITERS
            for row in islice(_rows(self._lines, 0, delimiter), MAX_TITLE_ROWS)
        )
        self._delimiter, self.header = max(
            candidates, key=lambda found: header_score(found[1], options), default=(",", Row(1, []))
        )
        # Typed by hand as "a, b, c", where a quote opens after the space.
        self._is_spaced = any(cell.startswith(" ") for cell in self.header.cells[1:])
        self._has_quoting = True
        gap = re.escape(self._delimiter)
        self._cell = re.compile(
            rf'({" *" * self._is_spaced}"(?:[^"]|"")*+"[^{gap}]*|[^{gap}]*){gap}'
        )

    def rows(self) -> list[Row]:
        start = self.header.line - 1 + len(re.findall(r"\r\n?|\n|.\Z", self.header.text))
        rows = _rows(self._lines, start, self._delimiter, self._is_spaced, strict=True)
        if self._delimiter != "\t":
            return list(rows)
        # Spreadsheets quote cells in a TSV file; other programs mean every quote literally.
        with suppress(LineError):
            quoted = list(rows)
            # Two stray quotes can make one cell of lines that are each a whole row.
            gaps = max(len(self.header.cells) - 1, 1)
            joined = (row for row in quoted if row.text != self._lines[row.line - 1])
            lines = (io.StringIO(row.text, newline="") for row in joined)
            if not any(
                all(line.count("\t") == gaps for line in row if line.rstrip("\r\n"))
                for row in lines
            ):
                return quoted
        self._has_quoting = False
        numbered = enumerate(self._lines[start:], start + 1)
        return [Row(number, line.rstrip("\r\n").split("\t"), line) for number, line in numbered]

    def write(self, file: BinaryIO, answered: Answered) -> None:
        rows = list(answered)
        width = max(len(row.cells) for row in (self.header, *(row for row, _ in rows)))
        names = _padded(self.header.cells, width)
        names += [name for name in filled_columns(added for _, added in rows) if name not in names]
        places = {i: name for i, name in enumerate(names) if name in COLUMNS}
        text = codecs.getwriter(self._encoding)(file, "backslashreplace")
        text.write(self._mark + "".join(self._lines[: self.header.line - 1]))
        text.write(self._with_cells(self.header, places, len(names)))
        for row, added in rows:
            cells = {i: as_cell(added.get(name)) for i, name in places.items()}
            text.write(self._with_cells(row, cells, len(names)))

    def _with_cells(self, row: Row, added: dict[int, str], width: int) -> str:
        if not (body := row.text.rstrip("\r\n")):
            return row.text
        if self._has_quoting and '"' in body:
            cells = _padded(self._cell.findall(body + self._delimiter), width)
        else:
            cells = _padded(body.split(self._delimiter), width)
        for i, cell in added.items():
            cells[i] = self._quoted(cell)
        return self._delimiter.join(cells) + row.text[len(body) :]

    def _quoted(self, cell: str) -> str:
        # Programs that know quoting, and those that do not, agree on a quote inside a TSV cell.
        has_quote = cell.lstrip().startswith('"') if self._delimiter == "\t" else '"' in cell
        is_needed = has_quote or any(mark in cell for mark in (self._delimiter, "\r", "\n"))
        return '"' + cell.replace('"', '""') + '"' if is_needed and self._has_quoting else cell


def _padded(cells: list[str], width: int) -> list[str]:
    return cells + [""] * (width - len(cells))


def _rows(
    lines: Sequence[str], start: int, delimiter: str, spaced: bool = False, strict: bool = False
) -> Iterator[Row]:
    reader = csv.reader(
        islice(lines, start, None), delimiter=delimiter, skipinitialspace=spaced, strict=strict
    )
    first = start
    try:
        for cells in reader:
            yield Row(first + 1, cells, "".join(lines[first : start + reader.line_num]))
            first = start + reader.line_num
    except csv.Error:
        if strict:
            problem = 'a quoted cell does not end with its quote; write a quote inside a cell as ""'
            raise LineError(first + 1, problem) from None
