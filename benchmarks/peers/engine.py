"""GECOR from Python, text in and text out."""

from functools import partial

import gecor_infer
from benchmarks.peers import Prepare


def load(path: str, beam: int | None = None) -> Prepare:
    resolver = gecor_infer.load(path)
    return lambda turn: partial(resolver.resolve, turn.utterance, turn.history, beam=beam)
