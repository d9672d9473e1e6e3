"""The word lists of a model, from its training data."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from gecor_infer import _engine
from gecor_infer.example import Example
from keras_models.arrays.window import split_words

_LONGEST_WORD = 40


def frequent_words(examples: Sequence[Example], least: int = 1) -> list[str]:
    """The words that occur in at least so many different texts, commonest first."""
    return _ranked(
        Counter(w for t in _texts(examples) for w in dict.fromkeys(split_words(t))), least
    )


def uncopied_words(examples: Sequence[Example], least: int) -> list[str]:
    """The words that so many rewrites need and cannot copy, commonest first."""
    counts = Counter[str]()
    for example in examples:
        needed = Counter(split_words(example.rewrite)) - Counter(split_words(example.utterance))
        for turn in example.history[-12:] if needed else ():
            needed -= Counter(split_words(turn.content))
        counts.update(list(needed))
    return ["I" if word == "i" else word for word in _ranked(counts, least)]


def common_words(examples: Sequence[Example]) -> list[str]:
    """The words that are hardly ever given a capital inside a sentence."""
    lower, capital = Counter[str](), Counter[str]()
    for text in _texts(examples):
        if text.islower() or text.isupper():
            continue
        tokens = _engine.tokenize(text)
        for (before, token), after in zip(pairwise(tokens), [*tokens[2:], ""], strict=False):
            if before.isalpha() and token.islower():
                lower[token] += 1
            # Inside a longer name, a capital says nothing about the word.
            elif before.islower() and token.istitle() and not after.istitle():
                capital[token.lower()] += 1
    return [word for word in _ranked(lower, 3) if capital[word] <= 0.02 * lower[word]]


def _texts(examples: Sequence[Example]) -> Iterable[str]:
    return dict.fromkeys(
        text
        for example in examples
        for text in (
            *(turn.content for turn in example.history),
            example.utterance,
            example.rewrite,
        )
    )


def _ranked(counts: Counter[str], least: int) -> list[str]:
    return [
        word
        for word, count in counts.most_common()
        if count >= least and word.isprintable() and len(word) <= _LONGEST_WORD
    ]
