"""Checks that the engine computes what Keras does."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import keras
import numpy as np

from gecor_infer import GecorError, _engine
from gecor_infer.example import Example
from keras_models.architectures import codec_for
from keras_models.arrays.batches import stack
from keras_models.arrays.codecs import Row
from keras_models.arrays.window import read_window
from keras_models.export.model_file import Tensors, to_bytes
from keras_models.layers.trace import Trace
from keras_models.models import build_network
from keras_models.models.network import Network
from keras_models.spec import ModelSpec

# Float32 rounding adds up over the steps of a long answer; a real fault is far larger.
TOLERANCE = 1e-3


class Parity(NamedTuple):
    """The worst cases, in nats, over the engine's greedy answers."""

    difference: float
    """Between the engine's log-probability of an answer and Keras's."""
    regret: float
    """By which Keras would have preferred another action: 0 if its greedy answer is the same."""
    answers: int


def trace_on_cpu(
    spec: ModelSpec,
    tensors: Tensors,
    rows: Sequence[Row],
    build: Callable[..., Network] = build_network,
) -> Trace:
    """GPUs round their products to fewer bits, which would hide or fake a difference."""
    lengths = {name: max(len(row[name]) for row in rows) for name in rows[0]}
    with keras.device("cpu:0"):
        network = build(spec, 0.0, None)
        network.assign(tensors)
        batch = keras.tree.map_structure(keras.ops.convert_to_tensor, stack(rows, lengths))
        return Trace(*map(keras.ops.convert_to_numpy, network.trace(batch)))


def measure_parity(spec: ModelSpec, tensors: Tensors, examples: Sequence[Example]) -> Parity:
    engine = _engine.Model.from_bytes(to_bytes(spec, tensors))
    codec = codec_for(spec)
    rows, expected = [], []
    for example in examples:
        window = read_window(example.utterance, example.history, spec)
        for actions, log_probability in engine.search(example.utterance, example.history, 1, True):
            assert window is not None
            rows.append(codec.replay(window, actions))
            expected.append(log_probability)
    if not rows:
        return Parity(0.0, 0.0, 0)
    trace = trace_on_cpu(spec, tensors, rows)
    difference = np.abs(trace.log_probability.sum(-1) - expected).max()
    return Parity(float(difference), float(trace.regret.max()), len(rows))


def check_parity(spec: ModelSpec, tensors: Tensors, examples: Sequence[Example]) -> Parity:
    return require_parity(measure_parity(spec, tensors, examples))


def require_parity(parity: Parity) -> Parity:
    if not parity.answers:
        raise GecorError("the model finishes no answer; train it for longer or on more data")
    if not max(parity.difference, parity.regret) <= TOLERANCE:
        raise GecorError(f"the engine and Keras disagree ({parity}); please report this as a bug")
    return parity
