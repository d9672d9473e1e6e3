"""The distribution over the next word, generated or copied: equations 5 and 7 to 11."""

from enum import Enum
from typing import NamedTuple

import keras
from keras import ops

from keras_models.layers.attention import Memory, dot_scores
from keras_models.layers.linear import IMPOSSIBLE, Linear, Tensor
from keras_models.spec import END


class CopyMode(Enum):
    NONE = "seq2seq"
    SHARED = "copy"
    """One softmax over generating and copying."""
    GATED = "gated-copy"
    """A softmax for each, mixed by a gate."""


class NextWord(NamedTuple):
    """Probabilities that together sum to one."""

    generated: Tensor
    """(batch, steps, vocabulary)."""
    copied: Tensor
    """(batch, steps, source tokens)."""

    def of(self, words: Tensor, source: Memory) -> Tensor:
        """The probability of each of words (batch, steps)."""
        words = ops.expand_dims(words, -1)
        vocabulary = ops.arange(self.generated.shape[-1])
        copied = ops.where(ops.equal(words, ops.expand_dims(source.words, 1)), self.copied, 0.0)
        generated = ops.where(ops.equal(words, vocabulary), self.generated, 0.0)
        return ops.sum(generated, -1) + ops.sum(copied, -1)

    def by_word(self, source: Memory) -> Tensor:
        """(batch, steps, vocabulary + source tokens), by word id."""
        table = ops.concatenate([self.generated, ops.zeros_like(self.copied)], -1)
        same = ops.equal(ops.expand_dims(source.words, -1), ops.arange(ops.shape(table)[-1]))
        return table + ops.matmul(self.copied, ops.cast(same, "float32"))


class WordDistribution(keras.layers.Layer):
    def __init__(
        self,
        name: str,
        mode: CopyMode,
        words: int,
        embedding: int,
        contexts: int,
        state: int,
        memory: int,
    ) -> None:
        super().__init__(name=name)
        self.mode = mode
        self.words = words
        self.generate = Linear(f"{name}.generate", words, contexts + state)
        if mode is not CopyMode.NONE:
            self.key = Linear(f"{name}.key", state, memory)
        if mode is CopyMode.GATED:
            self.gate = Linear(f"{name}.gate", 1, embedding + contexts + state)
        self.built = True

    def cache_keys(self, source: Memory) -> Memory:
        if self.mode is CopyMode.NONE:
            return source
        return source._replace(keys=ops.tanh(self.key(source.states)))

    def next_word(
        self, previous: Tensor, contexts: Tensor, state: Tensor, source: Memory
    ) -> NextWord:
        """previous (an embedding), contexts and state are (batch, steps, their size)."""
        scores = self.generate(ops.concatenate([contexts, state], -1))
        # Padding, unknown and start are never written.
        scores = ops.where(ops.arange(self.words) < END, IMPOSSIBLE, scores)
        if self.mode is CopyMode.NONE:
            nothing = ops.zeros_like(state[..., :1] * ops.expand_dims(source.states[..., 0], 1))
            return NextWord(ops.softmax(scores), nothing)
        copy_scores = source.masked(dot_scores(state, source.keys))  # Equation 8.
        if self.mode is CopyMode.SHARED:
            both = ops.softmax(ops.concatenate([scores, copy_scores], -1))
            return NextWord(both[..., : self.words], both[..., self.words :])
        gate = self.gate(ops.concatenate([previous, contexts, state], -1))  # Equation 10.
        return NextWord(  # Equation 11.
            ops.sigmoid(gate) * ops.softmax(scores), ops.sigmoid(-gate) * ops.softmax(copy_scores)
        )
