"""Section 4 of the GECOR paper, and its baseline TSCP (Lei et al. 2018), which does not rewrite."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from keras import ops

from keras_models.layers.attention import Memory
from keras_models.layers.copy import CopyMode
from keras_models.layers.gru import BidirectionalGru
from keras_models.layers.linear import Linear, Tensor
from keras_models.layers.token_decoder import TokenDecoder, known
from keras_models.layers.trace import Trace
from keras_models.models.token import WordNetwork
from keras_models.spec import MATCH_COUNTS, ModelSpec


class Reading(NamedTuple):
    """What a decoder starts from, attends to and copies from."""

    summary: Tensor
    attended: list[Memory]
    source: Memory


class DialogueNetwork(WordNetwork):
    def __init__(self, spec: ModelSpec, dropout: float, vectors: np.ndarray | None) -> None:
        super().__init__(spec, dropout, vectors)
        size = spec.size

        def decoder(name: str, attended: int, given: int = 0) -> TokenDecoder:
            return TokenDecoder(name, self.words, spec, attended, CopyMode.SHARED, dropout, given)

        def handover(name: str) -> Linear:
            return Linear(f"{name}.handover", spec.memory_size, size.decoder + size.embedding)

        self.rewrites = spec.architecture == "multitask"
        self.request_encoder = BidirectionalGru("request_encoder", size.embedding, size.encoder)
        self.belief_decoder, self.belief_handover = decoder("belief", 1), handover("belief")
        if self.rewrites:
            self.context_encoder = BidirectionalGru("context_encoder", size.embedding, size.encoder)
            self.rewrite_decoder, self.rewrite_handover = decoder("rewrite", 1), handover("rewrite")
        self.reply_decoder = decoder("reply", 3 if self.rewrites else 2, MATCH_COUNTS)
        self.built = True

    def hand_over(self, handover: Linear, written: Memory, training: bool = False) -> Memory:
        """A decoder's states, each with the word that it chose, as wide as an encoder's."""
        vectors = self.words(known(written.words, len(self.spec.vocabulary)))
        states = handover(ops.concatenate([written.states, vectors], -1))
        return Memory(self.dropout(states, training=training), written.words)

    def for_belief(self, request: Memory) -> Reading:
        return Reading(request.at_end(), [request], request)

    def for_rewrite(self, request: Memory, belief: Memory, context: Memory) -> Reading:
        """Equation 12: one softmax over generating and copying from either source."""
        source = Memory(
            ops.concatenate([belief.states, context.states], 1),
            ops.concatenate([belief.words, context.words], 1),
        )
        return Reading(belief.at_end() + context.at_end(), [request], source)

    def for_reply(self, request: Memory, belief: Memory, *rewrite: Memory) -> Reading:
        memories = [request, belief, *rewrite]
        return Reading(memories[-1].at_end(), memories, belief)

    def understand(
        self, batch: Mapping[str, Tensor], training: bool = False
    ) -> tuple[list[Trace], Reading]:
        """Follows the batch's belief span and rewrite, as far as the start of the reply."""
        request = self.encode(self.request_encoder, batch["request"], training)
        trace, written = self.belief_decoder.follow(
            batch["belief"], *self.for_belief(request), training
        )
        belief = self.hand_over(self.belief_handover, written, training)
        belief = belief._replace(words=batch["belief_as_source"])
        if not self.rewrites:
            return [trace], self.for_reply(request, belief)
        context = self.encode(self.context_encoder, batch["context"], training)
        rewrite_trace, written = self.rewrite_decoder.follow(
            batch["rewrite"], *self.for_rewrite(request, belief, context), training
        )
        rewrite = self.hand_over(self.rewrite_handover, written, training)
        return [trace, rewrite_trace], self.for_reply(request, belief, rewrite)

    def traces(self, batch: Mapping[str, Tensor], training: bool = False) -> list[Trace]:
        """Of each decoder, in order."""
        traces, reading = self.understand(batch, training)
        reply, _ = self.reply_decoder.follow(batch["reply"], *reading, training, batch["matches"])
        return [*traces, reply]

    def call(self, batch: Mapping[str, Tensor], training: bool = False) -> Tensor:
        """Equation 13, negated. A reply's words count by their credit: 1, or REINFORCE's return."""
        *earlier, reply = (trace.log_probability for trace in self.traces(batch, training))
        return ops.sum(ops.concatenate([*earlier, reply * batch["credit"]], -1), -1)
