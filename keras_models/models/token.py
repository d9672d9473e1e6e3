"""Section 3 of the GECOR paper: an utterance encoder, a context encoder and a token decoder."""

from collections.abc import Mapping

import numpy as np
from keras import ops

from keras_models.layers.attention import Memory
from keras_models.layers.copy import CopyMode
from keras_models.layers.gru import BidirectionalGru
from keras_models.layers.linear import Tensor
from keras_models.layers.token_decoder import TokenDecoder, known
from keras_models.layers.trace import Trace
from keras_models.models.network import Network
from keras_models.spec import PAD, ModelSpec


class WordNetwork(Network):
    """Its encoders read words alone."""

    def encode(self, encoder: BidirectionalGru, words: Tensor, training: bool = False) -> Memory:
        vectors = self.words(known(words, len(self.spec.vocabulary)))
        states = encoder(self.dropout(vectors, training=training), ops.not_equal(words, PAD))
        return Memory(self.dropout(states, training=training), words)


class TokenNetwork(WordNetwork):
    def __init__(self, spec: ModelSpec, dropout: float, vectors: np.ndarray | None) -> None:
        super().__init__(spec, dropout, vectors)
        size = spec.size
        self.utterance_encoder = BidirectionalGru("utterance_encoder", size.embedding, size.encoder)
        self.context_encoder = BidirectionalGru("context_encoder", size.embedding, size.encoder)
        copy = CopyMode(spec.architecture)
        self.decoder = TokenDecoder("decoder", self.words, spec, 1, copy, dropout)
        self.built = True

    def trace(self, batch: Mapping[str, Tensor], training: bool = False) -> Trace:
        utterance = self.encode(self.utterance_encoder, batch["utterance"], training)
        context = self.encode(self.context_encoder, batch["context"], training)
        trace, _ = self.decoder.follow(
            batch["rewrite"], context.at_end(), [utterance], context, training
        )
        return trace
