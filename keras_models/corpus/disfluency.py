"""Chooses the hesitations, restarts and self-corrections that a fluent turn gets."""

import random
from collections.abc import Container, Sequence
from dataclasses import dataclass, replace

from gecor_infer.example import Example, Slot
from gecor_infer.messages import USER
from keras_models.corpus.speaker import Disfluent, Kind, Speaker, phrases_in

_FALSE_STARTS = phrases_in(
    """can you|could you|can I|could I get|I want to|I need|I need to|I'd like|I was going to|do you
    is there|is it|are there|what is|what's the|what was the|what did|what are|how do I|how many
    how much|how does|who is|who was the|when did|when is the|where is|where can I|why did|which
    which of the|show me|tell me|give me the|let's|I think|I'm looking for|we need a|does the"""
)


@dataclass(frozen=True, slots=True)
class Rates:
    """The share of turns that get each kind. Only a turn with something to correct is corrected."""

    hesitation: float = 0.2
    restart: float = 0.2
    correction: float = 0.2
    editing_term: float = 0.8
    """The share of restarts and corrections that have an editing term."""

    def __post_init__(self) -> None:
        for name in ("hesitation", "restart", "correction", "editing_term"):
            if not 0 <= (rate := getattr(self, name)) <= 1:
                raise ValueError(f"the {name} rate is {rate}; give a share between 0 and 1")


def make_disfluent(
    text: str,
    slots: Sequence[Slot] | None,
    rates: Rates,
    rng: random.Random,
    kinds: Container[Kind] | None = None,
) -> Disfluent:
    """Add `kinds`, or draw them at the rates. With `slots=None`, what to correct is guessed."""
    if not text.strip():
        return Disfluent(text, ())
    speaker = Speaker(text, rates.editing_term, rng)
    if rng.random() < rates.correction if kinds is None else Kind.CORRECTION in kinds:
        speaker.correct(slots, again=rates.correction, clearly=False)
    if rng.random() < rates.restart if kinds is None else Kind.RESTART in kinds:
        speaker.restart()
    if rng.random() < rates.hesitation if kinds is None else Kind.HESITATION in kinds:
        speaker.hesitate()
    return speaker.result()


def add_disfluency(example: Example, rng: random.Random) -> Example:
    """The example with one or more disfluencies of any kind in its turn, and the same rewrite."""
    if not example.utterance.strip():
        return example
    speaker = Speaker(example.utterance, 0.8, rng, commas=0.55)
    slots = example.slots if example.slots and rng.random() < 0.85 else None
    added = rng.random() < 0.35 and speaker.correct(slots, again=0.2, clearly=True)
    if rng.random() < (0.2 if added else 0.8):
        ways = {speaker.restart: 22, speaker.repeat: 36, speaker.cut_off: 15, speaker.revise: 15}
        ways[speaker.start_over] = 16 if added else 5
        if rng.random() < 0.12:
            speaker.abandon(_openings(example, rng))
            added = True
        else:
            added |= rng.choices(list(ways), list(ways.values()))[0]()
        if rng.random() < 0.1:
            added |= speaker.repeat()
    if not added or rng.random() < 0.2:
        speaker.hesitate()
        if rng.random() < 0.2:
            speaker.hesitate()
    return replace(example, utterance=speaker.result().text)


def _openings(example: Example, rng: random.Random) -> Sequence[str]:
    """Sentences to begin and give up: stock ones, or the first words of an earlier request."""
    earlier = [
        turn.content.split()[: rng.randint(2, 5)] for turn in example.history if turn.role == USER
    ]
    openings = [" ".join(words) for words in earlier if words[1:] and "".join(words).isalpha()]
    return openings if openings and rng.random() < 0.4 else _FALSE_STARTS
