"""The fluent turns of dialog bAbI task 1, with the slots that a speaker might correct."""

from random import Random

from gecor_infer.example import Example, Slot
from keras_models.corpus.renaming import invent_word
from keras_models.datasets import babi

_OPEN_SLOTS = 2
"""An API call gives cuisine, city, party size and price; the first two may be any word."""


def examples(rng: Random) -> list[Example]:
    """Turns come without history, after which "in paris" would not be complete."""
    dialogues = babi.dialogues("babi", "trn")
    calls = [dialogue[-1][1].split()[1:] for dialogue in dialogues]
    kinds = [sorted(set(column)) for column in zip(*calls, strict=True)]
    kind_of = {value: index for index, kind in enumerate(kinds) for value in kind}

    result = []
    for number, dialogue in enumerate(dialogues):
        for said in (said for said, _ in dialogue if said != babi.SILENCE):
            turn, slots = said.split(), []
            for position, word in enumerate(turn):
                if word not in kind_of:
                    continue
                slot = Slot(word, rng.choice([v for v in kinds[kind_of[word]] if v != word]))
                if kind_of[word] < _OPEN_SLOTS and rng.random() < 0.4:
                    slot = Slot(invent_word(rng), invent_word(rng))
                turn[position] = slot.value
                slots.append(slot)
            text = " ".join(turn)
            result.append(Example((), text, text, f"babi/trn/{number}", tuple(slots)))
    return result
