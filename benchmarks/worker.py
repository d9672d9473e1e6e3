"""Times one runtime in a process of its own, so that its start-up and its memory are its alone."""

import re
import time
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.peers import Turn

_calls: list[Callable[[], Any]] = []
_megabytes_at_start = 0.0


def peak_megabytes() -> float:
    """Of this process. `getrusage` would count its parent's too."""
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) * 1024 / 1e6


def added_megabytes() -> float:
    return peak_megabytes() - _megabytes_at_start


def start(module: str, arguments: Sequence[Any], turns: Sequence[Turn]) -> float:
    """The seconds that importing, loading and the first answer take."""
    global _megabytes_at_start
    _megabytes_at_start, began = peak_megabytes(), time.perf_counter()
    prepare = import_module(f"benchmarks.peers.{module}").load(*arguments)
    prepare(turns[0])()
    seconds = time.perf_counter() - began
    _calls.extend(map(prepare, turns))
    return seconds


def actions() -> list[list[int]]:
    """Each turn's, without padding. This also compiles every shape before it is timed."""
    from numpy import trim_zeros  # Any sooner, it would count in GECOR's memory.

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
