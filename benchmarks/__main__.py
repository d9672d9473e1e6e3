"""Measures the PARTS of docs/speed.md, on Linux. Run it on a machine that is otherwise idle."""

import os
import re
import subprocess
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import gecor_infer
from benchmarks import contenders, plot, scaling, turns
from benchmarks.comparison import Measurement, compare
from benchmarks.contenders import BUNDLED, ENGINE, FIRST, FIRST_ENGINE, ONNX, T5
from gecor_infer import _engine
from gecor_infer.example import Example
from gecor_infer.resolver import BUNDLED_MODEL

Row = tuple[str, ...]


@dataclass(frozen=True)
class Setting:
    model: Path
    runs: Path
    scratch: Path
    cores: set[int]

    def paper(self) -> Path:
        """The paper's model in float32."""
        path = self.runs / "paper" / "copy.gguf"
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            training = "train", "--data=camrest", "--arch=copy", "--float32", f"--out={path}"
            run_python("-c", "from gecor_cli.main import main; main()", *training)
        return path

    def first_release(self) -> Path:
        package = self.runs / "first-release" / "gecor_infer"
        if not package.exists():
            sys.exit(f"Error: {package} is missing; `make bench` installs it")
        return package


def print_table(header: Row, rows: Iterable[Row], text_columns: int) -> None:
    rule = ("---" if i < text_columns else "---:" for i in range(len(header)))
    print(f"\n| {' | '.join(header)} |\n| {' | '.join(rule)} |")
    for row in rows:
        print("|", " | ".join(row), "|", flush=True)


def hardware() -> str:
    names = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    described = _engine.Model.from_file(os.fsencode(BUNDLED_MODEL)).describe()
    return f"{names[0] if names else os.uname().machine} ({described['instruction_set']})"


def run_python(*arguments: str) -> None:
    sys.stdout.flush()
    if status := subprocess.run([sys.executable, *arguments]).returncode:
        sys.exit(status)


def print_peers(measurements: Sequence[Measurement]) -> None:
    def row(m: Measurement) -> Row:
        figures = 1e6 * m.median, 1e6 * m.percentile_99, 1e3 * m.start_up, m.megabytes
        agreement = "" if m.agreement is None else f"{m.agreement:.1%}"
        return m.model, f"{m.runtime}, {m.numbers}", *(f"{f:,.0f}" for f in figures), agreement

    times = "Median (µs)", "99th percentile (µs)", "Start-up (ms)"
    header = "Model", "Runs in", *times, "Memory (MB)", "Same answer"
    print_table(header, map(row, measurements), 2)


def time_bundled(setting: Setting, examples: Sequence[Example]) -> list[Measurement]:
    field = contenders.for_bundled(setting.model, setting.first_release(), setting.scratch)
    measurements = compare(setting.model, field, examples)
    print_peers(measurements)

    def best(model: str, runtime: str) -> float:
        return min(m.median for m in measurements if (m.model, m.runtime) == (model, runtime))

    ours, first = best(BUNDLED, ENGINE), best(FIRST, ENGINE)
    print(
        f"\nThe bundled model is {best(BUNDLED, ONNX) / ours:.1f} times as fast as in {ONNX}, and "
        f"{best(T5, 'CTranslate2') / ours:.0f} times as fast as {T5}.\n"
        f"It takes {ours / first:.2f} times as long as the first release's model, which runs "
        f"{best(FIRST, FIRST_ENGINE) / first:.2f} times as fast as it did."
    )
    return measurements


def long_part(setting: Setting) -> None:
    measurements = time_bundled(setting, turns.mtrag())
    title = f"A turn of a long conversation, on one core of {hardware()}"
    plot.draw(measurements, title, setting.runs / "speed.png")


def short_part(setting: Setting) -> None:
    time_bundled(setting, turns.camrest())


def paper_part(setting: Setting) -> None:
    examples, paper = turns.camrest(), setting.paper()
    measurements = compare(paper, contenders.for_paper(paper, setting.scratch), examples)
    print_peers(measurements)
    fastest = min(m.median for m in measurements if m.runtime != ENGINE)
    int8, float32 = (fastest / m.median for m in measurements if m.runtime == ENGINE)
    print(
        f"\nGECOR is {int8:.1f} times as fast as the fastest peer in int8, and {float32:.1f} times "
        "in float32."
    )


def scaling_rows(setting: Setting) -> Iterator[Row]:
    pairs, bundled = turns.pairs(turns.camrest()), gecor_infer.load()
    typical = sorted(pairs, key=lambda turn: len(str(turn)))[len(pairs) // 2]
    paper = gecor_infer.load(contenders.in_int8(setting.paper()))
    for name, ratio in (
        ("Beam 5 against greedy, the bundled model", scaling.beam_ratio(bundled, pairs)),
        ("Beam 5 against greedy, the paper's model", scaling.beam_ratio(paper, pairs)),
        ("99th percentile against median, on one turn", scaling.tail_ratio(bundled, typical)),
        ("5,000 turns of history against 50", scaling.history_ratio(bundled, pairs)),
    ):
        yield name, f"{ratio:.2f} times the time"
    ours, numpy = scaling.start_up(typical)
    yield (
        "Import, load and first answer, against `import numpy`",
        f"{1e3 * ours:.0f} against {1e3 * numpy:.0f} ms",
    )

    os.sched_setaffinity(0, setting.cores)
    small, large, threaded, apart = (
        scaling.run_file(pairs, copies, setting.scratch, threads, processes)
        for copies, threads, processes in ((6, 1, 1), (60, 1, 1), (60, 2, 1), (60, 1, 2))
    )
    yield (
        f"A file of {60 * len(pairs):,} turns against {6 * len(pairs):,}",
        f"{large.seconds / small.seconds:.1f} times the time; "
        f"{large.megabytes:.0f} against {small.megabytes:.0f} MB",
    )
    for name, threads, processes in (
        ("resolve_batch", *scaling.thread_gains(bundled, pairs)),
        ("gecor resolve --input", large.seconds / threaded.seconds, large.seconds / apart.seconds),
    ):
        yield (
            f"Two threads against one, in `{name}`",
            f"{threads:.2f} times as fast, or {threads / processes:.0%} of the "
            f"{processes:.2f} of two processes",
        )


def scaling_part(setting: Setting) -> None:
    print_table(("Measure", "Measured"), scaling_rows(setting), 2)


def agents_part(_: Setting) -> None:
    for module in "agent", "responder":
        print()
        run_python("-m", f"benchmarks.{module}")


PARTS = {
    "long": long_part,
    "short": short_part,
    "paper": paper_part,
    "scaling": scaling_part,
    "agents": agents_part,
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option(
    "--model",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    default=BUNDLED_MODEL,
    help="A span model to time in place of the bundled one, in the parts long and short.",
)
@click.option(
    "--runs",
    type=click.Path(file_okay=False, path_type=Path),
    default="runs",
    show_default=True,
    help="Holds first-release/ and paper/copy.gguf, which is trained if missing. Gets speed.png.",
)
def main(parts: Sequence[str], model: Path, runs: Path) -> None:
    runs.mkdir(parents=True, exist_ok=True)
    cores = os.sched_getaffinity(0)
    for part in parts or PARTS:
        print(f"\n## {part}, on {hardware()}")
        os.sched_setaffinity(0, {max(cores)})  # Every process started from here inherits this.
        with TemporaryDirectory() as folder:
            PARTS[part](Setting(model, runs.resolve(), Path(folder), cores))


if __name__ == "__main__":
    try:
        main()
    except (gecor_infer.GecorError, OSError) as error:
        sys.exit(f"Error: {error}")
