"""Whose work a model learnt from. The tables of gecor_infer/CREDITS.md are the only record."""

from collections.abc import Iterable
from importlib.resources import files
from typing import NamedTuple

_BUNDLED = "The bundled model learnt from"


class Credit(NamedTuple):
    """The fields end the names of a model file's keys, as in `general.dataset.0.name`."""

    name: str
    author: str
    license: str
    url: str


def bundled_credits() -> tuple[Credit, ...]:
    return tuple(_tables()[_BUNDLED].values())


def credits_of(keys: Iterable[str]) -> tuple[Credit, ...]:
    known = {key: credit for table in _tables().values() for key, credit in table.items()}
    return tuple(known[key] for key in keys)


def licence_of(credits: Iterable[Credit]) -> str:
    """An SPDX expression."""
    return " AND ".join(sorted({credit.license for credit in credits}))


def _tables() -> dict[str, dict[str, Credit]]:
    """By heading, and then by key."""
    tables = {}
    text = files("gecor_infer").joinpath("CREDITS.md").read_text(encoding="utf-8")
    for heading, *lines in map(str.splitlines, text.split("\n## ")[1:]):
        rows = (line.split("|")[1:-1] for line in lines if line.startswith("| `"))
        tables[heading] = {key.strip(" `"): Credit(*map(str.strip, cells)) for key, *cells in rows}
    return tables
