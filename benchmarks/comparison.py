"""GECOR and its peers on the same real turns, one at a time, taking turns on one core."""

import multiprocessing
import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from benchmarks import worker
from benchmarks.peers import Turn, onnx_graph, t5_weights
from gecor_infer import _engine
from gecor_infer.example import Example
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.architectures import codec_for
from keras_models.arrays.window import read_window
from keras_models.export.model_file import read_model, to_bytes
from keras_models.spec import ModelSpec

PAPER, BUNDLED, T5 = "Paper's", "Bundled", "T5-small"
ENGINE, ONNX = "GECOR", "ONNX Runtime"

_ROUNDS = 5
_BLOCK = 77
# T5 is too slow to be given every turn in every round, so the rounds share the turns out.
_SLOW_STRIDE = _ROUNDS
# Float32 runtimes may part at a near-tie; a wrong graph would differ on most turns.
_LEAST_AGREEMENT = 0.98


class Contender(NamedTuple):
    model: str
    runtime: str
    numbers: str
    module: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class Measurement:
    model: str
    runtime: str
    numbers: str
    median: float
    """In seconds, as are the next two."""
    percentile_99: float
    start_up: float
    megabytes: float
    agreement: float | None
    """For the paper's model, the share of turns with the words of the float32 engine."""


def paper_in_int8(paper: Path) -> bytes:
    return to_bytes(*read_model(paper), int8=True)


def write_contenders(paper: Path, folder: Path) -> list[Contender]:
    int8, graph, int8_graph, t5 = (
        folder / n for n in ("int8.gguf", "float32.onnx", "int8.onnx", "t5")
    )
    int8.write_bytes(paper_in_int8(paper))
    onnx_graph.write(*read_model(paper), graph, int8_graph)
    t5_weights.write(t5)
    return [
        Contender(PAPER, ENGINE, "int8", "engine", (str(int8), 1)),
        Contender(PAPER, ENGINE, "float32", "engine", (str(paper), 1)),
        Contender(PAPER, ONNX, "int8", "onnx_runtime", (str(int8_graph),)),
        Contender(PAPER, ONNX, "float32", "onnx_runtime", (str(graph),)),
        Contender(PAPER, "Keras on JAX", "float32", "compiled_keras", (str(paper), "jax")),
        Contender(
            PAPER, "Keras on TensorFlow", "float32", "compiled_keras", (str(paper), "tensorflow")
        ),
        Contender(BUNDLED, ENGINE, "int8", "engine", (BUNDLED_MODEL,)),
        Contender(T5, "CTranslate2", "int8", "t5", (str(t5),)),
    ]


def read_turns(examples: Sequence[Example], spec: ModelSpec) -> list[Turn]:
    codec, splitter = codec_for(spec), t5_weights.tokenizer()
    turns = []
    for example in examples:
        window = read_window(example.utterance, example.history, spec)
        assert window is not None
        row = codec.replay(window, [])
        turns.append(
            Turn(
                example.utterance,
                [turn.content for turn in example.history],
                row["utterance"].tolist(),
                row["context"].tolist(),
                [*splitter.encode(_joined(window.texts), out_type=str), "</s>"],
                len(splitter.encode(example.rewrite)),
            )
        )
    return turns


def _joined(tokens: Sequence[str]) -> str:
    """Without a space before punctuation, which would cost T5 a piece."""
    return "".join(f" {token}" if token[:1].isalnum() else token for token in tokens)


def greedy_ids(path: str, turns: Sequence[Turn]) -> list[list[int]]:
    model = _engine.Model.from_file(os.fsencode(path))
    searches = (model.search(turn.utterance, turn.history, 1, True) for turn in turns)
    return [[word for actions, _ in found for word, _ in actions] for found in searches]


def compare(paper: Path, examples: Sequence[Example], folder: Path) -> list[Measurement]:
    contenders = write_contenders(paper, folder)
    turns = read_turns(examples, read_model(paper)[0])
    expected = greedy_ids(str(paper), turns)
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        workers = {c: stack.enter_context(ProcessPoolExecutor(1, spawn)) for c in contenders}
        start_ups, agreements = {}, {}
        for c in tqdm(contenders, "Starting and compiling", leave=False):
            start_ups[c] = workers[c].submit(worker.start, c.module, c.arguments, turns).result()
            if c.model == PAPER:
                ours = c.runtime == ENGINE
                answers = (
                    greedy_ids(c.arguments[0], turns)
                    if ours
                    else workers[c].submit(worker.answers).result()
                )
                agreements[c] = _agreement(c, answers, expected)

        seconds: dict[Contender, list[float]] = {c: [] for c in contenders}
        blocks = [(r, first) for r in range(_ROUNDS) for first in range(0, len(turns), _BLOCK)]
        for round_, first in tqdm(blocks, "Timing", leave=False):
            block = range(len(turns))[first : first + _BLOCK]
            for c in contenders:
                share = block[round_::_SLOW_STRIDE] if c.model == T5 else block
                seconds[c] += workers[c].submit(worker.time_turns, share).result()
        return [
            Measurement(
                *c[:3],
                *np.percentile(seconds[c], [50, 99]).tolist(),
                start_ups[c],
                workers[c].submit(worker.added_megabytes).result(),
                agreements.get(c),
            )
            for c in contenders
        ]


def _agreement(contender: Contender, answers: list[list[int]], expected: list[list[int]]) -> float:
    """Over the turns that the engine finishes."""
    share = float(np.mean([a == e for a, e in zip(answers, expected, strict=True) if e]))
    if contender.numbers == "float32" and share < _LEAST_AGREEMENT:
        raise SystemExit(
            f"Error: {contender.runtime} gives the engine's words on only {share:.0%} of turns"
        )
    return share
