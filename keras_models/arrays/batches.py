"""Rows of like length, padded with zeros into batches."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from keras_models.arrays.codecs import Row


class Batch(NamedTuple):
    arrays: Row
    present: np.ndarray
    """(batch,): 1 for an example, 0 for a row that only fills the batch."""


def stack(rows: Sequence[Row], lengths: Mapping[str, int]) -> Row:
    arrays = {}
    for name, first in rows[0].items():
        arrays[name] = np.zeros((len(rows), lengths[name], *first.shape[1:]), first.dtype)
        for target, row in zip(arrays[name], rows, strict=True):
            target[: len(row[name])] = row[name]
    return arrays


def make_batches(
    rows: Iterable[Row | None], lengths: Callable[[Row], dict[str, int]], size: int, rng: Random
) -> list[Batch]:
    """Shuffled batches of exactly `size` rows, so that their shapes repeat."""
    groups = defaultdict(list)
    for row in filter(None, rows):
        groups[tuple(lengths(row).items())].append(row)
    batches = []
    for shape, group in groups.items():
        rng.shuffle(group)
        for first in range(0, len(group), size):
            part = group[first : first + size]
            present = (np.arange(size) < len(part)).astype(np.float32)
            batches.append(Batch(stack(part + part[:1] * (size - len(part)), dict(shape)), present))
    rng.shuffle(batches)
    return batches
