"""What the framework components share: which turns go to a language model, and how it is asked."""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from .errors import InputError
from .messages import USER, read_history
from .resolver import Only, Resolver, load

Model = Resolver | str | os.PathLike[str] | None

# A language model mends what is withheld, so more is withheld than without one.
_MIN_CONFIDENCE_WITH_LLM = 0.5

_PROMPT = """\
Rewrite the user's last turn so that it can be understood without the conversation. Fill in what \
it refers to or leaves out, remove fillers and false starts, and change nothing else. Do not \
answer it. Reply with the rewritten turn alone.

Conversation:
{conversation}

Last turn: {utterance}"""


class Draft(NamedTuple):
    text: str
    confidence: float
    doubtful: bool
    """Whether the language model should be asked instead."""


class Cascade:
    """A resolver and its options, which are checked at once."""

    def __init__(
        self, model: Model, has_llm: bool, min_confidence: float | None, only: Only | None
    ) -> None:
        self._resolver = model if isinstance(model, Resolver) else load(model)
        self._has_llm = has_llm
        self._min_confidence = min_confidence
        self._only = only
        self._resolver.resolve("", min_confidence=min_confidence, only=only)

    def draft(self, utterance: str, history: Sequence[Any] | None) -> Draft:
        """A first turn is never doubtful, since a language model has nothing to add to it."""
        may_ask = self._has_llm and any(turn.is_spoken for turn in read_history(history or ()))
        threshold = self._min_confidence
        if may_ask and threshold is None:
            threshold = _MIN_CONFIDENCE_WITH_LLM
        result = self._resolver.resolve(
            utterance, history, min_confidence=threshold, only=self._only
        )
        return Draft(result.text, result.confidence, may_ask and result.skipped is not None)


def split_last_turn(messages: Sequence[Any]) -> tuple[str, Sequence[Any]]:
    """The user's turn that ends `messages`, and the history before it."""
    last = read_history(messages, "messages")[-1:]
    if not last or last[0].role != USER or not last[0].is_spoken:
        raise InputError("the messages do not end with a user's text; put the turn to rewrite last")
    return last[0].content, messages[:-1]


def rewrite_prompt(utterance: str, history: Sequence[Any]) -> str:
    """Holds only what the user and the assistant said."""
    lines = (f"{turn.role}: {turn.content}" for turn in read_history(history) if turn.is_spoken)
    return _PROMPT.format(conversation="\n".join(lines), utterance=utterance)


def rewrite_in(reply: str | None, utterance: str) -> str:
    """A language model's reply without its reasoning, or the turn itself if that leaves nothing."""
    return (reply or "").rpartition("</think>")[2].strip() or utterance
