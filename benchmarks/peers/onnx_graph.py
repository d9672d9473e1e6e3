"""The paper's model as one ONNX graph, from word ids to word ids, with greedy decoding inside."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from keras_models.export.model_file import Tensors
from keras_models.spec import END, START, UNKNOWN, ModelSpec

FLOAT, INT, BOOL = TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL

Type = tuple[int, Sequence[int | None]]
"""Of the elements, and a shape."""


class Graph:
    """Nodes under construction. An input is the name of a value, or a constant."""

    def __init__(self, name: str, tensors: Tensors) -> None:
        self.name = name
        self.tensors = tensors
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[TensorProto] = []

    def value(self, given: Any) -> str:
        if isinstance(given, str):
            return given
        name = f"{self.name}.constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(np.asarray(given), name))
        return name

    def several(self, count: int, kind: str, *inputs: Any, **attributes: Any) -> list[str]:
        outputs = [f"{self.name}.{kind}{len(self.nodes)}.{i}" for i in range(count)]
        self.nodes.append(helper.make_node(kind, map(self.value, inputs), outputs, **attributes))
        return outputs

    def __call__(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        return self.several(1, kind, *inputs, **attributes)[0]

    def linear(self, name: str, x: str) -> str:
        product = self("MatMul", x, self.tensors[f"{name}.weight"].T)
        return self("Add", product, self.tensors[f"{name}.bias"])

    def gru(self, name: str, recurrent: Sequence[str], x: str, *state: str) -> list[str]:
        """Every state and the last. ONNX has Keras's order of gates."""
        directions = len(recurrent)
        weight, bias = (
            np.stack([self.tensors[f"{name}.{part}.{kind}"] for part in recurrent])
            for kind in ("weight", "bias")
        )
        return self.several(
            2,
            "GRU",
            x,
            self.tensors[f"{name}.input.weight"].reshape(*bias.shape, -1),
            weight,
            np.concatenate([self.tensors[f"{name}.input.bias"].reshape(bias.shape), bias], 1),
            "",
            *state,
            hidden_size=weight.shape[-1],
            direction="bidirectional" if directions == 2 else "forward",
            linear_before_reset=1,
        )

    def finish(self, inputs: dict[str, Type], outputs: dict[str, Type]) -> onnx.GraphProto:
        ends = (
            [helper.make_tensor_value_info(name, *kind) for name, kind in values.items()]
            for values in (inputs, outputs)
        )
        return helper.make_graph(self.nodes, self.name, *ends, self.constants)


def build(spec: ModelSpec, tensors: Tensors) -> onnx.ModelProto:
    """Its inputs, `utterance` and `context`, are vectors of ids."""
    g = Graph("model", tensors)
    size, vocabulary = spec.size, len(spec.vocabulary)
    room = spec.window.utterance + spec.window.history + 1
    # Rows for the words outside the vocabulary save a comparison at each look-up.
    words = tensors["words.weight"]
    table = g.value(np.concatenate([words, np.tile(words[UNKNOWN], (room, 1))])[:, None])

    def encode(name: str) -> str:
        states, _ = g.gru(f"{name}_encoder", ("forward", "backward"), g("Gather", table, name))
        return g("Reshape", states, [-1, 2 * size.encoder])

    utterance, context = encode("utterance"), encode("context")
    keys = g.linear("decoder.attention0.key", utterance)
    copy_keys = g("Transpose", g("Tanh", g.linear("decoder.output.key", context)))
    first_state = g("Tanh", g.linear("decoder.bridge", g("Gather", context, [[-1]])))
    places = g("Reshape", "context", [1, 1, -1])
    # The scores of copies follow the vocabulary's, and are then added to their words.
    tokens = g("Shape", "context")
    kept = g("Pad", np.ones(vocabulary, np.float32), g("Concat", [0], tokens, axis=0))

    bias = "decoder.output.generate.bias"  # Padding, unknown and start are never written.
    s = Graph("step", {**tensors, bias: np.where(np.arange(vocabulary) < END, -1e9, tensors[bias])})
    hidden = s("Tanh", s("Add", keys, s.linear("decoder.attention0.query", "state")))
    hidden = s("Transpose", hidden, perm=[0, 2, 1])
    scores = s("MatMul", tensors["decoder.attention0.v"][None], hidden)
    read = s("MatMul", s("Softmax", scores), utterance)
    x = s("Concat", s("Gather", table, "word"), read, axis=2)
    _, state = s.gru("decoder.gru", ("recurrent",), x, "state")
    generated = s.linear("decoder.output.generate", s("Concat", read, state, axis=2))
    both = s("Softmax", s("Concat", generated, s("MatMul", state, copy_keys), axis=2))
    copied = s("Slice", both, [vocabulary], [vocabulary + room], [2])
    total = s("ScatterElements", s("Mul", both, kept), places, copied, axis=2, reduction="add")
    word = s("Reshape", s("ArgMax", total, axis=2), [1])
    going = s("Not", s("Equal", word, [END]))
    flag, one_word, one_state = (BOOL, [1]), (INT, [1]), (FLOAT, [1, 1, size.decoder])
    step = s.finish(
        {"number": (INT, []), "going": flag, "word": one_word, "state": one_state},
        {going: flag, word: one_word, state: one_state, s("Identity", word): one_word},
    )
    written = g.several(3, "Loop", spec.decoding.max_steps, [True], [START], first_state, body=step)
    graph = g.finish(
        dict.fromkeys(["utterance", "context"], (INT, [None])), {written[2]: (INT, [None, 1])}
    )
    return helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)


def write(spec: ModelSpec, tensors: Tensors, float32: Path, int8: Path) -> None:
    onnx.save(build(spec, tensors), float32)
    logging.disable(logging.WARNING)  # It advises a step that this graph has no use for.
    # With their full range, the weights overflow ONNX Runtime's products on AVX2.
    quantize_dynamic(
        float32,
        int8,
        ["MatMul"],
        per_channel=True,
        reduce_range=True,
        extra_options={"EnableSubgraph": True},
    )
