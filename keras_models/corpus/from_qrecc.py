"""QReCC's and FollowUp's rewrites, which people wrote freely, projected onto edits."""

from dataclasses import replace
from random import Random

from gecor_infer.example import Example
from keras_models.corpus.labels import added_words, has_loose_pronoun, in_style_of
from keras_models.corpus.projection import project
from keras_models.datasets import plain
from keras_models.datasets.words import is_reachable

_MOST_ADDED = 10


def examples(rng: Random) -> list[Example]:
    result = []
    for example in plain.qrecc():
        styled = replace(example, rewrite=in_style_of(example.utterance, example.rewrite))
        tight = is_reachable(styled) and len(added_words(styled.rewrite, styled.utterance)) <= 2
        if (chosen := styled if tight else project(styled)) and _is_sound(chosen, tight):
            result.append(chosen)
    return result + [e for e in plain.followup() if is_reachable(e) and _is_sound(e, True)]


def _is_sound(example: Example, tight: bool) -> bool:
    added = added_words(example.utterance, example.rewrite)
    resolved = not example.history or not has_loose_pronoun(example.rewrite)
    return resolved and len(added) <= _MOST_ADDED and (tight or bool(added))
