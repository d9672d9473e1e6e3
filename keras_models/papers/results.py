"""What a study leaves in its folder: each run's predictions, and the figures made from them."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean, stdev
from typing import Any, NamedTuple

from gecor_infer import InputError
from gecor_infer.files import atomic_write

PREDICTIONS = "predictions.jsonl"
"""The last file that a run writes: a run that has it is finished."""


class Figure(NamedTuple):
    """In percent."""

    table: str
    row: str
    metric: str
    ours: float
    paper: float | None
    spread: float | None = None
    """The sample standard deviation, where `ours` is a mean over seeds."""


def over_seeds(
    table: str, row: str, scores: Sequence[Mapping[str, Any]], paper: Mapping[str, float | None]
) -> Iterator[Figure]:
    """A figure for each metric in `paper`, from each seed's scores."""
    for metric, published in paper.items():
        values = [seed[metric] or 0.0 for seed in scores]
        spread = round(stdev(values), 2) if len(values) > 1 else None
        yield Figure(table, row, metric, round(fmean(values), 2), published, spread)


def write_results(out: Path, figures: Iterable[Figure]) -> None:
    entries = [figure._asdict() for figure in figures]
    with atomic_write(out / "results.json") as file:
        file.write(json.dumps(entries, indent=1).encode() + b"\n")


def write_predictions(folder: Path, lines: Iterable[Mapping[str, Any]]) -> None:
    with atomic_write(folder / PREDICTIONS) as file:
        file.writelines(json.dumps(line).encode() + b"\n" for line in lines)


def read_predictions(folder: Path) -> list[dict[str, Any]]:
    path = folder / PREDICTIONS
    try:
        return [json.loads(line) for line in path.read_bytes().splitlines()]
    except ValueError:
        raise InputError(f"{path} is damaged; delete it to repeat that run") from None
