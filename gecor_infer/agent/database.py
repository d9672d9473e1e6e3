"""The records that an agent talks about."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from ..errors import InputError
from .placeholders import FIELDS, SEARCHED_FIELDS, Lexicon, Mention, key

Record = Mapping[str, Any]

_MAX_BYTES = 64 << 20
_LONGEST_VALUE = 500
_USUAL_VALUES = (
    *(("pricerange", price) for price in ("cheap", "moderate", "expensive")),
    *(("area", area) for area in ("centre", "north", "south", "east", "west")),
)
_heading_key = lru_cache(key)  # Every record repeats the same few headings.


class Database:
    def __init__(self, records: object) -> None:
        if not isinstance(records, list | tuple):
            raise InputError('expected a list of records, such as [{"name": "Prezzo", ...}]')
        self.records: list[Record] = list(records)
        self.values = [_values(record, number) for number, record in enumerate(records, 1)]
        """Each record's fields that models know and that are not empty, as text."""
        self.names = Lexicon.of_names(self.values)
        searched = (
            (f, values[f]) for values in self.values for f in SEARCHED_FIELDS if f in values
        )
        self.searched = Lexicon(dict.fromkeys((*searched, *_USUAL_VALUES)))
        """The values that a user may ask for."""
        self._having = defaultdict[str, set[int]](set)
        self._places: dict[str, int] = {}
        for index, values in enumerate(self.values):
            self._places.setdefault(values["name"], index)
            for field in values.keys() & SEARCHED_FIELDS:
                self._having[key(values[field])].add(index)

    @classmethod
    def read(cls, path: str | os.PathLike[str]) -> "Database":
        try:
            with open(path, "rb") as file:  # noqa: PTH123
                data = file.read(_MAX_BYTES + 1)
            if len(data) > _MAX_BYTES:
                raise InputError("the database is over the limit of 64 MiB")
            return cls(json.loads(data))
        except OSError as error:
            raise InputError(f"{path}: cannot read the database: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: the database is not valid JSON ({error})") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def search(self, constraints: Iterable[str]) -> list[int]:
        """The places of the records that have every one of these values."""
        having = [self._having.get(key(value), set()) for value in constraints]
        return sorted(set.intersection(*having)) if having else list(range(len(self.records)))

    def named(self, mentions: Iterable[Mention]) -> int | None:
        """The place of the first record that is mentioned by name."""
        return next((self._places[m.value] for m in mentions if m.field == "name"), None)


def _values(record: object, number: int) -> dict[str, str]:
    if not isinstance(record, Mapping):
        raise InputError(f"record {number} is not an object with the fields {', '.join(FIELDS)}")
    values: dict[str, str] = {}
    for heading, value in record.items():
        if (field := _heading_key(str(heading))) not in FIELDS:
            continue
        if isinstance(value, bool) or not isinstance(value, str | int | float | None):
            raise InputError(f'record {number}: "{field}" must be text or a number')
        if value is not None and (text := " ".join(str(value).split())):
            if len(text) > _LONGEST_VALUE:
                raise InputError(f'record {number}: "{field}" is over {_LONGEST_VALUE} characters')
            if values.setdefault(field, text) != text:
                raise InputError(f'record {number} has two fields that mean "{field}"')
    if "name" not in values:
        raise InputError(f'record {number} has no "name"; models know: {", ".join(FIELDS)}')
    return values
