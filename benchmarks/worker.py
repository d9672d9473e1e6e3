"""Times one runtime in a process of its own, so that its start-up and its memory are its alone."""

import re
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.peers import Prepare, Turn

_calls: list[Callable[[], Any]] = []
_prepare: Prepare


def peak_megabytes() -> float:
    """Of this process. `getrusage` would count its parent's too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def start(module: str, arguments: Sequence[Any], sample: Sequence[Turn]) -> tuple[float, float]:
    """The seconds up to the first answer, and the megabytes added by the last.

    It gets only a few turns, since unpickling all would raise the peak and hide the runtime's own.
    """
    global _prepare
    megabytes, began = peak_megabytes(), time.perf_counter()
    _prepare = import_module(f"benchmarks.peers.{module}").load(*arguments)
    _prepare(sample[0])()
    seconds = time.perf_counter() - began
    for turn in sample[1:]:
        _prepare(turn)()
    return seconds, peak_megabytes() - megabytes


def take(turns: Sequence[Turn]) -> None:
    _calls.extend(map(_prepare, turns))


def actions() -> list[list[int]]:
    """Each turn's, without padding. This also compiles every shape before it is timed."""
    from numpy import trim_zeros  # Any sooner, it would be missing from a peer's start-up.

    return [trim_zeros(call().ravel(), "b").tolist() for call in _calls]


def texts() -> list[str]:
    return [call().text for call in _calls]


def time_turns(indices: Sequence[int]) -> list[float]:
    _calls[indices[0] - 1]()  # Another runtime has just had the caches.
    return [time_call(_calls[index]) for index in indices]


def time_call(call: Callable[[], Any]) -> float:
    began = time.perf_counter()
    call()
    return time.perf_counter() - began
