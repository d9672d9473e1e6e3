"""Copies a span or generates a function word at each step, and never copies a token twice."""

import keras
from keras import ops

from keras_models.layers.attention import DotAttention, Memory, dot_scores
from keras_models.layers.gru import GruCell
from keras_models.layers.linear import IMPOSSIBLE, Embedding, Linear, Tensor
from keras_models.layers.trace import Trace

# Where a span starts: in the history, behind the cursor, at it, or ahead of it.
_PLACES = 4


def _ones(condition: Tensor) -> Tensor:
    return ops.cast(condition, "float32")


class SpanDecoder(keras.layers.Layer):
    def __init__(
        self, name: str, memory: int, state: int, function_words: int, dropout: float
    ) -> None:
        super().__init__(name=name)
        self.size = memory
        self.function_words = function_words
        self.bridge = Linear(f"{name}.bridge", state, memory)
        # The last row stands before the first action.
        self.words = Embedding(f"{name}.words", function_words + 1, memory)
        self.gru = GruCell(f"{name}.gru", 3 * memory, state)
        self.first_hop = DotAttention(f"{name}.first_hop", memory, state)
        self.second_hop = DotAttention(f"{name}.second_hop", memory, state + memory)
        self.summary = Linear(f"{name}.output", memory, state + 2 * memory)
        self.choice = Linear(f"{name}.choice", memory + _PLACES + function_words, memory)
        self.end_hidden = Linear(f"{name}.end_hidden", memory, 2 * memory)
        self.end_query = Linear(f"{name}.end_query", memory + 1, memory)
        self.dropout = keras.layers.Dropout(dropout)
        self.built = True

    def follow(self, steps: Tensor, memory: Memory, continues: Tensor, training: bool) -> Trace:
        """steps (batch, steps, 4) as `SpanCodec` makes them; continues (batch, tokens).

        Below, a mask or a score over positions is (batch, steps, tokens).
        """
        start, end, cursor, taken = ops.split(steps, 4, axis=-1)
        position = ops.arange(ops.shape(memory.words)[1])
        copies = start >= 0
        at_start = _ones(ops.equal(position, start))
        at_end = _ones(ops.equal(position, end)) * _ones(copies)
        inside = _ones(position >= start) * _ones(position <= end) * _ones(copies)
        copied = ops.cumsum(inside, 1) - inside
        start_states = ops.matmul(at_start, memory.states)

        word = ops.where(copies, self.function_words, end)[..., 0]
        ends = ops.concatenate([start_states, ops.matmul(at_end, memory.states)], -1)
        actions = ops.where(copies, ends, ops.tile(self.words(word), (1, 1, 2)))
        opening = ops.tile(self.words(word[:, :1] * 0 + self.function_words), (1, 1, 2))
        under_cursor = ops.matmul(_ones(ops.equal(position, cursor)), memory.states)
        inputs = ops.concatenate([ops.concatenate([opening, actions[:, :-1]], 1), under_cursor], -1)
        rows = self.gru.run(inputs, ops.tanh(self.bridge(memory.at_end())))
        rows, _ = self.first_hop.attend(memory, rows)
        rows, attention = self.second_hop.attend(memory, rows)
        output = ops.tanh(self.summary(self.dropout(rows, training=training)))

        starts = self._log_starts(output, memory, cursor, copied)
        generated = _ones(ops.equal(ops.arange(self.function_words), ops.expand_dims(word, -1)))
        chosen_start = ops.sum(starts * ops.concatenate([at_start, generated], -1), -1)
        log_ends = self._log_ends(output, start_states, memory, start, copied, continues)
        chosen_end = ops.sum(log_ends * at_end, -1)

        best_end = ops.where(copies[..., 0], ops.max(log_ends, -1), 0.0)
        regret = ops.maximum(ops.max(starts, -1) - chosen_start, best_end - chosen_end)
        copying = ops.exp(starts[..., : ops.shape(memory.words)[1]])
        taken = taken[..., 0] > 0
        return Trace(
            ops.where(taken, chosen_start + chosen_end, 0.0),
            ops.where(taken, regret, 0.0),
            attention,
            # Tokens of the span that was taken share the chance of its start.
            ops.maximum(copying, inside * ops.exp(ops.expand_dims(chosen_start, -1))),
        )

    def _log_starts(self, output: Tensor, memory: Memory, cursor: Tensor, copied: Tensor) -> Tensor:
        """One distribution over the starts of spans and, after them, the function words."""
        choice = self.choice(output)
        position = ops.arange(ops.shape(memory.words)[1])
        history, behind, at, ahead = ops.split(choice[..., self.size : self.size + _PLACES], 4, -1)
        bias = ops.where(position < cursor, behind, ops.where(position > cursor, ahead, at))
        bias = ops.where(position < cursor[:, :1], history, bias)
        scores = memory.masked(dot_scores(choice[..., : self.size], memory.states) + bias)
        scores = ops.where(copied > 0, IMPOSSIBLE, scores)
        return ops.log_softmax(ops.concatenate([scores, choice[..., self.size + _PLACES :]], -1))

    def _log_ends(
        self,
        output: Tensor,
        start_states: Tensor,
        memory: Memory,
        start: Tensor,
        copied: Tensor,
        continues: Tensor,
    ) -> Tensor:
        """Each token in turn has a chance of ending the span, and the last possible one must."""
        query = self.end_query(
            ops.tanh(self.end_hidden(ops.concatenate([output, start_states], -1)))
        )
        scores = dot_scores(query[..., :-1], memory.states) + query[..., -1:]
        next_copied = ops.pad(copied[..., 1:], ((0, 0), (0, 0), (0, 1)))
        may_go_on = ops.expand_dims(_ones(continues), 1) * _ones(ops.equal(next_copied, 0))
        reached = _ones(ops.arange(ops.shape(memory.words)[1]) >= start)

        going_on = ops.log_sigmoid(-scores) * reached * may_go_on
        log_ends = ops.cumsum(going_on, -1) - going_on + ops.log_sigmoid(scores) * may_go_on
        walls = reached * (1 - may_go_on)
        possible = ops.logical_and(reached > 0, ops.equal(ops.cumsum(walls, -1), walls))
        return ops.where(possible, log_ends, IMPOSSIBLE)
