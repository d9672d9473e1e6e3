"""Holding out whole conversations."""

from collections import Counter
from collections.abc import Sequence
from random import Random

from gecor_infer.example import Example
from keras_models.datasets import KNOWN_SETS, load_known
from keras_models.datasets.errors import DataError

_SHARE = 0.2
_ENOUGH = 1000


def training_split(
    data: str, examples: Sequence[Example], seed: int
) -> tuple[Sequence[Example], Sequence[Example]]:
    """A known set brings its own validation turns."""
    if data in KNOWN_SETS:
        return examples, load_known(data, "validation")[:_ENOUGH]
    return hold_out(examples, seed)


def hold_out(examples: Sequence[Example], seed: int) -> tuple[list[Example], list[Example]]:
    """The turns to train on, and the rest: a fifth, or 1,000 if that is fewer."""
    sizes = Counter(example.conversation for example in examples)
    if len(sizes) < 2:
        raise DataError("training needs two conversations or more, so that one can be held out")
    names = list(sizes)
    Random(seed).shuffle(names)
    wanted = min(_ENOUGH, _SHARE * len(examples))
    held = set()
    # A conversation that would take most of the data with it comes last, and the last stays.
    for name in sorted(names, key=lambda name: sizes[name] > len(examples) / 2)[:-1]:
        if wanted > 0:
            held.add(name)
            wanted -= sizes[name]
    return (
        [example for example in examples if example.conversation not in held],
        [example for example in examples if example.conversation in held],
    )
