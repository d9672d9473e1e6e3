"""Lets a token decoder choose its own words, where `TokenDecoder.follow` is told them."""

from collections.abc import Sequence

from keras import ops

from keras_models.layers.attention import Memory
from keras_models.layers.linear import Tensor
from keras_models.layers.token_decoder import TokenDecoder, known
from keras_models.spec import END, PAD, START


def write(
    decoder: TokenDecoder,
    summary: Tensor,
    attended: Sequence[Memory],
    source: Memory,
    steps: int,
    given: Tensor = None,
    draws: Tensor = None,
) -> Memory:
    """The decoder's states and words, (batch, steps), with padding after the end marker.

    It is greedy, or samples by `draws`, (batch, steps) numbers that are uniform from 0 to 1.
    """
    state, attended = decoder.begin(summary, attended)
    source = decoder.distribution.cache_keys(source)
    batch, size = ops.shape(state)

    def unfinished(word: Tensor) -> Tensor:
        return ops.logical_and(ops.not_equal(word, END), ops.not_equal(word, PAD))

    def step(at: Tensor, word: Tensor, state: Tensor, states: Tensor, words: Tensor) -> tuple:
        previous = decoder.words(known(word, decoder.vocabulary_size))
        state, contexts, _ = decoder.step(previous, state, attended, given)
        previous, contexts, now = (ops.expand_dims(x, 1) for x in (previous, contexts, state))
        next_word = decoder.distribution.next_word(previous, contexts, now, source)
        chances = next_word.by_word(source)[:, 0]
        if draws is None:
            chosen = ops.argmax(chances, -1)
        else:
            sums = ops.cumsum(chances, -1)
            mark = ops.expand_dims(ops.take(draws, at, axis=1), -1) * sums[:, -1:]
            chosen = ops.argmax(ops.cast(sums > mark, "int32"), -1)
        word = ops.where(unfinished(word), ops.cast(chosen, "int32"), PAD)
        states = ops.slice_update(states, (0, at, 0), ops.expand_dims(state, 1))
        words = ops.slice_update(words, (0, at), ops.expand_dims(word, 1))
        return at + 1, word, state, states, words

    *_, states, words = ops.while_loop(
        lambda at, word, *_: ops.logical_and(at < steps, ops.any(unfinished(word))),
        step,
        (
            ops.zeros((), "int32"),
            ops.full((batch,), START, "int32"),
            state,
            ops.zeros((batch, steps, size)),
            ops.zeros((batch, steps), "int32"),
        ),
    )
    return Memory(states, words)
