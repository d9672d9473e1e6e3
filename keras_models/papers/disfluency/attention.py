"""Where a responder looks while it writes an API call (section 4.2)."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from keras_models.export.model_file import Tensors
from keras_models.export.parity import trace_on_cpu
from keras_models.papers.disfluency.arrays import Dialogue, ReplyCodec
from keras_models.papers.disfluency.corpora import SLOT_OF, is_corrected
from keras_models.papers.disfluency.network import ResponderNetwork
from keras_models.spec import ModelSpec

_BATCH = 250


def summarise_attention(
    spec: ModelSpec, tensors: Tensors, dialogues: Sequence[Dialogue], calls: Sequence[str]
) -> dict[str, Any]:
    """`calls` are the last replies that the model wrote.

    "mean" is figure 2: for each value written, the attention that each word of the vocabulary got.
    "example" is figure 1: the shortest dialogue with a correction and, if any has one, a mistake.
    """
    maps = list(_attention(spec, tensors, dialogues, calls))
    totals: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(spec.vocabulary)))
    counts = Counter[str]()
    for call, (words, weights) in zip(calls, maps, strict=True):
        for value, row in zip(call.split(), weights, strict=False):
            if value in SLOT_OF:
                np.add.at(totals[value], words, row)
                counts[value] += 1

    shown = min(
        range(len(dialogues)),
        key=lambda i: (
            not any(is_corrected(turn) for turn, _ in dialogues[i]),
            calls[i] == dialogues[i][-1][1],
            len(maps[i][0]),
        ),
    )
    words, weights = maps[shown]
    written = calls[shown].split()
    on_value = sum(total[spec.vocabulary.index(value)] for value, total in totals.items())
    return {
        "attention_on_value": 100 * on_value / max(1, counts.total()),
        "vocabulary": spec.vocabulary,
        "mean": {value: _rounded(total / counts[value]) for value, total in totals.items()},
        "example": {
            "words": [spec.vocabulary[word] for word in words],
            "call": written,
            "reference": dialogues[shown][-1][1],
            "weights": _rounded(weights[: len(written)]),
        },
    }


def _attention(
    spec: ModelSpec, tensors: Tensors, dialogues: Sequence[Dialogue], calls: Sequence[str]
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each dialogue's words, and the weights (steps, words) under which its call is written."""
    codec = ReplyCodec(spec)
    rows = [codec.row(d, {len(d) - 1: call}) for d, call in zip(dialogues, calls, strict=True)]
    for first in range(0, len(rows), _BATCH):
        batch = rows[first : first + _BATCH]
        for row, weights in zip(
            batch, trace_on_cpu(spec, tensors, batch, ResponderNetwork).attention, strict=True
        ):
            yield row["words"], weights[:, : len(row["words"])]


def _rounded(weights: np.ndarray) -> list:
    return weights.astype(float).round(4).tolist()
