"""Figures 1, 2 and 4. The first two show the first seed, and the last is a mean over seeds."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from gecor_infer.files import atomic_write
from keras_models.papers.disfluency.corpora import SLOT_OF, SLOTS
from keras_models.papers.disfluency.responders import Run
from keras_models.papers.disfluency.tables import analyses

# The paper's 0.2 would hide the very words that show attention to be diffuse.
_LEAST_ATTENTION = 0.05


def draw(runs: Sequence[Run], out: Path) -> None:
    fluent, disfluent = (analyses(runs, out, c, "attention")[0] for c in ("babi", "babi+"))
    _save(_one_call(fluent["example"]), out / "disfluency-1.png")
    _save(_mean_attention({"bAbI": fluent, "bAbI+": disfluent}), out / "disfluency-2.png")
    _save(_forgetting(analyses(runs, out, "babi+", "slots")), out / "disfluency-4.png")


def _one_call(example: dict) -> Figure:
    figure = Figure(figsize=(11, 2.9), layout="constrained")
    axes = figure.subplots()
    _heat_map(axes, np.array(example["weights"]), example["call"], example["words"])
    axes.set_title(f"Trained on bAbI, tested on bAbI+. The right call: {example['reference']}")
    figure.colorbar(axes.images[0], label="attention", pad=0.01)
    return figure


def _mean_attention(summaries: dict[str, dict]) -> Figure:
    figure = Figure(figsize=(11, 4.8), layout="constrained")
    for axes, (corpus, summary) in zip(figure.subplots(1, 2), summaries.items(), strict=True):
        written = [value for value in SLOT_OF if value in summary["mean"]]
        vocabulary = summary["vocabulary"]
        mean = np.reshape([summary["mean"][value] for value in written], (-1, len(vocabulary)))
        peaks = dict(zip(vocabulary, mean.max(0, initial=0), strict=True))
        others = [w for w in vocabulary if w not in written and peaks[w] >= _LEAST_ATTENTION]
        read = [*written, *others]
        _heat_map(axes, mean[:, [vocabulary.index(word) for word in read]], written, read)
        axes.set_title(f"Trained on {corpus}, tested on bAbI+")
    figure.colorbar(axes.images[0], label="mean attention")
    return figure


def _forgetting(seeds: Sequence[dict]) -> Figure:
    figure = Figure(figsize=(7.5, 4), layout="constrained")
    axes = figure.subplots()
    for number, slot in enumerate(SLOTS):
        trained, untrained = (
            np.mean([seed[encoder][slot]["by_distance"] for seed in seeds], 0)
            for encoder in ("trained", "untrained")
        )
        axes.plot(trained, color=f"C{number}", label=slot.replace("_", " "))
        axes.plot(untrained, color=f"C{number}", linestyle=":")
    axes.plot([], color="grey", linestyle=":", label="untrained encoder")
    axes.set(xlabel="words since the value was said", ylabel="probe accuracy (%)", ylim=(0, 102))
    axes.set_title("Trained on bAbI+: what the encoder remembers")
    axes.spines[["top", "right"]].set_visible(False)
    figure.legend(loc="outside right center", frameon=False)
    return figure


def _heat_map(axes: Axes, weights: np.ndarray, written: list[str], read: list[str]) -> None:
    axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(read)), read, rotation=90)
    axes.set_yticks(range(len(written)), written)
    axes.set(xlabel="word read", ylabel="word written")


def _save(figure: Figure, path: Path) -> None:
    with atomic_write(path) as file:
        figure.savefig(file, format="png", dpi=100)
