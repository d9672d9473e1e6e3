"""Makes a span model's examples out of paraphrases, such as the logs of a large model."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from gecor_infer.example import Example
from keras_models.architectures import ARCHITECTURES, codec_for
from keras_models.arrays.vocabulary import uncopied_words
from keras_models.corpus.histories import missing_words
from keras_models.corpus.projection import project
from keras_models.datasets.function_words import STOP_WORDS
from keras_models.datasets.words import words
from keras_models.spec import ModelSpec

# A domain may need a few words of its own, and another language its function words. Where this
# share of rewrites needs still others, the rewrites are paraphrases, and a model that learned some
# as they stand would reword good turns.
_OWN_WORDS_IN_ENGLISH = 2
_OWN_WORDS_ELSEWHERE = 10
_PARAPHRASED_SHARE = 0.25

_STOP_WORD_SHARE = 0.25
"""English talk has about twice as many."""


class Tightened(NamedTuple):
    examples: list[Example]
    """Those that the model can learn from."""
    projected: int
    unusable: int

    def report(self) -> list[str]:
        if not self.projected and not self.unusable:
            return []
        usable = len(self.examples)
        return [
            f"{usable} of {usable + self.unusable} training turns were usable: "
            f"{usable - self.projected} as they were, and {self.projected} after their loose "
            "rewrites were projected onto edits."
        ]


def are_paraphrases(examples: Sequence[Example]) -> bool:
    needs = [(example, missing_words(example)) for example in examples]
    own = uncopied_words([example for example, missing in needs if missing], least=2)
    said = [word for example in examples for word in words(example.utterance)]
    english = sum(word in STOP_WORDS for word in said) > _STOP_WORD_SHARE * len(said)
    most = _OWN_WORDS_IN_ENGLISH if english else _OWN_WORDS_ELSEWHERE
    allowed = set([w for w in own if any(w in missing for _, missing in needs)][:most])
    return sum(bool(missing - allowed) for _, missing in needs) > _PARAPHRASED_SHARE * len(needs)


def tighten(spec: ModelSpec, examples: Sequence[Example], paraphrases: bool) -> Tightened:
    """A model that can write any word takes the rewrites as they are."""
    codec = codec_for(spec)
    copies = ARCHITECTURES[spec.architecture].has_function_words
    kept, projected = [], 0
    for example in examples:
        reworded = copies and paraphrases and missing_words(example)
        if not reworded and codec.encode(example, Random(0)):
            kept.append(example)
        elif copies and (tight := project(example)) and codec.encode(tight, Random(0)):
            kept.append(tight)
            projected += 1
    return Tightened(kept, projected, len(examples) - len(kept))
