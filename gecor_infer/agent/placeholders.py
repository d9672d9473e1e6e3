"""Hiding a database's values behind placeholders, such as `phone_slot`."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple
from unicodedata import normalize

from .. import _engine

NAMING_FIELDS = ("name", "address", "phone", "postcode")
"""Their values are hidden everywhere."""
SEARCHED_FIELDS = ("food", "pricerange", "area")
"""A user constrains these. In a reply, their values are hidden unless the user asked for them."""
FIELDS = (*NAMING_FIELDS, *SEARCHED_FIELDS)

_PLACEHOLDERS = {f"{field}_slot": field for field in FIELDS}
_SYNONYMS = {"moderately": "moderate", "center": "centre"}
_WORD = re.compile(r"[^\W_]+")
_WORD_OR_PLACEHOLDER = re.compile("|".join([*_PLACEHOLDERS, _WORD.pattern]))
_ORDINARY_WORDS = frozenset({"ask"})  # Also a restaurant, but only with a capital.
_SHORTEST_PART = 3  # Of a name or an address, in words.


class Mention(NamedTuple):
    start: int
    end: int
    field: str
    value: str


class Lexicon:
    """Finds values in text, whatever their case, spacing and punctuation."""

    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        """Takes pairs of a field and a value. Of two that are spelled alike, the first wins."""
        self._values: dict[str, tuple[str, str]] = {}
        pairs = list(values)
        spellings = [(key(value), field, value) for field, value in pairs]
        spellings += [(part, f, v) for f, v in pairs for part in _other_spellings(f, v)]
        for spelling, field, value in spellings:
            self._values.setdefault(spelling, (field, value))
        self._spellings = sorted(self._values)

    @classmethod
    def of_names(cls, records: Iterable[Mapping[str, str]]) -> "Lexicon":
        return cls((f, record[f]) for record in records for f in NAMING_FIELDS if f in record)

    def field(self, value: str) -> str | None:
        """None if it is not one of the values."""
        return self._values.get(key(value), (None,))[0]

    def find(self, text: str) -> Iterator[Mention]:
        """The longest mentions, from left to right."""
        words = list(_WORD_OR_PLACEHOLDER.finditer(text))
        first = 0
        while first < len(words):
            found, spelling, after = None, "", first + 1
            for last in range(first, len(words)):
                spelling += _usual(words[last].group())
                if not self._begins_a_value(spelling):
                    break
                if spelling in self._values:
                    span = words[first].start(), words[last].end()
                    found, after = Mention(*span, *self._values[spelling]), last + 1
            if found and text[found.start : found.end] not in _ORDINARY_WORDS:
                yield found
            first = after

    def hide(self, text: str, but: Iterable[str] = ()) -> str:
        """The text with a placeholder for each value other than those in `but`."""
        kept = set(but)
        parts, at = [], 0
        for mention in self.find(text):
            if mention.value not in kept:
                parts += [text[at : mention.start], f" {mention.field}_slot "]
                at = mention.end
        return "".join([*parts, text[at:]])

    def _begins_a_value(self, spelling: str) -> bool:
        at = bisect_left(self._spellings, spelling)
        return at < len(self._spellings) and self._spellings[at].startswith(spelling)


def field_of(word: str) -> str | None:
    """None if the word is no placeholder."""
    return _PLACEHOLDERS.get(word)


def key(value: str) -> str:
    """Equal for spellings of one value: "C.B 2, 1 A.B" and "cb2 1ab"."""
    return "".join(map(_usual, _WORD.findall(normalize("NFKC", value))))


def split_words(text: str) -> list[str]:
    """Tokens in lower case."""
    return [_engine.fold(token) for token in _engine.tokenize(text)]


def _usual(word: str) -> str:
    return _SYNONYMS.get(word := normalize("NFKC", word).casefold(), word)


def _other_spellings(field: str, value: str) -> Iterator[str]:
    words = [_usual(word) for word in _WORD.findall(value)]
    if field in ("name", "address"):
        yield "".join(words[words[:1] == ["the"] :])
        yield from ("".join(words[:length]) for length in range(_SHORTEST_PART, len(words)))
