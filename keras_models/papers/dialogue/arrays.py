"""One turn of a task-oriented dialogue as the arrays that a dialogue model reads."""

from collections.abc import Collection, Iterator, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from gecor_infer.agent.belief import MARKERS, Belief
from gecor_infer.agent.database import Database
from gecor_infer.agent.model import State
from keras_models.arrays.codecs import ALWAYS_KNOWN, Row, padded_shape
from keras_models.papers.restaurants import Dialogues, LabelledTurn
from keras_models.spec import END, MATCH_COUNTS, SPECIAL_WORDS, UNKNOWN, ModelSpec

_END = SPECIAL_WORDS[END]

_PADDED = ("request", "belief", "context", "rewrite", "reply")
_SHAPES = {
    "multitask": ((26, 8, 104, 20, 27), (40, 10, 176, 36, 44)),
    "tscp": ((40, 8, 0, 0, 24), (72, 10, 0, 0, 44)),
}
"""Two each, since compiling one takes as long as several epochs."""


class Lesson(NamedTuple):
    """A turn, with the words that each decoder is to write."""

    state: State
    utterance: Sequence[str]
    belief: Sequence[str]
    rewrite: Sequence[str]
    reply: Sequence[str]


def lessons(dialogues: Dialogues, history_limit: int) -> Iterator[Lesson]:
    for turns in dialogues.values():
        state = State()
        for utterance, belief, rewrite, reply in turns:
            yield Lesson(state, utterance, belief.words(), rewrite, reply)
            state = state.after(utterance, belief, reply, history_limit)


def dialogue_words(turn: LabelledTurn) -> list[str]:
    words = [*turn.utterance, *turn.belief.words(), *turn.rewrite, *turn.reply]
    return [word for word in words if word not in MARKERS]


class DialogueCodec:
    def __init__(self, spec: ModelSpec, database: Database) -> None:
        self.database = database
        self.ids = {word: index for index, word in enumerate(spec.vocabulary)}
        self.rewrites = spec.architecture == "multitask"
        self.shapes = _SHAPES[spec.architecture]

    def hidden_words(self, lesson: Lesson, rng: Random, word_dropout: float) -> set[str]:
        """Rare words and the user's values, so that the model learns to copy unknown ones."""
        values = set(" ".join(Belief.read(lesson.belief).constraints).split())
        return {
            word
            for word in dict.fromkeys(lesson.state.request(lesson.utterance, self.rewrites))
            if (word in values or self.ids.get(word, 0) >= ALWAYS_KNOWN)
            and rng.random() < word_dropout
        }

    def row(self, lesson: Lesson, hidden: Collection[str] = ()) -> Row:
        """The `hidden` words are read as if they were outside the vocabulary."""

        def number(words: Sequence[str], source: Sequence[str]) -> np.ndarray:
            """An unknown word takes the vocabulary's size plus its first place in the source."""
            return np.array(
                [
                    len(self.ids) + source.index(word)
                    if (word in hidden or word not in self.ids) and word in source
                    else self.ids.get(word, UNKNOWN)
                    for word in (*words, _END)
                ],
                np.int32,
            )

        request = lesson.state.request(lesson.utterance, self.rewrites)
        matches = len(self.database.search(Belief.read(lesson.belief).constraints))
        row = {
            "request": number(request, request),
            "belief": number(lesson.belief, request),
            "belief_as_source": number(lesson.belief, lesson.belief),
            "matches": np.eye(MATCH_COUNTS, dtype=np.float32)[min(matches, MATCH_COUNTS - 1)],
            "reply": number(lesson.reply, lesson.belief),
            "credit": np.ones(len(lesson.reply) + 1, np.float32),
        }
        if self.rewrites:
            context = lesson.state.context(lesson.utterance)
            source = [*lesson.belief, _END, *context]
            row |= {"context": number(context, source), "rewrite": number(lesson.rewrite, source)}
        return row

    def fits(self, row: Row) -> bool:
        return all(a <= b for a, b in zip(_needed(row), self.shapes[-1], strict=True))

    def lengths(self, row: Row) -> dict[str, int]:
        return _lengths(padded_shape(_needed(row), self.shapes))

    def longest(self, row: Row) -> dict[str, int]:
        return _lengths(self.shapes[-1])


def _needed(row: Row) -> list[int]:
    return [len(row.get(name, ())) for name in _PADDED]


def _lengths(shape: Sequence[int]) -> dict[str, int]:
    padded = dict(zip(_PADDED, shape, strict=True))
    alike = {"belief_as_source": padded["belief"], "credit": padded["reply"]}
    return padded | alike | {"matches": MATCH_COUNTS}
