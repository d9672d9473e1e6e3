"""The scores of Quan et al. 2019 (section 6.1), and the share of complete turns spoiled."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import NamedTuple

from sacrebleu.metrics import BLEU

from gecor_infer.example import Example
from keras_models.datasets.function_words import STOP_WORDS
from keras_models.datasets.words import tokens


@dataclass(frozen=True)
class ResolutionScores:
    """Percentages; None where there is nothing to count."""

    em: float | None
    """Exact match."""
    em1: float | None
    """Exact match on turns that were complete already."""
    em2: float | None
    """Exact match on turns that need a rewrite."""
    bleu: float | None
    f1: float | None
    """Of the sets of words in each conversation's outputs and references."""
    precision: float | None
    recall: float | None
    resolution_f1: float | None
    """F1 without the words of the conversation's utterances."""
    restored: float | None
    """F1 of the content words that each output adds to its turn, against those of its reference."""
    false_edits: float | None
    """Complete turns that were changed into no reference."""

    def __str__(self) -> str:
        return f"EM {self.em or 0:.1f}, false edits {self.false_edits or 0:.1f}%"


class ScoredTurn(NamedTuple):
    conversation: Hashable
    utterance: list[str]
    references: list[list[str]]
    output: list[str]

    @classmethod
    def of(cls, example: Example, output: str) -> "ScoredTurn":
        """As lower-cased tokens. An example with no conversation stands alone."""
        references = [tokens(text) for text in (example.rewrite, *example.other_rewrites)]
        conversation = example.conversation or object()
        return cls(conversation, tokens(example.utterance), references, tokens(output))

    @property
    def right(self) -> bool:
        return self.output in self.references

    @property
    def complete(self) -> bool:
        return self.utterance in self.references

    @property
    def nearest_reference(self) -> list[str]:
        return min(self.references, key=lambda words: len(set(words) ^ set(self.output)))

    def added(self, rewrite: list[str]) -> set[str]:
        return _stems(rewrite) - _stems(self.utterance)


def _stems(words: list[str]) -> set[str]:
    return {word.removesuffix("s") for word in words if word.isalnum() and word not in STOP_WORDS}


def score(examples: Sequence[Example], outputs: Sequence[str]) -> ResolutionScores:
    return score_tokens([ScoredTurn.of(*pair) for pair in zip(examples, outputs, strict=True)])


def score_tokens(turns: Sequence[ScoredTurn]) -> ResolutionScores:
    complete = [turn for turn in turns if turn.complete]
    incomplete = [turn for turn in turns if not turn.complete]

    said, wanted, got = (defaultdict[Hashable, set[str]](set) for _ in range(3))
    for turn in turns:
        said[turn.conversation].update(turn.utterance)
        wanted[turn.conversation].update(turn.nearest_reference)
        got[turn.conversation].update(turn.output)
    f1, precision, recall = overlap((got[c], wanted[c]) for c in said)
    resolution_f1, _, _ = overlap((got[c] - said[c], wanted[c] - said[c]) for c in said)

    return ResolutionScores(
        em=_exact_match(turns),
        em1=_exact_match(complete),
        em2=_exact_match(incomplete),
        bleu=corpus_bleu(
            [" ".join(t.output) for t in turns], [list(map(" ".join, t.references)) for t in turns]
        ),
        f1=f1,
        precision=precision,
        recall=recall,
        resolution_f1=resolution_f1,
        restored=overlap((t.added(t.output), t.added(t.nearest_reference)) for t in turns)[0],
        false_edits=percent(sum(not turn.right for turn in complete), len(complete)),
    )


def percent(part: int, whole: int) -> float | None:
    return 100 * part / whole if whole else None


def _exact_match(turns: Sequence[ScoredTurn]) -> float | None:
    return percent(sum(turn.right for turn in turns), len(turns))


def corpus_bleu(outputs: list[str], references: list[list[str]]) -> float | None:
    """Of texts that are split into tokens already. Each output has one reference or more."""
    if not outputs:
        return None
    streams = list(zip_longest(*references))
    return BLEU(tokenize="none", force=True).corpus_score(outputs, streams).score


def overlap(
    pairs: Iterable[tuple[set[str], set[str]]],
) -> tuple[float | None, float | None, float | None]:
    """F1, precision and recall of (output, reference) sets, with the counts summed."""
    shared = got = wanted = 0
    for output, reference in pairs:
        shared += len(output & reference)
        got += len(output)
        wanted += len(reference)
    return percent(2 * shared, got + wanted), percent(shared, got), percent(shared, wanted)
