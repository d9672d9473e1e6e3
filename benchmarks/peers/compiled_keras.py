"""The Keras model with its greedy search, compiled whole by XLA, ids in and ids out."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.peers import Prepare, Turn

# XLA compiles once for each shape, so ids are padded to a multiple of this.
_BUCKET = 16


def load(path: str, backend: str) -> Prepare:
    os.environ |= {
        "KERAS_BACKEND": backend,
        "CUDA_VISIBLE_DEVICES": "",
        "TF_CPP_MIN_LOG_LEVEL": "3",
    }
    compiled = {"jax": _on_jax, "tensorflow": _on_tensorflow}[backend](_greedy_search(Path(path)))

    def prepare(turn: Turn) -> Callable[[], np.ndarray]:
        inputs = [
            np.pad(np.array([ids], np.int32), ((0, 0), (0, -len(ids) % _BUCKET)))
            for ids in (turn.arrays["utterance"], turn.arrays["context"])
        ]
        return lambda: np.asarray(compiled(*inputs))

    return prepare


def _on_jax(search: Callable[..., Any]) -> Callable[..., Any]:
    import jax

    jax.config.update("jax_cpu_enable_async_dispatch", False)
    return jax.jit(search)


def _on_tensorflow(search: Callable[..., Any]) -> Callable[..., Any]:
    import tensorflow as tf

    tf.get_logger().setLevel("ERROR")
    return tf.function(search, jit_compile=True, autograph=False)


def _greedy_search(path: Path) -> Callable[..., Any]:
    from keras import ops

    from keras_models.export.model_file import read_model
    from keras_models.layers.token_decoder import known
    from keras_models.models.token import TokenNetwork
    from keras_models.spec import END, START

    spec, tensors = read_model(path)
    network = TokenNetwork(spec, 0.0, None)
    network.assign(tensors)
    decoder, vocabulary, limit = network.decoder, len(spec.vocabulary), spec.decoding.max_steps

    def search(utterance: Any, context: Any) -> Any:
        """(1, tokens) twice -> (limit,), padded with zeros."""
        source = network.encode(network.context_encoder, context)
        attended = network.encode(network.utterance_encoder, utterance)
        state, memories = decoder.begin(source.at_end(), [attended])
        source = decoder.distribution.cache_keys(source)

        def step(count: Any, word: Any, state: Any, written: Any) -> tuple[Any, ...]:
            previous = network.words(known(word, vocabulary))
            state, contexts, _ = decoder.step(previous, state, memories)
            generated, copied = decoder.distribution.next_word(
                previous[None], contexts[None], state[None], source
            )
            total = ops.segment_sum(copied[0, 0], context[0], vocabulary + context.shape[1])
            total += ops.pad(generated[0, 0], [(0, context.shape[1])])
            word = ops.cast(ops.argmax(total), "int32")[None]
            return count + 1, word, state, ops.where(ops.arange(limit) == count, word, written)

        first = ops.array(0), ops.array([START]), state, ops.zeros(limit, "int32")
        return ops.while_loop(
            lambda count, word, *_: (count < limit) & (word[0] != END), step, first
        )[3]

    return search
