"""ONNX Runtime on a graph from `onnx_token` or `onnx_span`, ids in and ids out."""

from collections.abc import Callable

import numpy as np
import onnxruntime

from benchmarks.peers import Prepare, Turn


def load(path: str) -> Prepare:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, ["CPUExecutionProvider"])

    def prepare(turn: Turn) -> Callable[[], np.ndarray]:
        inputs = {given.name: np.array(turn.arrays[given.name]) for given in session.get_inputs()}
        return lambda: session.run(None, inputs)[0]

    return prepare
