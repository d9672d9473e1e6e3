"""The unit of training and evaluation: a user's turn, what came before it, and its rewrite."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

USER = "user"
ASSISTANT = "assistant"


class Turn(NamedTuple):
    """A chat message, in a form that the engine accepts as it is."""

    role: str
    content: str


class Slot(NamedTuple):
    """A value in an utterance, and another of its kind that the speaker might say by mistake."""

    value: str
    rival: str


@dataclass(frozen=True, slots=True)
class Example:
    history: tuple[Turn, ...]
    utterance: str
    rewrite: str
    conversation: str = ""
    """Examples that share this name stay on one side of a split."""
    slots: tuple[Slot, ...] = ()


def alternating(texts: Sequence[str]) -> tuple[Turn, ...]:
    """Give roles to plain strings, which alternate and end with the assistant's."""
    roles = (ASSISTANT, USER)
    return tuple(Turn(roles[(len(texts) - 1 - i) % 2], text) for i, text in enumerate(texts))
