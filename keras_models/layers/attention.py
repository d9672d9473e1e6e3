"""Memories, and the ways to attend to them."""

from typing import NamedTuple

import keras
from keras import ops

from keras_models.layers.linear import IMPOSSIBLE, Linear, Tensor
from keras_models.spec import END, PAD


class Memory(NamedTuple):
    """A sequence that a decoder attends to or copies from."""

    states: Tensor
    """(batch, tokens, size)."""
    words: Tensor
    """(batch, tokens); ids from the vocabulary's size upwards stand for words outside it."""
    keys: Tensor = None
    """Cached by the layer that reads this memory."""

    def masked(self, scores: Tensor) -> Tensor:
        """Rules out padding in scores (batch, steps, tokens)."""
        return ops.where(ops.expand_dims(ops.not_equal(self.words, PAD), 1), scores, IMPOSSIBLE)

    def at_end(self) -> Tensor:
        """The state of the end marker, (batch, size)."""
        return ops.einsum(
            "bt,btm->bm", ops.cast(ops.equal(self.words, END), "float32"), self.states
        )


def dot_scores(queries: Tensor, keys: Tensor) -> Tensor:
    """queries (batch, steps, size), keys (batch, tokens, size) -> (batch, steps, tokens)."""
    return ops.matmul(queries, ops.swapaxes(keys, 1, 2))


class AdditiveAttention(keras.layers.Layer):
    """Equations 1 to 3 of the GECOR paper."""

    def __init__(self, name: str, memory_size: int, size: int) -> None:
        super().__init__(name=name)
        self.key = Linear(f"{name}.key", size, memory_size)
        self.query = Linear(f"{name}.query", size, size)
        self.v = self.add_weight((size,), name=f"{name}.v")
        self.built = True

    def cache_keys(self, memory: Memory) -> Memory:
        if memory.keys is not None:
            return memory
        return memory._replace(keys=self.key(memory.states))

    def attend(self, memory: Memory, state: Tensor) -> tuple[Tensor, Tensor]:
        """state (batch, size) -> the context (batch, memory size), its weights (batch, tokens)."""
        scores = ops.sum(ops.tanh(memory.keys + ops.expand_dims(self.query(state), 1)) * self.v, -1)
        weights = ops.softmax(memory.masked(ops.expand_dims(scores, 1)))
        return ops.matmul(weights, memory.states)[:, 0], weights[:, 0]


class DotAttention(keras.layers.Layer):
    """Its keys are the memory's states themselves, so that it costs nothing to prepare."""

    def __init__(self, name: str, memory_size: int, inputs: int) -> None:
        super().__init__(name=f"{name}.attention")
        self.query = Linear(name, memory_size, inputs)
        self.built = True

    def attend(self, memory: Memory, rows: Tensor) -> tuple[Tensor, Tensor]:
        """rows (batch, steps, inputs) -> the rows with their contexts appended, and the weights."""
        weights = ops.softmax(memory.masked(dot_scores(self.query(rows), memory.states)))
        return ops.concatenate([rows, ops.matmul(weights, memory.states)], -1), weights
