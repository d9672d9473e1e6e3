"""Print the model card's figures, and plot accuracy against the share of turns answered."""

import argparse
import re
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

import gecor_infer
from keras_models.corpus.mix import validation
from keras_models.datasets import KNOWN_SETS, load_known
from keras_models.datasets.words import words
from keras_models.metrics.evaluation import Evaluation, Outcome, evaluate

SETS = ("camrest", "mudoco", "cast", "canard", "disfl-qa", "babi-plus")

_NEGATION_OR_NUMBER = re.compile(
    r"no|not|never|t|without|\d+|two|three|four|five|six|seven|eight|nine|ten|twenty|hundred"
)


def lost_meaning(outcome: Outcome) -> bool:
    """Whether the answer drops a negation or a number that the reference keeps."""
    example = outcome.example
    kept = set(words(example.utterance)) & set(words(example.rewrite))
    return any(map(_NEGATION_OR_NUMBER.fullmatch, kept - set(words(outcome.result.text))))


def print_scores(results: dict[str, Evaluation]) -> None:
    print("| set | turns | EM | doing nothing | false edits | BLEU | lost a negation or number |")
    print("| --- |" + " ---: |" * 6)
    for name, result in results.items():
        ours, lost = result.scores, sum(map(lost_meaning, result.outcomes))
        false_edits = "" if ours.false_edits is None else f"{ours.false_edits:.1f}%"
        print(
            f"| {name} | {len(result.outcomes):,} | {ours.em:.1f} | {result.doing_nothing.em:.1f} "
            f"| {false_edits} | {ours.bleu:.1f} | {lost} |"
        )


def print_calibration(results: dict[str, Evaluation]) -> None:
    print("\n| validation set | turns with confidence over 0.9 | right |\n| --- | ---: | ---: |")
    for name, result in results.items():
        sure = [o.best_is_right for o in result.outcomes if o.result.confidence > 0.9]
        print(f"| {name} | {len(sure) / len(result.outcomes):.0%} | {np.mean(sure):.1%} |")


def plot_coverage(results: dict[str, Evaluation], path: Path) -> None:
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for name, result in results.items():
        ranked = sorted(result.outcomes, key=lambda outcome: -outcome.result.confidence)
        answered = np.arange(1, len(ranked) + 1)
        right = np.cumsum([outcome.best_is_right for outcome in ranked])
        shown = answered >= 30  # Fewer turns than this draw only noise.
        axes.plot(100 * answered[shown] / len(ranked), 100 * (right / answered)[shown], label=name)
    axes.set(xlim=(0, 100), ylim=(0, 101), ylabel="Exact match among them (%)")
    axes.set(xlabel="Turns answered, most confident first (%)")
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")
    figure.savefig(path, dpi=110)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", help="default: the bundled model")
    parser.add_argument("--plot", type=Path, default=Path("docs/coverage.png"))
    given = parser.parse_args()
    resolver = gecor_infer.load(given.model)
    scored = {n: evaluate(resolver, load_known(n, KNOWN_SETS[n].splits[-1])) for n in SETS}
    # Another seed than training's, so that the scripts play out otherwise than in calibration.
    held_out = {name: evaluate(resolver, part) for name, part in validation(seed=1).items()}
    held_out |= {name: scored[name] for name in ("mudoco", "cast")}
    print_scores(scored)
    print_calibration(held_out)
    plot_coverage(held_out, given.plot)


if __name__ == "__main__":
    main()
