"""Building ONNX graphs from a model's tensors."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from keras_models.export.model_file import Tensors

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


def write(graph: onnx.GraphProto, float32: Path, int8: Path) -> None:
    """ONNX Runtime has no GRU in int8, so only the other products are quantised."""
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    onnx.save(model, float32)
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
