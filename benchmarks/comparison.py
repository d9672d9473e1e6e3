"""GECOR and its peers on the same real turns, one at a time, taking turns on one core."""

import multiprocessing
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from benchmarks import worker
from benchmarks.contenders import (
    ENGINE,
    FIRST,
    FIRST_ENGINE,
    T5,
    Contender,
    greedy_actions,
    read_turns,
)
from gecor_infer.example import Example
from keras_models.export.model_file import read_model, to_bytes

_ROUNDS = 3
_BLOCK = 45
# T5 is too slow to be given every turn, so each round gives it one in so many.
_SLOW_STRIDE = 23
# Float32 runtimes may part at a near-tie; a wrong graph would differ on many turns.
_LEAST_AGREEMENT = 0.99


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
    """The share of turns with the greedy actions of the engine in float32. For the first release's
    model, it is the share with that release's text."""


def compare(
    model: Path, contenders: Sequence[Contender], examples: Sequence[Example]
) -> list[Measurement]:
    """The peers are given the window that `model` reads."""
    spec, tensors = read_model(model)
    turns = read_turns(examples, spec)
    sample = turns[:: len(turns) // 8]
    spawn = multiprocessing.get_context("spawn")
    with ExitStack() as stack:
        workers = {c: stack.enter_context(ProcessPoolExecutor(1, spawn)) for c in contenders}
        start_ups = {}
        answers: dict[Contender, list[Any]] = {}
        for c in tqdm(contenders, "Starting and compiling", leave=False, disable=None):
            start_ups[c] = workers[c].submit(worker.start, c.module, c.arguments, sample).result()
            workers[c].submit(worker.take, turns).result()
            if c.model == FIRST:
                answers[c] = workers[c].submit(worker.texts).result()
            elif c.runtime == ENGINE:
                answers[c] = greedy_actions(c.arguments[0], turns)
            elif c.model != T5:
                answers[c] = workers[c].submit(worker.actions).result()
        agreements = _agreements(answers, greedy_actions(to_bytes(spec, tensors), turns))

        seconds: dict[Contender, list[float]] = {c: [] for c in contenders}
        blocks = [(r, first) for r in range(_ROUNDS) for first in range(0, len(turns), _BLOCK)]
        for round_, first in tqdm(blocks, "Timing", leave=False, disable=None):
            block = range(len(turns))[first : first + _BLOCK]
            for c in contenders:
                share = block[round_::_SLOW_STRIDE] if c.model == T5 else block
                seconds[c] += workers[c].submit(worker.time_turns, share).result()
        return [
            Measurement(
                *c[:3],
                *np.percentile(seconds[c], [50, 99]).tolist(),
                *start_ups[c],
                agreements.get(c),
            )
            for c in contenders
        ]


def _agreements(
    answers: dict[Contender, list[Any]], exact: list[list[int]]
) -> dict[Contender, float]:
    """Over the turns that the engine finishes."""
    released = next((answers[c] for c in answers if c.runtime == FIRST_ENGINE), [])
    shares = {}
    for c, given in answers.items():
        expected = released if c.model == FIRST else exact
        shares[c] = float(np.mean([a == e for a, e in zip(given, expected, strict=True) if e]))
        if c.numbers == "float32" and shares[c] < _LEAST_AGREEMENT:
            raise SystemExit(
                f"Error: {c.runtime} gives the engine's answer on only {shares[c]:.0%} of turns"
            )
    return shares
