"""What every architecture offers to training and export."""

from collections.abc import Mapping

import keras
import numpy as np
from keras import ops

from keras_models.layers.linear import Embedding, PretrainedEmbedding, Tensor
from keras_models.layers.trace import Trace
from keras_models.spec import ModelSpec

# With pretrained vectors, only so many of the commonest words get an offset of their own.
LEARNED_WORDS = 3000


class Network(keras.Model):
    def __init__(self, spec: ModelSpec, dropout: float, vectors: np.ndarray | None) -> None:
        super().__init__()
        self.spec = spec
        self.dropout = keras.layers.Dropout(dropout)
        self.words = (
            Embedding("words", len(spec.vocabulary), spec.size.embedding, spread=0.3)
            if vectors is None
            else PretrainedEmbedding("words", vectors, spec.size.embedding, LEARNED_WORDS)
        )

    def trace(self, batch: Mapping[str, Tensor], training: bool = False) -> Trace:
        """Takes the actions in a batch from this architecture's codec."""
        raise NotImplementedError

    def call(self, batch: Mapping[str, Tensor], training: bool = False) -> Tensor:
        """The log-probability of each example's rewrite, (batch,)."""
        return ops.sum(self.trace(batch, training).log_probability, -1)

    def tensors(self) -> dict[str, np.ndarray]:
        """The weights as a model file holds them."""
        named = {weight.name: weight for weight in self.weights if "." in weight.name}
        named["words.weight"] = self.words.table()
        return {name: ops.convert_to_numpy(weight) for name, weight in named.items()}

    def assign(self, tensors: Mapping[str, np.ndarray]) -> None:
        for weight in self.weights:
            weight.assign(tensors[weight.name])
