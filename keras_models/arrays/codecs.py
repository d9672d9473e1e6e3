"""One example as the arrays that an architecture reads."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from random import Random

import numpy as np

from gecor_infer import _engine
from gecor_infer.example import Example
from keras_models.arrays.alignment import GENERATE, Action, align
from keras_models.arrays.window import Window, read_window, split_words
from keras_models.spec import END, UNKNOWN, ModelSpec

Row = dict[str, np.ndarray]

# Words this frequent carry the grammar, and are never hidden. The vocabulary is in that order.
ALWAYS_KNOWN = 150


class Codec(ABC):
    def __init__(self, spec: ModelSpec) -> None:
        self.spec = spec
        self.ids = {word: index for index, word in enumerate(spec.vocabulary)}

    def encode(self, example: Example, rng: Random, word_dropout: float = 0.0) -> Row | None:
        """None if the model cannot read the utterance or write the rewrite.

        Dropout hides every occurrence of a word, as if it were outside the vocabulary.
        """
        window = read_window(example.utterance, example.history, self.spec)
        if window is None:
            return None
        ids = {word: self.ids.get(word, UNKNOWN) for word in window.words}
        for word, index in ids.items():
            if index >= ALWAYS_KNOWN and rng.random() < word_dropout:
                ids[word] = UNKNOWN
        ids = self.number(window, ids)
        actions = self.actions(window, ids, example.rewrite)
        if actions is None or len(actions) > self.spec.decoding.max_steps:
            return None
        return self.row(window, ids, actions)

    def replay(self, window: Window, actions: Sequence[Action]) -> Row:
        """The arrays for actions that the engine took."""
        ids = {word: self.ids.get(word, UNKNOWN) for word in window.words}
        return self.row(window, self.number(window, ids), actions)

    def number(self, window: Window, ids: dict[str, int]) -> dict[str, int]:
        """The id of each word of the window."""
        return ids | {"": END}

    @abstractmethod
    def actions(self, window: Window, ids: dict[str, int], rewrite: str) -> list[Action] | None: ...

    @abstractmethod
    def row(self, window: Window, ids: dict[str, int], actions: Sequence[Action]) -> Row: ...

    @abstractmethod
    def lengths(self, row: Row) -> dict[str, int]:
        """How long to pad each array. Few lengths mean few compilations."""

    @abstractmethod
    def spell(self, window: Window, action: Action) -> str:
        """The words of an action; the end marker's are empty."""


def padded_length(length: int, choices: Sequence[int]) -> int:
    return next(choice for choice in (*choices, 512) if choice >= length)


def padded_shape(lengths: Sequence[int], shapes: Sequence[tuple[int, ...]]) -> tuple[int, ...]:
    """The first shape with room for all the lengths."""
    return next(s for s in shapes if all(a <= b for a, b in zip(lengths, s, strict=True)))


def needs(window: Window, actions: Sequence[Action]) -> np.ndarray:
    """(tokens, 2): whether the rewrite adds a token's word, and that token's share of the word.

    Only the history's content words that the utterance lacks have a share.
    """
    stems = [word.removesuffix("s") if len(word) > 3 else word for word in window.words]
    own = set(stems[window.utterance_start :])
    added = {stem for start, end in actions if start != GENERATE for stem in stems[start : end + 1]}
    scored = [i for i in np.flatnonzero(window.cues[:, 0]).tolist() if stems[i] not in own]
    mentions = Counter(stems[i] for i in scored)
    result = np.zeros((len(stems), 2), np.float32)
    result[scored, 0] = [stems[i] in added for i in scored]
    result[scored, 1] = [1 / mentions[stems[i]] for i in scored]
    return result


class SpanCodec(Codec):
    def __init__(self, spec: ModelSpec) -> None:
        super().__init__(spec)
        self.function_words = {_engine.fold(w): i for i, w in enumerate(spec.function_words)}

    def actions(self, window: Window, ids: dict[str, int], rewrite: str) -> list[Action] | None:
        return align(window, rewrite, self.function_words)

    def row(self, window: Window, ids: dict[str, int], actions: Sequence[Action]) -> Row:
        """`steps` holds each action and the cursor before it, and 1 to tell it from padding."""
        steps = []
        cursor = window.utterance_start
        for start, end in actions:
            steps.append((start, end, cursor, 1))
            if start >= window.utterance_start:
                cursor = end + 1
        return {
            "words": np.array([ids[word] for word in window.words], np.int32),
            "features": window.features,
            "cues": window.cues,
            "needs": needs(window, actions),
            "continues": np.frombuffer(window.continues, np.uint8),
            "steps": np.array(steps, np.int32),
        }

    def lengths(self, row: Row) -> dict[str, int]:
        tokens = padded_length(len(row["words"]), (20, 36, 64, 96, 136, 184, 232, 352))
        return dict.fromkeys(row, tokens) | {"steps": self.spec.decoding.max_steps}

    def spell(self, window: Window, action: Action) -> str:
        start, end = action
        if start == GENERATE:
            return self.spec.function_words[end]
        return " ".join(window.texts[start : end + 1]).strip()


class TokenCodec(Codec):
    def number(self, window: Window, ids: dict[str, int]) -> dict[str, int]:
        """A word outside the vocabulary takes the vocabulary's size plus its first position."""
        return {
            word: len(self.ids) + window.words.index(word) if index == UNKNOWN else index
            for word, index in super().number(window, ids).items()
        }

    def actions(self, window: Window, ids: dict[str, int], rewrite: str) -> list[Action] | None:
        """A word that can be neither generated nor copied is UNKNOWN, which costs no loss."""
        words = [*split_words(rewrite), ""]
        return [(ids.get(word) or self.ids.get(word, UNKNOWN), 0) for word in words]

    def row(self, window: Window, ids: dict[str, int], actions: Sequence[Action]) -> Row:
        context = np.array([ids[word] for word in window.words], np.int32)
        return {
            "context": context,
            "utterance": context[window.utterance_start :],
            "rewrite": np.array([word for word, _ in actions], np.int32),
        }

    def lengths(self, row: Row) -> dict[str, int]:
        context, turn = padded_shape(
            (len(row["context"]), max(len(row["utterance"]), len(row["rewrite"]))),
            ((48, 20), (104, 20), (176, 40), (288, 176), (512, 512)),
        )
        return {"context": context, "utterance": turn, "rewrite": turn}

    def spell(self, window: Window, action: Action) -> str:
        word, size = action[0], len(self.ids)
        if word == END:
            return ""
        return self.spec.vocabulary[word] if word < size else window.texts[word - size]
