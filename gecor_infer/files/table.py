"""A log with a row for each turn, as spreadsheets and people save it."""

from collections.abc import Sequence
from typing import NamedTuple

from ..messages import USER, plain_name
from .log import Entry, Log, missing_column, rewrites_in
from .options import ReadOptions
from .request import BadLine, Item, LineError, Record

MAX_TITLE_ROWS = 100


class Row(NamedTuple):
    line: int
    cells: list[str]
    text: str = ""
    """As a CSV file has it, with its line ending."""

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


def header_score(row: Row, options: ReadOptions) -> tuple[int, int]:
    """The header is the first row that names the most columns."""
    names = set(map(_name, row.cells)) - {""}
    return sum(not names.isdisjoint(usual) for usual in options.columns.values()), min(
        len(names), 2
    )


class Table:
    def __init__(self, header: Row, options: ReadOptions) -> None:
        self._header = header
        self._options = options
        self._names = names = [_name(cell) for cell in header.cells]
        self._columns: dict[str, int] = {}
        for column, usual in options.columns.items():
            if name := next((name for name in usual if name in names), None):
                self._columns[column] = names.index(name)
                if names.count(name) > 1 and column not in ("id", "time"):
                    shown = header.cells[names.index(name)].strip()
                    raise LineError(header.line, f'there are two "{shown}" columns; rename one')
            elif usual and column in ("text", "speaker"):
                raise missing_column(column, header.line, header.cells, options)
        self._text, self._speaker = self._columns["text"], self._columns.get("speaker")

    def records(self, rows: Sequence[Row]) -> list[Record]:
        """One for each row under the header."""
        others, shown = {}, {}
        for i, cell in enumerate(self._header.cells):
            if i not in (self._text, self._speaker):
                label = (
                    cell if self._names[i] and self._names[i] not in shown else f"column {i + 1}"
                )
                others[i], shown[_name(label)] = _name(label), label
        items: list[Item | None] = [None] * len(rows)
        entries = {}
        last = max((i for i, row in enumerate(rows) if self._is_turn(row)), default=0)
        ended_in_text = False
        for i, row in enumerate(rows):
            identity = row.cell(self._columns.get("id")).strip() or None
            if self._is_turn(row):
                ended_in_text = len(row.cells) == self._text + 1
                if any(map(str.strip, row.cells[len(self._names) :])):
                    items[i] = self._wrong_width(row, identity)
                    continue
                fields = {
                    name: cell for at, name in others.items() if (cell := row.cell(at).strip())
                }
                speaker = USER if self._speaker is None else row.cell(self._speaker)
                entries[i] = Entry(
                    row.line,
                    speaker,
                    row.cells[self._text],
                    fields,
                    identity,
                    rewrites_in(fields, self._options),
                )
            elif (i < last or ended_in_text) and self._is_fragment(row):
                items[i] = self._wrong_width(row, identity)
        log = Log(list(entries.values()), shown, self._options, may_merge=True)
        for i, item in zip(entries, log.items(), strict=True):
            items[i] = item
        return [Record(row, [item] if item else ()) for row, item in zip(rows, items, strict=True)]

    def _is_turn(self, row: Row) -> bool:
        """False for a row without text, and for the header again, as in files that were joined."""
        return bool(row.cell(self._text).strip()) and any(
            _name(row.cell(i)) != self._names[i] for i in self._columns.values()
        )

    def _is_fragment(self, row: Row) -> bool:
        """Whether it may be what an unquoted line break cut from the row before."""
        return (
            len(row.cells) <= self._text
            and any(map(str.strip, row.cells))
            and not row.cells[0].startswith("# ")
            and plain_name(row.cell(self._speaker)) not in self._options.roles
        )

    def _wrong_width(self, row: Row, identity: str | None) -> BadLine:
        problem = (
            f"the header has {len(self._names)} cells and this row has {len(row.cells)}; "
            "put quotes around a cell that holds the delimiter or a line break, or remove the row"
        )
        return BadLine(row.line, problem, identity, is_unread=True)


def _name(cell: str) -> str:
    return plain_name(cell).strip('"')
