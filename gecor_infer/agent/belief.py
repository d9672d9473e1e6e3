"""The belief span of Lei et al. 2018: a conversation's state, written as a few words."""

from collections.abc import Sequence
from typing import NamedTuple

from .placeholders import FIELDS, field_of, split_words

# The tokeniser would split these, so no text can pass for one.
NEXT_VALUE, END_OF_VALUES, END_OF_REQUESTS, END_OF_REPLY = MARKERS = (
    "<and>",
    "</inf>",
    "</req>",
    "</reply>",
)


class Belief(NamedTuple):
    constraints: tuple[str, ...] = ()
    """The values that the user has asked for so far, such as "italian"."""
    requests: tuple[str, ...] = ()
    """The fields that the user asks about in this turn, such as "phone"."""

    def words(self) -> list[str]:
        values = [w for value in self.constraints for w in (NEXT_VALUE, *split_words(value))]
        return [*values[1:], END_OF_VALUES, *self.requests]

    @classmethod
    def read(cls, words: Sequence[str]) -> "Belief":
        """Makes the best of whatever a decoder wrote."""
        informed, _, requested = " ".join(words).partition(END_OF_VALUES)
        values = (
            " ".join(word for word in value.split() if word not in MARKERS and not field_of(word))
            for value in informed.split(NEXT_VALUE)
        )
        return cls(
            tuple(dict.fromkeys(filter(None, values))),
            tuple(sorted(set(requested.split()).intersection(FIELDS))),
        )
