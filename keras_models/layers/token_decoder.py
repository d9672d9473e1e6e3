"""Writes one word a step, attending to some memories and copying from another."""

from collections.abc import Sequence

import keras
from keras import ops

from keras_models.layers.attention import AdditiveAttention, Memory
from keras_models.layers.copy import CopyMode, WordDistribution
from keras_models.layers.gru import GruCell
from keras_models.layers.linear import Embedding, Linear, Tensor
from keras_models.layers.trace import Trace
from keras_models.spec import END, START, UNKNOWN, ModelSpec


def known(words: Tensor, vocabulary_size: int) -> Tensor:
    return ops.where(words < vocabulary_size, words, UNKNOWN)


class TokenDecoder(keras.layers.Layer):
    def __init__(
        self,
        name: str,
        words: Embedding,
        spec: ModelSpec,
        attended: int,
        copy: CopyMode,
        dropout: float,
        given: int = 0,
    ) -> None:
        """`given` is the size of a vector that is appended to the contexts at every step."""
        super().__init__(name=name)
        embedding, memory, state = spec.size.embedding, spec.memory_size, spec.size.decoder
        contexts = attended * memory + given
        self.words = words
        self.vocabulary_size = len(spec.vocabulary)
        self.bridge = Linear(f"{name}.bridge", state, memory)
        self.attention = [
            AdditiveAttention(f"{name}.attention{i}", memory, state) for i in range(attended)
        ]
        self.gru = GruCell(f"{name}.gru", embedding + contexts, state)
        self.distribution = WordDistribution(
            f"{name}.output", copy, self.vocabulary_size, embedding, contexts, state, memory
        )
        self.dropout = keras.layers.Dropout(dropout)
        self.built = True

    def begin(self, summary: Tensor, attended: Sequence[Memory]) -> tuple[Tensor, list[Memory]]:
        """The first state, from summary (batch, memory size), and the memories with their keys."""
        keyed = [a.cache_keys(m) for a, m in zip(self.attention, attended, strict=True)]
        return ops.tanh(self.bridge(summary)), keyed

    def step(
        self, previous: Tensor, state: Tensor, attended: Sequence[Memory], given: Tensor = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """From the last word's embedding: the next state, the contexts and their weights."""
        read = [a.attend(m, state) for a, m in zip(self.attention, attended, strict=True)]
        read = read or [(state[:, :0], state[:, :0])]
        contexts, weights = (ops.concatenate(part, -1) for part in zip(*read, strict=True))
        if given is not None:
            contexts = ops.concatenate([contexts, given], -1)
        state = self.gru.step(ops.concatenate([previous, contexts], -1), state)  # Equation 6.
        return state, contexts, weights

    def follow(
        self,
        words: Tensor,
        summary: Tensor,
        attended: Sequence[Memory],
        source: Memory,
        training: bool,
        given: Tensor = None,
    ) -> tuple[Trace, Memory]:
        """Writes words (batch, steps). Also returns its own states, for another decoder to read."""
        state, attended = self.begin(summary, attended)
        shifted = ops.pad(words[:, :-1], ((0, 0), (1, 0)), constant_values=START)
        previous = self.dropout(self.words(known(shifted, self.vocabulary_size)), training=training)

        def step(carry: tuple[Tensor, ...], word: Tensor) -> tuple[tuple[Tensor, ...], ...]:
            carry = self.step(word, carry[0], attended, given)
            return carry, carry

        # TensorFlow's scan wants a carry shaped like the output, so a trial step gives the shapes.
        trial = self.step(previous[:, 0], state, attended, given)
        first = (state, *map(ops.zeros_like, trial[1:]))
        _, outputs = ops.scan(step, first, ops.swapaxes(previous, 0, 1))
        states, contexts, attention = (ops.swapaxes(output, 0, 1) for output in outputs)

        next_word = self.distribution.next_word(
            previous,
            self.dropout(contexts, training=training),
            self.dropout(states, training=training),
            self.distribution.cache_keys(source),
        )
        probability = next_word.of(words, source)
        writable = words >= END
        if self.distribution.mode is CopyMode.NONE:
            writable = ops.logical_and(writable, words < self.vocabulary_size)
        log_probability = ops.where(writable, ops.log(probability + 1e-30), 0.0)
        regret = None
        if not training:
            best = ops.log(ops.max(next_word.by_word(source), -1))
            regret = ops.where(writable, best - log_probability, 0.0)
        return Trace(log_probability, regret, attention, next_word.copied), Memory(states, words)
