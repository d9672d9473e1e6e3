"""What is particular to starting from a trained model."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np

from gecor_infer.example import Example
from keras_models.architectures import ARCHITECTURES
from keras_models.arrays.vocabulary import frequent_words, uncopied_words
from keras_models.arrays.window import split_words
from keras_models.corpus import digits
from keras_models.corpus.frames import all_kinds
from keras_models.corpus.mix import Mixer, own_pools, split_scripts
from keras_models.datasets.function_words import FUNCTION_WORDS
from keras_models.datasets.words import tokens
from keras_models.export.model_file import Tensors
from keras_models.metrics.evaluation import Evaluation, run_model
from keras_models.spec import UNKNOWN, ModelSpec
from keras_models.training.recipes import FUNCTION_WORD_LIMIT, Schedule

CALIBRATION_PRIOR = 90
"""The starting model's calibration counts as so many answers, or a dozen edits would swing it."""

_NEW_WORD_LIMIT = 5000
_FEWEST_HELD_OUT = 50
_SHOWN_LOSSES = 3
_MOST_REHEARSED = 4000
"""In an epoch."""


def fine_tuning_schedule(examples: int) -> Schedule:
    epochs = max(2, min(8, round(160 / math.sqrt(examples))))
    return Schedule(epochs, 1e-3, dropout=0.15, renamed=0.1, weight_decay=0.0, patience=None)


def is_descendant(spec: ModelSpec) -> bool:
    """Of the bundled model."""
    return spec.function_words[: len(FUNCTION_WORDS)] == FUNCTION_WORDS


class Rehearsal:
    """Fresh turns of the bundled model's own corpus, so that it keeps what it knew."""

    def __init__(self, spec: ModelSpec, examples: int) -> None:
        """A model that does not descend from the bundled one has never seen them, and gets none."""
        descends = is_descendant(spec)
        self.size = min(examples, _MOST_REHEARSED) if descends else 0
        self._mixer = (
            Mixer(split_scripts(False), own_pools(False), all_kinds()) if descends else None
        )

    def draw(self, rng: Random) -> list[Example]:
        return self._mixer.draw(self.size, rng) if self._mixer else []


def with_new_words(
    spec: ModelSpec, tensors: Tensors, examples: Sequence[Example]
) -> tuple[ModelSpec, Tensors]:
    """A new word starts out as the unknown word, so the model at first answers as it did."""
    known = set(spec.vocabulary)
    words = [w for w in frequent_words(examples, least=2) if w not in known][:_NEW_WORD_LIMIT]
    grown = dict(tensors)

    def grow(name: str, at: int, count: int, row: np.ndarray | float) -> None:
        grown[name] = np.insert(grown[name], [at] * count, row, axis=0)

    grow("words.weight", len(spec.vocabulary), len(words), tensors["words.weight"][UNKNOWN])
    architecture = ARCHITECTURES[spec.architecture]
    scores, count = architecture.word_scores, len(words)
    if architecture.has_function_words:
        writable = {word.lower() for word in spec.function_words}
        needed = [w for w in uncopied_words(examples, least=3) if w.lower() not in writable]
        needed = needed[: max(0, FUNCTION_WORD_LIMIT - len(writable))]
        grow("decoder.words.weight", len(spec.function_words), len(needed), 0.0)
        spec = replace(spec, function_words=(*spec.function_words, *needed))
        count = len(needed)
    end = len(tensors[f"{scores}.bias"])
    grow(f"{scores}.weight", end, count, 0.0)
    grow(f"{scores}.bias", end, count, -5.0)
    return replace(spec, vocabulary=(*spec.vocabulary, *words)), grown


def language_warning(spec: ModelSpec, examples: Sequence[Example]) -> str | None:
    """In any language, the thousand commonest words make up most of what is said."""
    common = set(spec.vocabulary[:1000])
    said = [w in common for e in examples for w in split_words(e.utterance) if w.isalpha()]
    if sum(said) >= 0.35 * len(said):
        return None
    return (
        f"Only {sum(said) / len(said):.0%} of these words are common ones to the model, so they "
        "seem to be in another language. Train from scratch instead, with --arch span."
    )


def balance_warning(examples: Sequence[Example]) -> str | None:
    share = sum(tokens(e.utterance) == tokens(e.rewrite) for e in examples) / len(examples)
    if share >= 0.2:
        return None
    return (
        f"Too few turns are complete ({share:.0%}), so the model may learn to change turns that "
        "were fine. Add turns whose rewrite is the turn itself, up to about half."
    )


def verdict(before: Evaluation, after: Evaluation) -> str:
    won = int((after.right & ~before.right).sum())
    lost = int((before.right & ~after.right).sum())
    tally = f"It mends {won} of {len(after.right)} held-out turns and breaks {lost}."
    # McNemar's test, at about 95%.
    clear = abs(won - lost) > 2 * math.sqrt(won + lost)
    if len(after.right) < _FEWEST_HELD_OUT or (won > lost and not clear):
        return f"The data is too small to tell whether the new model is better. {tally}"
    if won <= lost:
        return f"The new model is no better than the one that it started from. {tally}"
    return f"The new model is better. {tally}"


def losses(before: bytes, after: bytes) -> list[str]:
    """What a new model spoils of complete turns that the bundled one never trained on."""
    rng = Random(1)
    turns = [
        *(example for pool in own_pools(held_out=True).values() for example in pool),
        *(example for script in split_scripts(held_out=True) for example in script.play(rng)),
        *digits.examples(rng, 100),
    ]
    complete = [example for example in turns if example.utterance == example.rewrite]
    old, new = run_model(before, complete), run_model(after, complete)
    spoiled = [o for o, lost in zip(new.outcomes, new.changed & ~old.changed, strict=True) if lost]
    spoiled.sort(key=lambda outcome: len(outcome.result.text) - len(outcome.example.utterance))
    return [
        f"On a built-in check of {len(complete)} complete turns, it changes {new.changed.sum()}, "
        f"against {old.changed.sum()} before. Of those, {len(spoiled)} are new"
        + (", such as:" if spoiled else "."),
        *(f"  {o.example.utterance!r} -> {o.result.text!r}" for o in spoiled[:_SHOWN_LOSSES]),
    ]
