"""Corrections that a recogniser punctuates as sentences: "Come at two. No, wait. Come at four.\""""

from random import Random

from keras_models.corpus.casing import lower_opening, upper_opening
from keras_models.corpus.slips import PREPOSITIONS, guessed_slips

_ALONE = (
    "Scratch that.|Scratch that.|Strike that.|No.|No wait.|No, wait.|Wait, no.|Sorry.|Oh no, sorry."
    "|Actually, no.|Correction.|Forget that.|My mistake.|Hang on."
).split("|")
_LEADING = (
    "I mean,|I mean,|I mean|Sorry, I mean|Sorry,|No, sorry,|Wait,|No,|Or rather,|Scratch that,"
    "|I meant|Oops,"
).split("|")
_LONGEST = 14
"""In words."""


def reconsidered(sentence: str, rng: Random) -> str | None:
    """The sentence with a slip in it, and then its correction. None if nothing can slip."""
    words = sentence.split()
    slips = guessed_slips(words, rng) if len(words) <= _LONGEST and sentence[-1] in ".?" else []
    if not slips or '"' in sentence or "`" in sentence:
        return None
    start, end, rival = rng.choice(slips)
    wrong = " ".join([*words[:start], rival, *words[end:]]).rstrip(".?") + sentence[-1]
    phrase = next((i for i in range(start, 0, -1) if words[i] in PREPOSITIONS), start)
    again = " ".join(words[phrase:]) if end == len(words) and rng.random() < 0.5 else sentence
    if rng.random() < 0.45:
        return f"{upper_opening(wrong)} {rng.choice(_ALONE)} {upper_opening(again)}"
    return f"{upper_opening(wrong)} {rng.choice(_LEADING)} {lower_opening(again)}"
