"""The sizes and schedules that suit each architecture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from keras_models.arrays.vocabulary import common_words, frequent_words, uncopied_words
from keras_models.datasets.example import Example
from keras_models.spec import SPECIAL_WORDS, Decoding, ModelSpec, Sizes

PAPER_SIZES = Sizes(embedding=50, encoder=50, decoder=50)
PAPER_VOCABULARY = 800
TOKEN_DECODING = Decoding(beam=1, max_steps=160, length_penalty=1.0)

SPAN_SIZES = Sizes(embedding=128, encoder=96, decoder=128, layers=2, affix_buckets=4096)
SPAN_VOCABULARY = 24_000
SPAN_DECODING = Decoding(beam=3, max_steps=10, length_penalty=0.0)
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
    if architecture == "span":
        return Schedule(epochs, learning_rate=3e-3, dropout=0.3)
    # A model that cannot copy learns nothing from words that it cannot write.
    if architecture == "seq2seq":
        return Schedule(epochs, learning_rate=8e-3, dropout=0.2, word_dropout=0, renamed=0)
    return Schedule(epochs, learning_rate=8e-3, dropout=0.3)


def spec_for(architecture: str, examples: Sequence[Example]) -> ModelSpec:
    if architecture != "span":
        vocabulary = (*SPECIAL_WORDS, *frequent_words(examples))[:PAPER_VOCABULARY]
        common = tuple(common_words(examples))
        return ModelSpec(architecture, PAPER_SIZES, TOKEN_DECODING, vocabulary, (), common)
    return ModelSpec(
        architecture,
        SPAN_SIZES,
        SPAN_DECODING,
        vocabulary=(*SPECIAL_WORDS, *frequent_words(examples, least=2))[:SPAN_VOCABULARY],
        function_words=tuple(uncopied_words(examples, least=2)[:FUNCTION_WORD_LIMIT]) or (".",),
        common_words=tuple(common_words(examples)),
    )
