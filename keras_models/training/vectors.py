"""Pretrained word vectors."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gecor_infer import _engine
from keras_models.datasets.errors import DataError


def read_glove(path: Path, vocabulary: Sequence[str]) -> np.ndarray:
    """(vocabulary, size) from lines of a word and its numbers. A word not there gets zeros."""
    wanted = set(vocabulary)
    found: dict[str, np.ndarray] = {}
    size = 0
    with path.open(encoding="utf-8-sig", errors="surrogateescape") as lines:
        for number, line in enumerate(lines, 1):
            fields = line.split()
            # word2vec's text format opens with two counts.
            if not fields or (not size and len(fields) == 2 and "".join(fields).isdigit()):
                continue
            size = size or len(fields) - 1
            word = _engine.fold(" ".join(fields[:-size]))  # A few of GloVe's words hold spaces.
            # And a few are a space of some kind, and nothing else.
            short = len(fields) + line[0].isspace() <= size
            if not size or short or (word in wanted and word not in found):
                found[word] = _numbers(fields, size, f"{path} line {number}")
    if not found:
        raise DataError(f"{path} has a vector for no word of the training data")
    return np.stack([found.get(word, np.zeros(size, np.float32)) for word in vocabulary])


def _numbers(fields: list[str], size: int, place: str) -> np.ndarray:
    try:
        with np.errstate(over="ignore"):
            vector = np.array(fields[1:][-size:], np.float32)
    except ValueError:
        vector = np.array([np.nan])
    if not size or len(vector) != size or not np.isfinite(vector).all():
        raise DataError(f"{place}: expected a word and its numbers, with spaces between them")
    return vector
