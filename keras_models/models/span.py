"""A stack of bidirectional GRUs over the whole window, and the span decoder."""

from collections.abc import Mapping

import numpy as np
from keras import ops

from gecor_infer import _engine
from keras_models.layers.attention import Memory
from keras_models.layers.gru import BidirectionalGru
from keras_models.layers.linear import Embedding, Tensor
from keras_models.layers.span_decoder import SpanDecoder
from keras_models.layers.trace import Trace
from keras_models.models.network import Network
from keras_models.spec import PAD, ModelSpec


class SpanNetwork(Network):
    def __init__(self, spec: ModelSpec, dropout: float, vectors: np.ndarray | None) -> None:
        super().__init__(spec, dropout, vectors)
        size = spec.size
        memory = 2 * size.encoder
        rows = _engine.feature_rows(size.affix_buckets)
        self.features = Embedding("features", rows, size.embedding, spread=0.05)
        self.encoders = [
            BidirectionalGru(f"encoder{i}", memory if i else size.embedding, size.encoder)
            for i in range(size.layers)
        ]
        self.decoder = SpanDecoder(
            "decoder", memory, size.decoder, len(spec.function_words), dropout
        )
        self.built = True

    def encode(self, batch: Mapping[str, Tensor], training: bool = False) -> Memory:
        words = batch["words"]
        states = self.words(words) + ops.sum(self.features(batch["features"]), 2)
        for depth, encoder in enumerate(self.encoders):
            output = encoder(self.dropout(states, training=training), ops.not_equal(words, PAD))
            states = states + output if depth else output
        return Memory(self.dropout(states, training=training), words)

    def trace(self, batch: Mapping[str, Tensor], training: bool = False) -> Trace:
        memory = self.encode(batch, training)
        return self.decoder.follow(batch["steps"], memory, batch["continues"], training)
