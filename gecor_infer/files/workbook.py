"""An Excel workbook whose one sheet is a log."""

import csv
import io
from typing import Any, BinaryIO

from .columns import as_cell, filled_columns
from .options import ReadOptions
from .request import Answered, Format, LineError
from .table import MAX_TITLE_ROWS, Row, Table, header_score


def read_workbook(file: BinaryIO, options: ReadOptions) -> Format:
    sheets = _sheets(file)
    tops = {}
    for name, values in sheets.items():
        top = (_row(i, row) for i, row in enumerate(values[:MAX_TITLE_ROWS]))
        tops[name] = max(top, key=lambda row: header_score(row, options), default=Row(1, []))
    name = max(tops, key=lambda name: header_score(tops[name], options))
    header, values = tops[name], sheets[name]
    logs = [name for name, top in tops.items() if header_score(top, options)[0] > 1]
    if len(logs) > 1:
        raise LineError(1, f'the sheets "{logs[0]}" and "{logs[1]}" are both logs; save each alone')
    width = max(map(len, values), default=0)
    rows = [_row(i, row, width) for i, row in enumerate(values or [[]])]
    table = Table(header := rows[header.line - 1], options)

    def write(out: BinaryIO, answered: Answered) -> None:
        """As CSV, since no library saves a workbook without losing something of it."""
        fields = [added for _, added in answered]
        names = filled_columns(fields)
        added: list[list[Any]] = [[]] * (header.line - 1)
        added += [names, *([row.get(name) for name in names] for row in fields)]
        text = io.StringIO()
        for row, own, more in zip(rows, values, added, strict=True):
            kinds = [*own, *[None] * width]
            cells = [
                as_cell(c) if isinstance(k, str) else c
                for c, k in zip(row.cells, kinds, strict=False)
            ]
            csv.writer(text).writerow([*cells, *map(as_cell, more)])
        out.write(text.getvalue().encode("utf-8-sig", "backslashreplace"))

    return Format("CSV", (".csv",), iter([table.records(rows[header.line :])]), write)


def _sheets(file: BinaryIO) -> dict[str, list[list[Any]]]:
    """Each sheet's values. A formula gives its saved result, or else its own text."""
    from openpyxl import load_workbook
    from openpyxl.utils.escape import unescape

    def read(data_only: bool) -> dict[str, list[list[Any]]]:
        sheets = {}
        for sheet in load_workbook(file, read_only=True, data_only=data_only).worksheets:
            sheet.reset_dimensions()  # Some programs record the wrong size.
            sheets[sheet.title] = [
                [unescape(cell) if isinstance(cell, str) else cell for cell in row]
                for row in sheet.values
            ]
        return sheets

    try:
        results, formulas = read(data_only=True), read(data_only=False)
    except Exception as error:  # The library passes on whatever its parsers raise.
        raise OSError(f"it is no Excel workbook, or is damaged ({error})") from error
    return {
        name: [
            [formula if result is None else result for result, formula in zip(*rows, strict=True)]
            for rows in zip(results[name], formulas[name], strict=True)
        ]
        for name in results
    }


def _row(index: int, values: list[Any], width: int = 0) -> Row:
    cells = ["" if value is None else str(value) for value in values]
    return Row(index + 1, cells + [""] * (width - len(cells)))
