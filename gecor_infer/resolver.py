"""The typed face of the engine."""

from __future__ import annotations

import os
from collections.abc import Iterable
from itertools import islice
from typing import Any, Literal

from . import _engine
from .errors import InputError
from .loading import PathOrBytes, load_as
from .results import Alternative, Edit, Result, Source, Term

BUNDLED_MODEL = os.path.join(os.path.dirname(__file__), "default.gguf")  # noqa: PTH118, PTH120

Only = Literal["references", "disfluencies"]

_REASONS = (None, "low_confidence", "too_long")

# Between chunks of a batch, Python can raise KeyboardInterrupt.
_CHUNK = 2048


class Resolver:
    """A loaded model, from `load`. It keeps no state, serves many threads, and pickles."""

    def __init__(self, model: _engine.Model) -> None:
        self._model = model

    def resolve(
        self,
        utterance: str,
        history: Iterable[Any] | None = (),
        *,
        beam: int | None = None,
        alternatives: int | None = None,
        min_confidence: float | None = None,
        terms: bool | None = None,
        only: Only | None = None,
    ) -> Result:
        """Rewrite a user's turn so that it stands on its own.

        Args:
            utterance: What the user just said.
            history: The turns before it, oldest first: strings, which alternate and end with the
                assistant's, or chat messages (mappings or objects with `role` and `content`).
            beam: How many hypotheses to keep, from 1 (greedy) to 100.
            alternatives: How many other answers to return, at most 20. It widens the beam.
            min_confidence: Under this, the turn comes back unchanged and `skipped`.
            terms: Whether to give a weighted query for a keyword search too.
            only: "references" adds and replaces but removes no disfluency. "disfluencies" only
                deletes, and takes nothing from the history.

        An option left at None takes the model's default. Raises `InputError` on bad input.
        """
        return _result(
            self._model.resolve(utterance, history, beam, alternatives, min_confidence, terms, only)
        )

    def resolve_batch(
        self,
        items: Iterable[tuple[str, Iterable[Any] | None]],
        *,
        threads: int = 1,
        beam: int | None = None,
        alternatives: int | None = None,
        min_confidence: float | None = None,
        terms: bool | None = None,
        only: Only | None = None,
    ) -> list[Result]:
        """`resolve` for each pair of utterance and history, in order, on up to 256 threads."""
        if not isinstance(items, Iterable):
            raise InputError("a batch must be a list of (utterance, history) pairs")
        pending = iter(items)
        results: list[Result] = []
        while True:
            chunk = list(islice(pending, _CHUNK))
            results += self._model.resolve_batch(
                chunk,
                len(results),
                _result,
                threads,
                beam,
                alternatives,
                min_confidence,
                terms,
                only,
            )
            if len(chunk) < _CHUNK:
                return results

    def __reduce__(self) -> tuple[Any, ...]:
        return load, (self._model.to_bytes(),)


def load(model: PathOrBytes | None = None) -> Resolver:
    """Load the bundled model, a model file, or a model's bytes. Raises `ModelError`."""
    return Resolver(load_as(_engine.Model, BUNDLED_MODEL if model is None else model))


def _result(raw: _engine.RawResult) -> Result:
    text, confidence, edits, alternatives, skipped, terms = raw
    return Result(
        text,
        bool(edits),
        confidence,
        [Edit(*edit[:3], edit[3] and Source(*edit[3])) for edit in edits],
        [Alternative(*alternative) for alternative in alternatives],
        _REASONS[skipped],
        [Term(*term) for term in terms],
    )
