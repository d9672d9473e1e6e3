"""The tokens that a model reads, as the engine chooses them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gecor_infer import _engine
from gecor_infer.messages import Message
from keras_models.spec import ModelSpec

FEATURES = 5
CUES = 2


class Window(NamedTuple):
    """Parts of the history, the utterance, and an end marker whose text is empty."""

    texts: list[str]
    words: list[str]
    """In lower case."""
    utterance_start: int
    continues: bytes
    """For each token, whether a span that holds it may also hold the next."""
    features: np.ndarray
    """(tokens, FEATURES): rows of the span model's table of features."""
    cues: np.ndarray
    """(tokens, CUES): rows of its table of cues. The first is 0 but for content words."""


def read_window(utterance: str, history: Sequence[Message], spec: ModelSpec) -> Window | None:
    """None if the utterance is too long."""
    raw = _engine.read_window(utterance, history, spec.window, spec.size.affix_buckets)
    if raw is None:
        return None
    features = np.frombuffer(raw[4], np.uint16).reshape(-1, FEATURES)
    return Window(*raw[:4], features, np.frombuffer(raw[5], np.uint16).reshape(-1, CUES))


def split_words(text: str) -> list[str]:
    """Tokens in lower case."""
    return [_engine.fold(token) for token in _engine.tokenize(text)]
