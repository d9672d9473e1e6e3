"""Section 3 of the disfluency paper: an encoder-decoder that writes the system's next turn."""

from collections.abc import Mapping

import numpy as np
from keras import ops

from keras_models.layers.attention import Memory
from keras_models.layers.copy import CopyMode
from keras_models.layers.gru import GruCell
from keras_models.layers.linear import Tensor
from keras_models.layers.token_decoder import TokenDecoder
from keras_models.layers.trace import Trace
from keras_models.models.network import Network
from keras_models.spec import PAD, RESPONDERS, ModelSpec


class ResponderNetwork(Network):
    """It reads from left to right, so one pass over a dialogue serves all of its replies."""

    def __init__(self, spec: ModelSpec, dropout: float, vectors: np.ndarray | None) -> None:
        super().__init__(spec, dropout, vectors)
        attended = int(spec.architecture == RESPONDERS["attention"])
        self.encoder = GruCell("encoder", spec.size.embedding, spec.size.encoder)
        self.decoder = TokenDecoder("decoder", self.words, spec, attended, CopyMode.NONE, dropout)
        self.built = True

    def encode(self, batch: Mapping[str, Tensor], training: bool = False) -> Memory:
        vectors = self.dropout(self.words(batch["words"]), training=training)
        first = ops.zeros((ops.shape(vectors)[0], self.spec.size.encoder))
        states = self.encoder.run(vectors, first)
        return Memory(self.dropout(states, training=training), batch["words"])

    def views(self, memory: Memory, ends: Tensor) -> tuple[Tensor, Memory, list[Memory]]:
        """What each reply may see, for ends (batch, turns): a summary, a memory, those attended.

        Each has a row for every turn of every dialogue.
        """
        turns = ends.shape[1]
        summary = ops.take_along_axis(memory.states, ops.expand_dims(ends, -1), axis=1)
        past = ops.arange(ops.shape(memory.words)[1]) <= ops.reshape(ends, (-1, 1))
        seen = Memory(
            ops.repeat(memory.states, turns, 0),
            ops.where(past, ops.repeat(memory.words, turns, 0), PAD),
        )
        attended = [
            seen._replace(keys=ops.repeat(attention.cache_keys(memory).keys, turns, 0))
            for attention in self.decoder.attention
        ]
        return ops.reshape(summary, (-1, self.spec.size.encoder)), seen, attended

    def trace(self, batch: Mapping[str, Tensor], training: bool = False) -> Trace:
        """The steps of a dialogue's replies, each with its padding, follow one another."""
        dialogues, turns, steps = ops.shape(batch["replies"])
        summary, seen, attended = self.views(self.encode(batch, training), batch["ends"])
        replies = ops.reshape(batch["replies"], (-1, steps))
        trace, _ = self.decoder.follow(replies, summary, attended, seen, training)
        shape = (dialogues, turns * steps)
        return Trace(*(x if x is None else ops.reshape(x, (*shape, *x.shape[2:])) for x in trace))
