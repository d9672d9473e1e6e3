"""What is timed against what, with the files and the inputs that each needs."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import onnx

from benchmarks.peers import Turn, onnx_graph, onnx_span, onnx_token, t5_weights
from gecor_infer import _engine
from gecor_infer.example import Example
from keras_models.architectures import codec_for
from keras_models.arrays.alignment import GENERATE
from keras_models.arrays.window import read_window
from keras_models.export.model_file import Tensors, read_model, to_bytes
from keras_models.spec import ModelSpec

PAPER, BUNDLED, FIRST, T5 = "Paper's", "Bundled", "First release's", "T5-small"
ENGINE, FIRST_ENGINE, ONNX = "GECOR", "GECOR 0.1.0", "ONNX Runtime"


class Contender(NamedTuple):
    model: str
    runtime: str
    numbers: str
    module: str
    """In `benchmarks.peers`."""
    arguments: tuple[Any, ...]


def in_int8(path: Path) -> bytes:
    return to_bytes(*read_model(path), int8=True)


def _in_onnx(
    name: str, path: Path, build: Callable[[ModelSpec, Tensors], onnx.GraphProto], folder: Path
) -> list[Contender]:
    graphs = {numbers: folder / f"{numbers}.onnx" for numbers in ("int8", "float32")}
    onnx_graph.write(build(*read_model(path)), graphs["float32"], graphs["int8"])
    return [Contender(name, ONNX, kind, "onnx_runtime", (str(graphs[kind]),)) for kind in graphs]


def for_paper(path: Path, folder: Path) -> list[Contender]:
    (int8 := folder / "int8.gguf").write_bytes(in_int8(path))
    return [
        Contender(PAPER, ENGINE, "int8", "engine", (str(int8), 1)),
        Contender(PAPER, ENGINE, "float32", "engine", (str(path), 1)),
        *_in_onnx(PAPER, path, onnx_token.build, folder),
        *(
            Contender(PAPER, f"Keras on {name}", "float32", "compiled_keras", (str(path), backend))
            for name, backend in (("JAX", "jax"), ("TensorFlow", "tensorflow"))
        ),
    ]


def for_bundled(path: Path, first_release: Path, folder: Path) -> list[Contender]:
    """`first_release` is the folder of its package, `gecor_infer`."""
    t5_weights.write(folder / "t5")
    return [
        Contender(BUNDLED, ENGINE, "int8", "engine", (str(path),)),
        *_in_onnx(BUNDLED, path, onnx_span.build, folder),
        Contender(FIRST, ENGINE, "int8", "engine", (str(first_release / "default.gguf"),)),
        Contender(FIRST, FIRST_ENGINE, "int8", "first_release", (str(first_release),)),
        Contender(T5, "CTranslate2", "int8", "t5", (str(folder / "t5"),)),
    ]


def read_turns(examples: Sequence[Example], spec: ModelSpec) -> list[Turn]:
    codec, splitter = codec_for(spec), t5_weights.tokenizer()
    turns = []
    for example in examples:
        window = read_window(example.utterance, example.history, spec)
        assert window is not None
        arrays = {name: array.tolist() for name, array in codec.replay(window, []).items()}
        turns.append(
            Turn(
                example.utterance,
                [turn.content for turn in example.history],
                arrays | {"utterance_start": [window.utterance_start]},
                [*splitter.encode(_joined(window.texts), out_type=str), "</s>"],
                len(splitter.encode(example.rewrite)),
            )
        )
    return turns


def _joined(tokens: Sequence[str]) -> str:
    """Without a space before punctuation, which would cost T5 a piece."""
    return "".join(f" {token}" if token[:1].isalnum() else token for token in tokens)


def greedy_actions(model: str | bytes, turns: Sequence[Turn]) -> list[list[int]]:
    """As the ONNX graphs give them. A turn that the engine does not finish has none."""
    engine = _engine.Model.from_bytes(Path(model).read_bytes() if isinstance(model, str) else model)

    def numbers(turn: Turn, first: int, second: int) -> list[int]:
        if "context" in turn.arrays:
            return [first]
        return [len(turn.arrays["words"]) + second] * 2 if first == GENERATE else [first, second]

    return [
        [
            number
            for actions, _ in engine.search(turn.utterance, turn.history, 1, True)
            for action in actions
            for number in numbers(turn, *action)
        ]
        for turn in turns
    ]
