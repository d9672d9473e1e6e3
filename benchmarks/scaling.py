"""How GECOR's time and memory grow with the beam, threads, history and input, and its start-up."""

import json
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from benchmarks.turns import Pair
from benchmarks.worker import time_call
from gecor_infer import Resolver

_TIMED = "from time import perf_counter as now; began = now(); {}; print(now() - began)"
_FIRST_ANSWER = "import gecor_infer; gecor_infer.load().resolve({!r}, {!r})"
_COMMAND = """
import atexit, sys
from benchmarks.worker import peak_megabytes
from gecor_cli.main import main
atexit.register(lambda: print(peak_megabytes(), file=sys.stderr))
main()
"""


class FileRun(NamedTuple):
    seconds: float
    megabytes: float


def interleaved(rounds: int, *lists: Sequence[Callable[[], Any]]) -> list[float]:
    """The median seconds of a call in each list."""
    seconds = [[[time_call(call) for call in calls] for calls in lists] for _ in range(rounds)]
    return np.median(seconds, axis=(0, 2)).tolist()


def beam_ratio(resolver: Resolver, turns: Sequence[Pair]) -> float:
    """Beam 5 over greedy."""
    wide, greedy = interleaved(
        3, *([partial(resolver.resolve, *turn, beam=beam) for turn in turns] for beam in (5, 1))
    )
    return wide / greedy


def tail_ratio(resolver: Resolver, turn: Pair) -> float:
    """The 99th percentile over the median."""
    seconds = [time_call(partial(resolver.resolve, *turn)) for _ in range(5000)]
    return float(np.percentile(seconds, 99) / np.median(seconds))


def thread_gains(resolver: Resolver, turns: Sequence[Pair]) -> tuple[float, float]:
    """Turns a second on two threads over one, and in two processes that each take half."""
    half = 4 * list(turns)
    forking = multiprocessing.get_context("fork")
    start, finish = forking.Barrier(2), forking.Barrier(2)

    def take_half() -> None:
        start.wait()
        resolver.resolve_batch(half)
        finish.wait()

    def keep_taking() -> None:
        while True:
            take_half()

    other = forking.Process(target=keep_taking, daemon=True)
    other.start()
    threaded = ([partial(resolver.resolve_batch, 2 * half, threads=n)] for n in (1, 2))
    one, two, apart = interleaved(5, *threaded, [take_half])
    other.kill()
    return one / two, one / apart


def history_ratio(resolver: Resolver, turns: Sequence[Pair]) -> float:
    """5,000 turns of history over 50, with the same opening and the same latest turns."""
    talk = [text for _, history in turns for text in history[-2:]]
    short = talk[:50]
    long = [*short[:2], *(talk * 5000)[:4950], *short[2:]]
    slow, quick = interleaved(
        3,
        *(
            [partial(resolver.resolve, utterance, history) for utterance, _ in turns]
            for history in (long, short)
        ),
    )
    return slow / quick


def start_up(turn: Pair) -> tuple[float, float]:
    """The median seconds to a first answer, and to import NumPy, in new processes."""
    programs = [_TIMED.format(code) for code in (_FIRST_ANSWER.format(*turn), "import numpy")]
    seconds = [
        [float(subprocess.check_output([sys.executable, "-c", p])) for p in programs]
        for _ in range(15)
    ]
    ours, numpy = np.median(seconds, axis=0).tolist()
    return ours, numpy


def run_file(
    turns: Sequence[Pair], copies: int, folder: Path, threads: int = 1, processes: int = 1
) -> FileRun:
    """`gecor resolve --input`, start-up included. Each process has its share of the copies."""
    path = folder / "turns.jsonl"
    lines = (json.dumps({"history": history, "utterance": text}) + "\n" for text, history in turns)
    path.write_text("".join(lines) * (copies // processes))
    command = [sys.executable, "-c", _COMMAND, "resolve", "--json", f"--input={path}"]
    run = partial(subprocess.run, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    began = time.perf_counter()
    with ThreadPoolExecutor(processes) as pool:
        done = list(pool.map(run, [[*command, f"--threads={threads}"]] * processes))
    return FileRun(time.perf_counter() - began, float(done[0].stderr))
