"""A dialogue model in the engine: words in, words out, with placeholders on both sides."""

from collections.abc import Sequence
from typing import NamedTuple

from .. import _engine
from ..errors import InputError
from ..loading import PathOrBytes, load_as
from .belief import END_OF_REPLY, END_OF_REQUESTS, Belief
from .database import Database


class State(NamedTuple):
    """What a model is told of the conversation so far."""

    belief: Belief = Belief()
    reply: tuple[str, ...] = ()
    history: tuple[str, ...] = ()

    def request(self, utterance: Sequence[str], rewrites: bool) -> list[str]:
        """The first encoder's input. A model that rewrites finds the last reply in the context."""
        reply = () if rewrites else (*self.reply, END_OF_REPLY)
        return [*self.belief.words(), END_OF_REQUESTS, *reply, *utterance]

    def context(self, utterance: Sequence[str]) -> list[str]:
        return [*self.history, *utterance]

    def after(
        self, utterance: Sequence[str], belief: Belief, reply: Sequence[str], limit: int
    ) -> "State":
        """Keeps the last `limit` words."""
        return State(belief, tuple(reply[-limit:]), (*self.history, *utterance, *reply)[-limit:])


class Written(NamedTuple):
    """One decoder's output."""

    words: list[str]
    log_probability: float
    """Minus infinity if it did not finish."""


class Decoded(NamedTuple):
    belief: Written
    rewrite: Written | None
    reply: Written


class DialogueModel:
    """It keeps no state, and serves many threads."""

    def __init__(self, model: PathOrBytes) -> None:
        self._model = load_as(_engine.DialogueModel, model)
        self.rewrites = self._model.rewrites
        self.history_limit = self._model.history_limit

    def decode(
        self, state: State, utterance: Sequence[str], database: Database, beam: int | None = None
    ) -> Decoded:
        """`beam` is the reply's; the other decoders are greedy."""
        if len(utterance) > self._model.utterance_limit:
            raise InputError(f"the turn is over the limit of {self._model.utterance_limit} words")
        belief, rewrite, reply = self._model.decode(
            state.request(utterance, self.rewrites),
            state.context(utterance) if self.rewrites else [],
            lambda words: len(database.search(Belief.read(words).constraints)),
            beam,
        )
        return Decoded(
            Written(*belief), Written(*rewrite) if self.rewrites else None, Written(*reply)
        )
