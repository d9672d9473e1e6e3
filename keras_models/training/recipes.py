"""A schedule and a specification for an architecture and a set of examples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gecor_infer.example import Example
from keras_models.architectures import ARCHITECTURES
from keras_models.arrays.vocabulary import common_words, frequent_words, uncopied_words
from keras_models.spec import SPECIAL_WORDS, ModelSpec

FUNCTION_WORD_LIMIT = 200


@dataclass(frozen=True)
class Schedule:
    epochs: int
    learning_rate: float
    """At its peak, from which it falls to zero along a cosine."""
    dropout: float
    word_dropout: float = 0.1
    renamed: float = 0.3
    """The share of examples whose names are swapped for invented ones, afresh in each epoch."""
    batch_size: int = 32
    weight_decay: float = 0.05
    patience: int | None = 12
    """Stop after so many epochs without a better score, and keep the best. None keeps the last."""
    seed: int = 0


def schedule_for(architecture: str, examples: int) -> Schedule:
    """Larger sets need fewer passes."""
    epochs = max(4, min(40, round(1800 / math.sqrt(examples))))
    recipe = ARCHITECTURES[architecture]
    return Schedule(
        epochs, recipe.learning_rate, recipe.dropout, recipe.word_dropout, recipe.renamed
    )


def spec_for(architecture: str, examples: Sequence[Example]) -> ModelSpec:
    recipe = ARCHITECTURES[architecture]
    vocabulary = (*SPECIAL_WORDS, *frequent_words(examples, recipe.least_uses))[: recipe.vocabulary]
    function_words: list[str] = []
    if recipe.has_function_words:
        function_words = uncopied_words(examples, least=2)[:FUNCTION_WORD_LIMIT] or ["."]
    return ModelSpec(
        architecture,
        recipe.size,
        recipe.decoding,
        vocabulary,
        tuple(function_words),
        tuple(common_words(examples)),
    )
