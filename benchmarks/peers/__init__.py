"""What is timed side by side. Each module's `load` takes a model's path and returns `Prepare`."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Turn(NamedTuple):
    """One turn, in the form that each runtime takes."""

    utterance: str
    history: list[str]
    arrays: dict[str, list[Any]]
    """The window as the network reads it, in whole numbers."""
    pieces: list[str]
    """The same window of text, as T5 splits it."""
    rewrite_pieces: int
    """The length of the reference rewrite, for T5."""


Prepare = Callable[[Turn], Callable[[], Any]]
"""Returns the call to time. A peer that runs a GECOR model answers with an array of actions."""
