"""Comparing texts word by word, for scoring and for judging labels."""

import re

from gecor_infer.example import Example
from keras_models.datasets.function_words import FUNCTION_WORDS

_CJK = (
    r"\u3040-\u30ff"  # kana
    r"\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"  # ideographs
    r"\uac00-\ud7af"  # hangul
)
_TOKEN = re.compile(rf"[^\W{_CJK}]+|\S")
_WORD = re.compile(r"\w+")
_GENERATED = frozenset(_WORD.findall(" ".join(FUNCTION_WORDS).lower()))


def tokens(text: str) -> list[str]:
    """Lower-cased words and punctuation marks. Each CJK character is a token."""
    return _TOKEN.findall(text.lower())


def words(text: str) -> list[str]:
    """Lower-cased words, without punctuation."""
    return _WORD.findall(text.lower())


def is_reachable(example: Example) -> bool:
    """Whether every word of the rewrite is in the turn, its history or the function words."""
    new = set(words(example.rewrite)).difference(_GENERATED, words(example.utterance))
    return not new or new.issubset(words(" ".join(turn.content for turn in example.history)))
