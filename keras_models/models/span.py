"""An encoder over the whole window, the span decoder, and a head that finds search terms."""

from collections.abc import Mapping

import numpy as np
from keras import ops

from keras_models.encoders import ENCODERS
from keras_models.layers.attention import Memory
from keras_models.layers.linear import Linear, Tensor
from keras_models.layers.span_decoder import SpanDecoder
from keras_models.layers.trace import Trace
from keras_models.models.network import Network
from keras_models.spec import ModelSpec

_TERMS_WEIGHT = 0.3
"""Of the head's loss, beside the decoder's."""

_TERM_PRIOR = -4.0
"""In log-odds: about one word in fifty is needed."""


class SpanNetwork(Network):
    def __init__(self, spec: ModelSpec, dropout: float, vectors: np.ndarray | None) -> None:
        super().__init__(spec, dropout, vectors)
        memory = spec.memory_size
        self.encoder = ENCODERS[spec.encoder](spec, dropout)
        self.decoder = SpanDecoder(
            "decoder", memory, spec.size.decoder, len(spec.function_words), dropout
        )
        self.terms = Linear("terms", memory + 1, memory, "zeros") if spec.size.terms else None
        if self.terms:
            self.terms.bias.assign(np.append(np.zeros(memory), _TERM_PRIOR))
        self.built = True

    def encode(self, batch: Mapping[str, Tensor], training: bool = False) -> Memory:
        states = self.encoder.encode(self.words(batch["words"]), batch, training)
        return Memory(self.dropout(states, training=training), batch["words"])

    def trace(self, batch: Mapping[str, Tensor], training: bool = False) -> Trace:
        memory = self.encode(batch, training)
        return self.decoder.follow(batch["steps"], memory, batch["continues"], training)

    def term_scores(self, memory: Memory) -> Tensor:
        """The log-odds that the turn needs each token, (batch, tokens)."""
        assert self.terms
        query = self.terms(memory.at_end())
        return ops.einsum("btm,bm->bt", memory.states, query[:, :-1]) + query[:, -1:]

    def call(self, batch: Mapping[str, Tensor], training: bool = False) -> Tensor:
        """In training, the log-probability of the words that a rewrite adds counts too."""
        memory = self.encode(batch, training)
        trace = self.decoder.follow(batch["steps"], memory, batch["continues"], training)
        total = ops.sum(trace.log_probability, -1)
        if not (self.terms and training):
            return total
        needed, share = ops.unstack(batch["needs"], axis=-1)
        right = ops.log_sigmoid(self.term_scores(memory) * (2 * needed - 1))
        return total + _TERMS_WEIGHT * ops.sum(share * right, -1)
