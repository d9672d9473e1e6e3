"""A residual stack of bidirectional GRUs over each token's word, features and cues."""

from collections.abc import Mapping

import keras
from keras import ops

from gecor_infer import _engine
from keras_models.layers.gru import BidirectionalGru
from keras_models.layers.linear import Embedding, Tensor
from keras_models.spec import PAD, ModelSpec


class GruEncoder(keras.layers.Layer):
    def __init__(self, spec: ModelSpec, dropout: float) -> None:
        super().__init__(name="encoder")
        size = spec.size
        rows = _engine.feature_rows(size.affix_buckets)
        self.features = Embedding("features", rows, size.embedding, spread=0.05)
        self.cues = Embedding("cues", size.cues, size.embedding, 0.01) if size.cues else None
        self.stack = [
            BidirectionalGru(f"encoder{i}", spec.memory_size if i else size.embedding, size.encoder)
            for i in range(size.layers)
        ]
        self.dropout = keras.layers.Dropout(dropout)
        self.built = True

    def encode(self, vectors: Tensor, batch: Mapping[str, Tensor], training: bool) -> Tensor:
        states = vectors + ops.sum(self.features(batch["features"]), 2)
        if self.cues:
            states += ops.sum(self.cues(batch["cues"]), 2)
        present = ops.not_equal(batch["words"], PAD)
        for depth, layer in enumerate(self.stack):
            output = layer(self.dropout(states, training=training), present)
            states = states + output if depth else output
        return states
