"""A dialogue as the arrays that a responder reads. Its words are separated by spaces already."""

from collections.abc import Mapping, Sequence

import numpy as np

from gecor_infer import _engine
from keras_models.arrays.codecs import Row
from keras_models.spec import END, START, UNKNOWN, ModelSpec

Dialogue = Sequence[tuple[str, str]]
"""Each turn of the user, and the reply to it."""


def words_of(turn: str) -> list[str]:
    return [word for word in _engine.fold(turn).split(" ") if word]


def turns_of(dialogue: Dialogue) -> list[str]:
    """What is said up to the last reply, in order."""
    return [turn for exchange in dialogue for turn in exchange][:-1]


class ReplyCodec:
    def __init__(self, spec: ModelSpec) -> None:
        self.steps = spec.decoding.max_steps
        self.ids = {word: i for i, word in enumerate(spec.vocabulary) if i > END}

    def row(self, dialogue: Dialogue, replies: Mapping[int, str] | None = None) -> Row:
        """`ends` holds the position after which each reply is written.

        `replies` are those to write, by the number of their exchange; by default, the dialogue's.
        """
        if replies is None:
            replies = {number: reply for number, (_, reply) in enumerate(dialogue)}
        words, ends = [START], []
        for turn in turns_of(dialogue):
            words += self._number(turn)
            ends.append(len(words) - 1)
        written = np.zeros((len(replies), self.steps), np.int32)
        for target, reply in zip(written, replies.values(), strict=True):
            ids = [*self._number(reply), END]
            target[: len(ids)] = ids
        return {
            "words": np.array(words, np.int32),
            "ends": np.array([ends[2 * number] for number in replies], np.int32),
            "replies": written,
        }

    def _number(self, turn: str) -> list[int]:
        return [self.ids.get(word, UNKNOWN) for word in words_of(turn)]
