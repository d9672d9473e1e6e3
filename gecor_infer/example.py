"""A user's turn, what came before it, and its rewrite: the unit of files, training and scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .messages import Message, read_history


class Slot(NamedTuple):
    """A value in an utterance, and another of its kind that the speaker might say by mistake."""

    value: str
    rival: str


@dataclass(frozen=True, slots=True)
class Example:
    history: tuple[Message, ...]
    utterance: str
    rewrite: str = ""
    """Empty if it is not known."""
    conversation: str = ""
    """Examples that share this name stay on one side of a split."""
    slots: tuple[Slot, ...] = ()
    other_rewrites: tuple[str, ...] = ()
    """These are scored as right too. Training learns `rewrite` alone."""


def alternating(texts: Sequence[str]) -> tuple[Message, ...]:
    """Give roles to plain strings, which alternate and end with the assistant's."""
    return read_history(tuple(texts))
