"""Scores weights as users will meet them: through the engine."""

import os
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import gecor_infer
from keras_models.datasets.example import Example
from keras_models.datasets.words import tokens


class Outcomes(NamedTuple):
    """Arrays with an entry for each example."""

    right: np.ndarray
    changed: np.ndarray
    complete: np.ndarray
    confidence: np.ndarray

    def withheld_under(self, min_confidence: float) -> "Outcomes":
        sure = self.confidence >= min_confidence
        return self._replace(
            right=np.where(sure, self.right, self.complete), changed=self.changed & sure
        )

    @property
    def em(self) -> float:
        return 100 * float(self.right.mean())

    @property
    def false_edits(self) -> float:
        return 100 * float((self.complete & ~self.right).sum()) / max(1, self.complete.sum())

    def __str__(self) -> str:
        return f"EM {self.em:.1f}, false edits {self.false_edits:.1f}%"


def run_model(
    model: bytes, examples: Sequence[Example], min_confidence: float | None = None
) -> Outcomes:
    results = gecor_infer.load(model).resolve_batch(
        [(example.utterance, example.history) for example in examples],
        threads=min(8, os.cpu_count() or 1),
        min_confidence=min_confidence,
    )
    wanted = [tokens(example.rewrite) for example in examples]
    return Outcomes(
        right=np.array([tokens(r.text) == w for r, w in zip(results, wanted, strict=True)]),
        changed=np.array([result.changed for result in results]),
        complete=np.array(
            [tokens(e.utterance) == w for e, w in zip(examples, wanted, strict=True)]
        ),
        confidence=np.array([result.confidence for result in results]),
    )
