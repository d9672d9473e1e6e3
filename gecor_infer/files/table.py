"""CSV and TSV logs, with a row for each turn, as spreadsheets and people save them."""

import csv
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from .lines import MAX_LINE_BYTES, LineReader
from .log import Conversation, Speakers, listed, unknown_speaker
from .options import ReadOptions, plain_name
from .request import USER, BadLine, Message, Record, Request

_DELIMITERS = ",;\t|"
_MAX_TITLE_ROWS = 100
_USUAL_NAMES = {
    "text": ("text", "content", "utterance", "message"),
    "speaker": ("speaker", "role", "sender"),
    "conversation": ("conversation_id", "conversation", "dialogue_id", "session_id", "chat_id"),
    "rewrite": ("rewrite",),
    "id": ("id",),
}
_WITHOUT = {"speaker": "every row is the user's", "conversation": "it is all one conversation"}


class Row(NamedTuple):
    line: int
    cells: list[str]


class Table:
    """A log's rows. `titles` are those above the header."""

    def __init__(self, lines: Sequence[str], reader: LineReader, options: ReadOptions) -> None:
        self._reader = reader
        self._options = options
        self._names = {}
        for field, usual in _USUAL_NAMES.items():
            given = getattr(options, f"{field}_column", None)
            self._names[field] = usual if given is None else (given,) if given else ()
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
        self.delimiter, top = self._find_header(lines)
        *self.titles, self.header = top
        self._columns = self._find_columns()
        # Typed by hand as "a, b, c", where a quote opens after the space.
        self._spaced = any(cell.startswith(" ") for cell in self.header.cells[1:])
        self.rows = self._read_rows(lines)

    def records(self) -> Iterator[Record]:
        """One for each of `rows`."""
        turns = [row for row in self.rows if self._is_turn(row)]
        speakers = Speakers((self._speaker(row) for row in turns), self._options)
        if problem := speakers.problem():
            raise self._reader.error(turns[0].line, problem)
        mentions = Counter(self._cell(row, "conversation") for row in self.rows)
        conversations: defaultdict[str, Conversation] = defaultdict(Conversation)
        name = ""
        for row in self.rows:
            # A merged cell is saved as its value followed by blanks.
            name = self._cell(row, "conversation") or (name if mentions[name] == 1 else "")
            identity = self._cell(row, "id") or None
            item: Request | BadLine | None = None
            if not self._is_turn(row):
                if turns and row.line < turns[-1].line and self._is_cut_short(row):
                    item = BadLine(row.line, self._wrong_width(row), identity)
            elif any(cell.strip() for cell in row.cells[len(self.header.cells) :]):
                item = BadLine(row.line, self._wrong_width(row), identity)
            elif (role := speakers.role(self._speaker(row))) is None:
                item = BadLine(row.line, unknown_speaker(self._speaker(row)), identity)
            elif role and not name and "conversation" in self._columns:
                item = BadLine(row.line, "the turn has no conversation; fill it in", identity)
            elif role:
                text = self._cell(row, "text")
                if role == USER:
                    history = conversations[name].history()
                    rewrite = self._cell(row, "rewrite") or None
                    item = Request(history, text, rewrite, identity, name, row.line)
                conversations[name].add(Message(role, text))
            yield Record(row.cells, item)

    def _find_header(self, lines: Sequence[str]) -> tuple[str, list[Row]]:
        """The delimiter and the first row that match the most columns, with the rows above it."""
        wanted = [set(map(plain_name, names)) for names in self._names.values()]
        best, found = (-1, 0), (",", [Row(1, [])])
        for delimiter in _DELIMITERS:
            top = list(islice(_rows(lines, 0, delimiter), _MAX_TITLE_ROWS))
            for i, row in enumerate(top):
                cells = {plain_name(cell).strip('"') for cell in row.cells} - {""}
                matches = sum(not names.isdisjoint(cells) for names in wanted)
                if (score := (matches, min(len(cells), 2))) > best:
                    best, found = score, (delimiter, top[: i + 1])
        return found

    def _find_columns(self) -> dict[str, int]:
        header = [plain_name(cell).strip('"') for cell in self.header.cells]
        columns = {}
        for field, names in self._names.items():
            if name := next((name for name in names if plain_name(name) in header), None):
                if header.count(plain_name(name)) > 1 and field != "id":
                    problem = f'there are two "{name}" columns; rename one'
                    raise self._reader.error(self.header.line, problem)
                columns[field] = header.index(plain_name(name))
        # Any other column might tell conversations apart, and merging them would go unnoticed.
        known = {index for field, index in columns.items() if field != "id"}
        has_others = any(
            name and not name.startswith("gecor") and i not in known
            for i, name in enumerate(header)
        )
        needed = {
            "text": True,
            "speaker": True,
            "conversation": has_others or self._options.conversation_column,
            "rewrite": self._options.rewrite_column,
        }
        for field, is_needed in needed.items():
            if is_needed and self._names[field] and field not in columns:
                problem = (
                    f'no "{self._names[field][0]}" column (found: {listed(self.header.cells)}); '
                    f"name it with --{field}-column"
                )
                if field in _WITHOUT:
                    problem += f', or give "" if {_WITHOUT[field]}'
                raise self._reader.error(self.header.line, problem)
        return columns

    def _read_rows(self, lines: Sequence[str]) -> list[Row]:
        start = self.header.line + sum(cell.count("\n") for cell in self.header.cells)
        rows = _rows(lines, start, self.delimiter, self._spaced, strict=True)
        if self.delimiter == "\t":
            # Spreadsheets quote cells in a TSV file; other programs mean every quote literally.
            with suppress(_QuoteError):
                quoted = list(rows)
                if not any("\t" in cell and "\n" in cell for row in quoted for cell in row.cells):
                    return quoted
            numbered = enumerate(lines[start:], start + 1)
            return [Row(number, line.rstrip("\n").split("\t")) for number, line in numbered]
        try:
            return list(rows)
        except _QuoteError as error:
            problem = 'a quoted cell does not end with its quote; write a quote inside a cell as ""'
            raise self._reader.error(error.args[0], problem) from None

    def _cell(self, row: Row, field: str) -> str:
        index = self._columns.get(field, len(row.cells))
        return row.cells[index].strip() if index < len(row.cells) else ""

    def _speaker(self, row: Row) -> str:
        return self._cell(row, "speaker") if "speaker" in self._columns else USER

    def _is_turn(self, row: Row) -> bool:
        """False for a row without text, and for the header again, as in files that were joined."""
        return bool(self._cell(row, "text")) and any(
            self._cell(row, field) != self._cell(self.header, field) for field in self._columns
        )

    def _is_cut_short(self, row: Row) -> bool:
        return (
            len(row.cells) <= self._columns["text"]
            and any(cell.strip() for cell in row.cells)
            and not row.cells[0].startswith("#")
            and not self._cell(row, "speaker")
        )

    def _wrong_width(self, row: Row) -> str:
        return (
            f"the header has {len(self.header.cells)} cells and this row has {len(row.cells)}; "
            f"put quotes around a cell that holds {self.delimiter!r} or a line break"
        )


class _QuoteError(Exception):
    """Holds the line on which the row starts."""


def _rows(
    lines: Sequence[str], start: int, delimiter: str, spaced: bool = False, strict: bool = False
) -> Iterator[Row]:
    reader = csv.reader(
        islice(lines, start, None), delimiter=delimiter, skipinitialspace=spaced, strict=strict
    )
    line = start + 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = start + reader.line_num + 1
    except csv.Error:
        if strict:
            raise _QuoteError(line) from None
