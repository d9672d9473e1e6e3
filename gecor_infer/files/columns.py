"""The fields that `--output` adds to a file."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

from .request import Answer

_USUAL = ("text", "changed", "confidence", "skipped", "edits")
_OPTIONAL = ("alternatives", "terms", "turns", "error")
COLUMNS = {f"gecor_{field}": field for field in (*_USUAL, *_OPTIONAL)}
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def added_fields(answers: Sequence[Answer]) -> Answer:
    """The fields for a record with these answers: none, one, or those of a whole conversation."""
    if not answers:
        return {}
    if len(answers) > 1 or "turn" in answers[0]:
        return {"gecor_turns": [{k: v for k, v in a.items() if k != "id"} for a in answers]}
    return {name: answers[0][field] for name, field in COLUMNS.items() if field in answers[0]}


def filled_columns(rows: Iterable[Answer]) -> list[str]:
    """The usual columns, and the others that any row has."""
    filled = {name for added in rows for name, value in added.items() if value}
    return [name for name, field in COLUMNS.items() if field in _USUAL or name in filled]


def as_text(value: Any) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)


def as_cell(value: Any) -> str:
    text = as_text(value) or ""
    # A leading apostrophe makes a spreadsheet take the cell as text.
    return "'" + text if text.lstrip().startswith(_FORMULA_STARTS) else text
