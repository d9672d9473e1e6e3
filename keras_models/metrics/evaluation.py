"""Running a model over labelled turns, and judging each of its answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

from gecor_infer import Resolver, Result
from keras_models.datasets.example import Example
from keras_models.datasets.words import tokens
from keras_models.metrics.resolution import ResolutionScores, score

METRIC_NAMES = {
    "em": "Exact match (EM)",
    "em1": "EM, complete turns",
    "em2": "EM, turns that need a rewrite",
    "bleu": "BLEU",
    "f1": "Word F1",
    "precision": "Word precision",
    "recall": "Word recall",
    "resolution_f1": "Resolution F1",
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
        return tokens(self.best) == tokens(self.example.rewrite)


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
    scores: ResolutionScores
    doing_nothing: ResolutionScores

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
    return Evaluation(
        outcomes,
        score(examples, [result.text for result in results]),
        score(examples, [example.utterance for example in examples]),
    )


def judge(example: Example, output: str) -> Verdict:
    said, wanted, got = tokens(example.utterance), tokens(example.rewrite), tokens(output)
    if got == wanted:
        return Verdict.RIGHT
    if said == wanted:
        return Verdict.FALSE_EDIT
    return Verdict.MISSED if got == said else Verdict.WRONG


def _shown(percent: float | None) -> str:
    return "n/a" if percent is None else f"{percent:.1f}"
