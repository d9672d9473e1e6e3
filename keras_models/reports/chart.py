"""The report's reliability diagram, as SVG that the page's style sheet colours."""

import io
from collections.abc import Sequence

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from keras_models.metrics.evaluation import ConfidenceBand

# Text stays text, and the same scores give the same file.
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "gecor", "axes.axisbelow": True}


def confidence_chart(bands: Sequence[ConfidenceBand]) -> str:
    """A point for each band, larger where it holds more turns."""
    *_, turns, confidence, accuracy = zip(*bands, strict=True)
    areas = [30 + 270 * count / max(turns) for count in turns]
    svg = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(3.9, 3.7), layout="constrained")
        axes = figure.subplots()
        axes.plot([0, 1], [0, 1], linestyle="--", linewidth=1, gid="diagonal", zorder=1)
        axes.scatter(confidence, accuracy, areas, linewidths=0, clip_on=False, gid="bands")
        axes.set(xlabel="Confidence", ylabel="Best answer right", frame_on=False)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(length=0)
        axes.grid()
        unsigned = dict.fromkeys(("Creator", "Date", "Format", "Type"))
        figure.savefig(svg, format="svg", transparent=True, metadata=unsigned)
    return svg.getvalue()[svg.getvalue().index("<svg") :]
