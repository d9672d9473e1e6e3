"""Disfl-QA's training questions, disfluent and fluent."""

from dataclasses import replace
from random import Random

from gecor_infer.example import Example
from keras_models.corpus.labels import in_style_of
from keras_models.datasets import load_known
from keras_models.datasets.words import is_reachable

_FLUENT = 0.5
"""The share of questions that also serve as complete turns."""


def examples(rng: Random) -> list[Example]:
    result = []
    for pair in load_known("disfl-qa", "train"):
        said, fluent = pair.utterance.strip(), " ".join(pair.rewrite.split())
        if rng.random() < _FLUENT:
            result.append(replace(pair, utterance=fluent, rewrite=fluent))
        if is_reachable(pair):
            result.append(replace(pair, utterance=said, rewrite=in_style_of(said, fluent)))
    return result
