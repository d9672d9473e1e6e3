"""bAbI task 1 as it is, as bAbI+, and made disfluent by the generator."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

from gecor_infer.example import Slot
from keras_models.corpus.disfluency import Rates, make_disfluent
from keras_models.corpus.speaker import Disfluent, Label, Word
from keras_models.datasets import babi
from keras_models.papers.disfluency.arrays import Dialogue

SLOTS = {
    slot: tuple(values.split())
    for slot, values in {
        "cuisine": "british cantonese french indian italian japanese korean spanish thai "
        "vietnamese",
        "location": "bangkok beijing bombay hanoi london madrid paris rome seoul tokyo",
        "party_size": "two four six eight",
        "price_range": "cheap moderate expensive",
    }.items()
}
"""In the order of an API call. bAbI+ draws its slips from all of these."""
SLOT_OF = {value: slot for slot, values in SLOTS.items() for value in values}

EDITING_TERMS = {"fullET": 1.0, "realET": 0.2, "noET": 0.0}
"""The generated corpora, and their shares of restarts and corrections with an editing term."""

PUBLIC = {"babi": "babi", "babi+": "babi_plus"}
"""The public corpora, and their folders."""

# The templates of bAbI+.
_RESTART = re.compile(r"\b(?:uhm|sorry) yeah\b")
_HESITATION = re.compile(r"\bwell\b|\buhm\b(?! yeah| sorry)")


def is_api_call(reply: str) -> bool:
    return reply.startswith("api_call")


def dialogues(corpus: str, part: str) -> Sequence[Dialogue]:
    """`part` is "trn", "dev" or "tst"."""
    if corpus in PUBLIC:
        return babi.dialogues(PUBLIC[corpus], part)
    return [[(said.text, reply) for said, reply in dialogue] for dialogue in labelled(corpus, part)]


def labelled(corpus: str, part: str) -> list[list[tuple[Disfluent, str]]]:
    """A generated corpus, which is the same for every run."""
    rates = replace(measured_rates(), editing_term=EDITING_TERMS[corpus])
    rng = Random(f"{corpus}/{part}")

    def spoken(turn: str) -> Disfluent:
        if turn == babi.SILENCE:
            return Disfluent(turn, (Word(turn, Label.FLUENT, None, ""),))
        slots = [
            Slot(value, rng.choice([v for v in SLOTS[SLOT_OF[value]] if v != value]))
            for value in values_in(turn)
        ]
        return make_disfluent(turn, slots, rates, rng)

    return [[(spoken(turn), reply) for turn, reply in d] for d in dialogues("babi", part)]


def measured_rates() -> Rates:
    """In the spoken turns of bAbI+'s training set. Corrections are among those with a value."""
    turns = [t for dialogue in dialogues("babi+", "trn") for t, _ in dialogue if t != babi.SILENCE]
    return Rates(
        hesitation=_share(map(_HESITATION.search, turns)),
        restart=_share(map(_RESTART.search, turns)),
        correction=_share(map(is_corrected, filter(values_in, turns))),
        editing_term=1.0,
    )


def values_in(turn: str) -> list[str]:
    return [word for word in turn.split() if word in SLOT_OF]


def is_corrected(turn: str) -> bool:
    """Whether it names two values for one slot."""
    values = set(values_in(turn))
    return len(values) > len({SLOT_OF[value] for value in values})


def _share(found: Iterable[object]) -> float:
    marks = list(map(bool, found))
    return sum(marks) / len(marks)
