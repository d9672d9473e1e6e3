"""The disfluency study's encoder-decoder, which writes the system's next turn. It is internal."""

from collections.abc import Sequence
from typing import NamedTuple

from . import _engine
from .loading import PathOrBytes, load_as


class Reply(NamedTuple):
    """An empty text, at minus infinity, if the decoder does not finish."""

    text: str
    log_probability: float


class Responder:
    """It keeps no state, and serves many threads.

    Turns alternate and end with the user's. Their words are separated by spaces, as in bAbI.
    """

    def __init__(self, model: PathOrBytes) -> None:
        """From a model file or its bytes. Raises `ModelError`."""
        self._model = load_as(_engine.Responder, model)

    def reply(self, turns: Sequence[str]) -> Reply:
        return Reply(*self._model.respond(turns, False)[0])

    def replies(self, turns: Sequence[str]) -> list[Reply]:
        """To each of the user's turns, from one pass of the encoder."""
        return [Reply(*reply) for reply in self._model.respond(turns, True)]
