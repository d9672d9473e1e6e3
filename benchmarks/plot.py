"""The comparison as a picture."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

from benchmarks.comparison import Measurement
from benchmarks.contenders import ENGINE
from gecor_infer.files import atomic_write

_OURS, _PEERS = "#0b6bcb", "#6b7280"


def draw(measurements: Sequence[Measurement], title: str, path: Path) -> None:
    figure = Figure((8.4, 3.2), layout="constrained")
    axes = figure.subplots()
    ordered = sorted(measurements, key=lambda m: -m.median)
    for row, m in enumerate(ordered):
        colour = _OURS if m.runtime == ENGINE else _PEERS
        median, tail = 1e6 * m.median, 1e6 * m.percentile_99
        axes.plot([median, tail], [row, row], color=colour, alpha=0.4, linewidth=3)
        axes.plot(median, row, "o", color=colour)
        axes.annotate(
            f"{median:,.0f}",
            (median, row),
            (-7, 0),
            textcoords="offset points",
            ha="right",
            va="center",
            color=colour,
        )
    axes.set_yticks(range(len(ordered)), [f"{m.model}: {m.runtime}, {m.numbers}" for m in ordered])
    axes.set_xscale("log")
    axes.margins(x=0.12, y=0.08)
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set_xlabel("Microseconds a turn: the median, and a line to the 99th percentile")
    axes.tick_params(axis="y", length=0)
    axes.grid(axis="x", color="#e5e7eb")
    axes.spines[["top", "right", "left"]].set_visible(False)
    figure.suptitle(title)
    with atomic_write(path) as file:
        figure.savefig(file, format=path.suffix[1:], dpi=110)
