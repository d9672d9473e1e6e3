"""Print the model card's figures, and plot accuracy against the share of turns answered."""

import re
from pathlib import Path

import click
import numpy as np
from matplotlib.figure import Figure

import gecor_infer
from keras_models.datasets import KNOWN_SETS, load_known
from keras_models.datasets.words import words
from keras_models.metrics.evaluation import Evaluation, Outcome, evaluate

SETS = "chat follow-ups ikat cast mudoco camrest canard disfl-qa babi-plus".split()
PLOTTED = "chat follow-ups ikat cast mudoco camrest".split()

_NEGATION_OR_NUMBER = re.compile(
    r"no|not|never|t|without|\d+|two|three|four|five|six|seven|eight|nine|ten|twenty|hundred"
)


def lost_meaning(outcome: Outcome) -> bool:
    """Whether the answer drops a negation or a number that the reference keeps."""
    example = outcome.example
    kept = set(words(example.utterance)) & set(words(example.rewrite))
    return any(map(_NEGATION_OR_NUMBER.fullmatch, kept - set(words(outcome.result.text))))


def print_scores(results: dict[str, Evaluation]) -> None:
    print(
        "| set | turns | restored | EM | doing nothing | false edits | lost a negation or number |"
    )
    print("| --- |" + " ---: |" * 6)
    for name, result in results.items():
        ours, lost = result.scores, sum(map(lost_meaning, result.outcomes))
        false_edits = "" if ours.false_edits is None else f"{ours.false_edits:.1f}%"
        restored = f"{ours.restored:.1f}" if any(o.example.history for o in result.outcomes) else ""
        print(
            f"| {name} | {len(result.outcomes):,} | {restored} | {ours.em:.1f} "
            f"| {result.doing_nothing.em:.1f} | {false_edits} | {lost} |"
        )


def ranked_accuracy(result: Evaluation) -> tuple[np.ndarray, np.ndarray]:
    """Confidences from the highest, and the share that is right of the turns down to each."""
    ranked = sorted(result.outcomes, key=lambda outcome: -outcome.result.confidence)
    right = np.cumsum([outcome.best_is_right for outcome in ranked])
    return np.array([o.result.confidence for o in ranked]), right / np.arange(1, len(ranked) + 1)


def print_calibration(results: dict[str, Evaluation]) -> None:
    print("\n| set | confidence over 0.9 | right | answered at 90% right | from confidence |")
    print("| --- |" + " ---: |" * 4)
    for name, result in results.items():
        confidence, accuracy = ranked_accuracy(result)
        sure = int((confidence > 0.9).sum())
        reach = np.flatnonzero(accuracy >= 0.9).max(initial=0)
        print(
            f"| {name} | {sure / len(accuracy):.0%} | {accuracy[max(sure - 1, 0)]:.0%} "
            f"| {reach / len(accuracy):.0%} | {confidence[reach]:.2f} |"
        )


def plot_coverage(results: dict[str, Evaluation], path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        accuracy = ranked_accuracy(result)[1]
        answered = np.arange(1, len(accuracy) + 1)
        shown = answered >= 30  # Fewer turns than this draw only noise.
        axes.plot(100 * answered[shown] / len(accuracy), 100 * accuracy[shown], label=name)
    axes.set(xlim=(0, 100), ylim=(0, 101), ylabel="Exact match among them (%)")
    axes.set(xlabel="Turns answered, most confident first (%)")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=110)


@click.command(help=__doc__)
@click.option("--model", metavar="FILE", help="[default: the bundled model]")
@click.option("--plot", type=Path, default=Path("docs/coverage.png"))
def main(model: str | None, plot: Path) -> None:
    try:
        resolver = gecor_infer.load(model)
        scored = {n: evaluate(resolver, load_known(n, KNOWN_SETS[n].splits[-1])) for n in SETS}
    except gecor_infer.GecorError as error:
        raise click.ClickException(str(error)) from None
    print_scores(scored)
    print_calibration({name: scored[name] for name in PLOTTED})
    plot_coverage({name: scored[name] for name in PLOTTED}, plot)


if __name__ == "__main__":
    main()
