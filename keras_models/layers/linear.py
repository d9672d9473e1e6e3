"""Linear maps and look-up tables."""

from typing import Any, TypeAlias

import keras
import numpy as np
from keras import ops

Tensor: TypeAlias = Any

IMPOSSIBLE = -1e9
"""A score that a softmax turns into zero."""


class Linear(keras.layers.Layer):
    def __init__(self, name: str, outputs: int, inputs: int, start: str = "glorot_uniform") -> None:
        super().__init__(name=name)
        self.weight = self.add_weight((outputs, inputs), start, name=f"{name}.weight")
        self.bias = self.add_weight((outputs,), "zeros", name=f"{name}.bias")
        self.built = True

    def call(self, x: Tensor) -> Tensor:
        """(..., inputs) -> (..., outputs)."""
        return ops.matmul(x, ops.transpose(self.weight)) + self.bias


class Embedding(keras.layers.Layer):
    def __init__(self, name: str, rows: int, size: int, spread: float = 0.1) -> None:
        super().__init__(name=name)
        start = keras.initializers.RandomNormal(stddev=spread)
        self.weight = self.add_weight((rows, size), start, name=f"{name}.weight")
        self.built = True

    def table(self) -> Tensor:
        return ops.convert_to_tensor(self.weight)

    def call(self, ids: Tensor) -> Tensor:
        """(...) -> (..., size)."""
        return ops.take(self.table(), ops.cast(ids, "int32"), axis=0)


class PretrainedEmbedding(Embedding):
    """Fixed word vectors through a learned projection, and a learned offset for frequent words.

    Words that training never sees thus keep their place among those that it does.
    """

    def __init__(self, name: str, vectors: np.ndarray, size: int, learned_rows: int) -> None:
        super().__init__(name, min(learned_rows, len(vectors)), size, spread=0.02)
        self.vectors = self.add_weight(vectors.shape, "zeros", trainable=False, name="vectors")
        self.vectors.assign(vectors * (0.25 / (vectors.std() or 1)))
        self.projection = self.add_weight((vectors.shape[1], size), name="projection")

    def table(self) -> Tensor:
        rare = self.vectors.shape[0] - self.weight.shape[0]
        return ops.matmul(self.vectors, self.projection) + ops.pad(self.weight, ((0, rare), (0, 0)))

    def call(self, ids: Tensor) -> Tensor:
        """Projects only the rows that it needs: the whole table costs as much as the encoder."""
        ids, learned = ops.cast(ids, "int32"), self.weight.shape[0]
        offsets = ops.take(self.weight, ops.minimum(ids, learned - 1), axis=0)
        projected = ops.matmul(ops.take(self.vectors, ids, axis=0), self.projection)
        return projected + ops.where(ops.expand_dims(ids < learned, -1), offsets, 0.0)
