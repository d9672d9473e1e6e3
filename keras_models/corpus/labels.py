"""Judging and tidying rewrites that were written to other conventions."""

import re
from collections import Counter

from keras_models.datasets.words import words

_PRONOUN = re.compile(r"\b(?:he|him|his|she|her|hers|it|its|they|them|their)\b", re.IGNORECASE)
_NAME = re.compile(r"(?<=\w )(?!I\b)[A-Z]")
_ENDING = re.compile(r"[\s.?!]*$")


def has_loose_pronoun(text: str) -> bool:
    """Whether a pronoun has no name before it in the text to refer to."""
    pronoun = _PRONOUN.search(text)
    return pronoun is not None and not _NAME.search(text, 0, pronoun.start())


def added_words(said: str, meant: str) -> list[str]:
    return list((Counter(words(meant)) - Counter(words(said))).elements())


def in_style_of(said: str, meant: str) -> str:
    """The rewrite with the turn's opening case and closing marks, which are no part of an edit."""
    if words(said) == words(meant):
        return said
    body = " ".join(_ENDING.sub("", meant).split())
    if said[:1].isupper():
        body = body[:1].upper() + body[1:]
    elif words(said)[:1] == words(body)[:1]:
        body = said[:1] + body[1:]
    return body + said[len(_ENDING.sub("", said)) :]
