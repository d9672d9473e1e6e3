"""Measures everything in docs/speed.md, on Linux. Run it on a machine that is otherwise idle."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import gecor_infer
from benchmarks import plot, scaling
from benchmarks.comparison import (
    BUNDLED,
    ENGINE,
    ONNX,
    PAPER,
    T5,
    Measurement,
    compare,
    paper_in_int8,
)
from gecor_infer import _engine
from gecor_infer.files import check_writable
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.datasets import load_known

Row = tuple[str, ...]


def print_table(header: Row, rows: Iterator[Row]) -> None:
    print()
    for row in header, ("---",) * len(header):
        print("|", " | ".join(row), "|")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def hardware() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    instruction_set = _engine.Model.from_file(os.fsencode(BUNDLED_MODEL)).describe()[
        "instruction_set"
    ]
    return f"{names[0] if names else os.uname().machine} ({instruction_set})"


def peer_rows(measurements: Sequence[Measurement]) -> Iterator[Row]:
    for m in measurements:
        times = 1e6 * m.median, 1e6 * m.percentile_99, 1e3 * m.start_up, m.megabytes
        agreement = "" if m.agreement is None else f"{m.agreement:.1%}"
        yield m.model, f"{m.runtime}, {m.numbers}", *(f"{t:,.0f}" for t in times), agreement


def ratio_rows(measurements: Sequence[Measurement]) -> Iterator[Row]:
    ours = {(m.model, m.numbers): m for m in measurements if m.runtime == ENGINE}
    peers = [m for m in measurements if m.runtime != ENGINE]
    fastest = min(m.median for m in peers if m.model == PAPER)
    onnx = min(m.median for m in peers if m.runtime == ONNX)
    t5 = min(m.median for m in peers if m.model == T5)
    bundled = ours[BUNDLED, "int8"]
    for name, ratio, target in (
        (
            "The paper's model in int8, against its fastest peer",
            fastest / ours[PAPER, "int8"].median,
            "4 (6 with VNNI)",
        ),
        (
            "The paper's model in float32, against its fastest peer",
            fastest / ours[PAPER, "float32"].median,
            "2",
        ),
        ("The bundled model, against the paper's in ONNX Runtime", onnx / bundled.median, "2"),
        ("The bundled model, against T5-small", t5 / bundled.median, "100"),
    ):
        yield name, f"{ratio:.1f} times as fast", target
    size = Path(BUNDLED_MODEL).stat().st_size / 1e6
    yield (
        "The bundled model, on disk and in memory",
        f"{size:.1f} and {bundled.megabytes:.1f} MB",
        "at most 6 and 20",
    )


def scaling_rows(
    paper: Path, turns: Sequence[scaling.Pair], cores: set[int], folder: Path
) -> Iterator[Row]:
    bundled = gecor_infer.load()
    typical = sorted(turns, key=lambda turn: len(str(turn)))[len(turns) // 2]
    for name, resolver in ("bundled", bundled), ("paper's", gecor_infer.load(paper_in_int8(paper))):
        ratio = scaling.beam_ratio(resolver, turns)
        yield (
            f"Beam 5 against greedy, the {name} model",
            f"{ratio:.2f} times the time",
            "at most 2.5",
        )
    ratio = scaling.tail_ratio(bundled, typical)
    yield (
        "99th percentile against median, on one turn repeated",
        f"{ratio:.2f} times the time",
        "at most 2",
    )
    ratio = scaling.history_ratio(bundled, turns)
    yield "5,000 turns of history against 50", f"{ratio:.2f} times the time", "at most 1.2"
    ours, numpy = scaling.start_up(typical)
    yield (
        "Import, load and first answer, against `import numpy`",
        f"{1e3 * ours:.0f} against {1e3 * numpy:.0f} ms",
        "no longer",
    )

    os.sched_setaffinity(0, cores)
    small, large, threaded = (
        scaling.run_file(turns, *run, folder) for run in ((10, 1), (100, 1), (100, 2))
    )
    yield (
        f"A file of {100 * len(turns):,} turns against {10 * len(turns):,}",
        f"{large.seconds / small.seconds:.1f} times the time; "
        f"{large.megabytes:.0f} against {small.megabytes:.0f} MB",
        "10; the same",
    )
    for name, ratio in (
        ("`resolve_batch`", scaling.thread_ratio(bundled, turns)),
        ("`gecor resolve --input`", large.seconds / threaded.seconds),
    ):
        yield f"Two threads against one, in {name}", f"{ratio:.2f} times as fast", "1.8"


def run_python(*arguments: str) -> None:
    sys.stdout.flush()
    if status := subprocess.run([sys.executable, *arguments]).returncode:
        sys.exit(status)


@click.command(help=__doc__)
@click.option(
    "--paper",
    type=click.Path(path_type=Path),
    default="runs/paper/copy.gguf",
    show_default=True,
    help="The paper's model in float32. It is trained if it is missing.",
)
@click.option(
    "--plot",
    "picture",
    type=click.Path(path_type=Path),
    default="runs/speed.png",
    show_default=True,
)
def main(paper: Path, picture: Path) -> None:
    for path in paper, picture:
        path.parent.mkdir(parents=True, exist_ok=True)
    check_writable(picture)
    examples = load_known("camrest", "test")
    if not paper.exists():
        training = "train", "--data=camrest", "--arch=copy", "--float32", f"--out={paper}"
        run_python("-c", "from gecor_cli.main import main; main()", *training)

    print(f"{len(examples)} test turns of CamRest, on {hardware()}")
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # Every process started from here inherits this.
    with TemporaryDirectory() as folder:
        measurements = compare(paper, examples, Path(folder))
        header = (
            "Model",
            "Runs in",
            "Median (µs)",
            "99th percentile (µs)",
            "Start-up (ms)",
            "Memory (MB)",
            "Same words",
        )
        print_table(header, peer_rows(measurements))
        plot.draw(measurements, hardware(), picture)
        turns = [(e.utterance, [turn.content for turn in e.history]) for e in examples]
        rows = chain(ratio_rows(measurements), scaling_rows(paper, turns, cores, Path(folder)))
        print_table(("Measure", "Measured", "Target"), rows)
    for module in "agent", "responder":
        print(f"\nThe {module}\n")
        run_python("-m", f"benchmarks.{module}")


if __name__ == "__main__":
    try:
        main()
    except (gecor_infer.GecorError, OSError) as error:
        sys.exit(f"Error: {error}")
