"""Running a model over labelled turns, and judging each of its answers."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gecor_infer import Resolver, Result, load
from gecor_infer.example import Example
from keras_models.metrics.resolution import ResolutionScores, ScoredTurn, score

METRIC_NAMES = {
    "em": "Exact match (EM)",
    "em1": "EM, complete turns",
    "em2": "EM, turns that need a rewrite",
    "bleu": "BLEU",
    "f1": "Word F1",
    "precision": "Word precision",
    "recall": "Word recall",
    "resolution_f1": "Resolution F1",
    "restored": "Restored words (F1)",
    "false_edits": "False edits (lower is better)",
}


class Verdict(Enum):
    RIGHT = "right"
    FALSE_EDIT = "false_edit"
    """A complete turn was changed."""
    MISSED = "missed"
    """A turn that needs a rewrite was left as it was."""
    WRONG = "wrong"
    """A turn that needs a rewrite was given another."""


class Outcome(NamedTuple):
    example: Example
    result: Result
    verdict: Verdict
    best: str
    """The answer that the confidence is about: `result.text`, unless that was withheld."""

    @property
    def best_is_right(self) -> bool:
        return ScoredTurn.of(self.example, self.best).right


class ConfidenceBand(NamedTuple):
    """The turns with a confidence from `low` up to `high`. Shares run from 0 to 1."""

    low: float
    high: float
    turns: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Evaluation:
    outcomes: list[Outcome]

    @cached_property
    def scores(self) -> ResolutionScores:
        return score([o.example for o in self.outcomes], [o.result.text for o in self.outcomes])

    @cached_property
    def doing_nothing(self) -> ResolutionScores:
        examples = [outcome.example for outcome in self.outcomes]
        return score(examples, [example.utterance for example in examples])

    @cached_property
    def right(self) -> np.ndarray:
        """This and the next three have an entry for each turn."""
        return np.array([o.verdict is Verdict.RIGHT for o in self.outcomes], bool)

    @cached_property
    def complete(self) -> np.ndarray:
        return np.array([ScoredTurn.of(o.example, "").complete for o in self.outcomes], bool)

    @cached_property
    def changed(self) -> np.ndarray:
        return np.array([outcome.result.changed for outcome in self.outcomes], bool)

    @cached_property
    def confidence(self) -> np.ndarray:
        return np.array([outcome.result.confidence for outcome in self.outcomes])

    def right_with(self, min_confidence: float) -> np.ndarray:
        """`right`, had the answers under this confidence been withheld too."""
        return np.where(self.confidence >= min_confidence, self.right, self.complete)

    def with_verdict(self, verdict: Verdict) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.verdict is verdict]

    def rows(self) -> list[tuple[str, str, str]]:
        """Each metric's name, the model's score and that of doing nothing, ready to print."""
        return [
            (name, _shown(getattr(self.scores, key)), _shown(getattr(self.doing_nothing, key)))
            for key, name in METRIC_NAMES.items()
        ]

    def bands(self, count: int = 10) -> list[ConfidenceBand]:
        """Accuracy against confidence, in bands of equal width, without the empty ones."""
        groups: list[list[Outcome]] = [[] for _ in range(count)]
        for outcome in self.outcomes:
            groups[min(int(outcome.result.confidence * count), count - 1)].append(outcome)
        return [
            ConfidenceBand(
                low=i / count,
                high=(i + 1) / count,
                turns=len(group),
                confidence=sum(outcome.result.confidence for outcome in group) / len(group),
                accuracy=sum(outcome.best_is_right for outcome in group) / len(group),
            )
            for i, group in enumerate(groups)
            if group
        ]


def evaluate(resolver: Resolver, examples: Sequence[Example], **options: Any) -> Evaluation:
    """Score the resolver's answers. `options` are the keywords of `resolve_batch`."""
    turns = [(example.utterance, example.history) for example in examples]
    results = resolver.resolve_batch(turns, **options)
    doubtful = [turn for turn, result in zip(turns, results, strict=True) if result.skipped]
    options["min_confidence"] = 0
    withheld = iter(resolver.resolve_batch(doubtful, **options))
    outcomes = [
        Outcome(
            example,
            result,
            judge(example, result.text),
            next(withheld).text if result.skipped else result.text,
        )
        for example, result in zip(examples, results, strict=True)
    ]
    return Evaluation(outcomes)


def run_model(
    model: bytes, examples: Sequence[Example], min_confidence: float | None = None
) -> Evaluation:
    """Scores weights in training as users will meet them: through the engine."""
    threads = min(8, os.cpu_count() or 1)
    return evaluate(load(model), examples, threads=threads, min_confidence=min_confidence)


def judge(example: Example, output: str) -> Verdict:
    turn = ScoredTurn.of(example, output)
    if turn.right:
        return Verdict.RIGHT
    if turn.complete:
        return Verdict.FALSE_EDIT
    return Verdict.MISSED if turn.output == turn.utterance else Verdict.WRONG


def _shown(percent: float | None) -> str:
    return "n/a" if percent is None else f"{percent:.1f}"
