"""`gecor evaluate`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from gecor_infer import ModelError
from gecor_infer.agent.model import DialogueModel
from gecor_infer.files import ReadOptions, atomic_write, check_writable
from keras_models.datasets import KNOWN_SETS
from keras_models.datasets.load import is_known_set, load_examples
from keras_models.metrics import evaluation as metrics
from keras_models.metrics.evaluation import Evaluation, Verdict

from .options import decoding_options, load_resolver, reading_options, threads_option
from .terminal import json_line, printable


@click.command(epilog=f"Known sets: {', '.join(KNOWN_SETS)}.")
@click.option(
    "--data", required=True, metavar="DATA", help="A file of turns with rewrites, or a known set."
)
@click.option(
    "--split",
    type=click.Choice(["train", "validation", "test"]),
    help="The part of a known set.  [default: test, where there is one]",
)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
@click.option("--report", metavar="FILE.html", help="Also write a page that shows the errors.")
@decoding_options
@threads_option
@reading_options
def evaluate(
    data: str,
    split: str | None,
    as_json: bool,
    report: str | None,
    model: str | None,
    reading: ReadOptions,
    **options: Any,
) -> None:
    """Score a model against known rewrites, beside the scores of changing nothing.

    \b
    gecor evaluate --data camrest
    gecor evaluate --data labelled.csv --report report.html

    A file gives each rewrite in a "rewrite" field or column. A dialogue model is scored on a
    camrest set, with Success F1, entity match and response BLEU.
    """
    if is_known_set(data):
        split = split or KNOWN_SETS[data].splits[-1]
    elif split:
        raise click.UsageError("--split goes with a known set; a file is scored whole")
    if model is not None and (dialogue_model := _as_dialogue_model(model)):
        if report is not None or options["min_confidence"] is not None:
            raise click.UsageError("--report and --min-confidence do not apply to a dialogue model")

        from .evaluate_dialogue import evaluate_dialogues

        evaluate_dialogues(dialogue_model, data, split or "", options["beam"], as_json)
        return
    if report is not None:
        if Path(report).suffix.lower() not in (".html", ".htm"):
            raise click.UsageError("--report writes a web page; end its name with .html")
        check_writable(report, data, model)
    resolver = load_resolver(model, options)
    evaluation = metrics.evaluate(resolver, load_examples(data, split or "", reading), **options)
    if as_json:
        print(json_line({"data": data, "split": split, **_figures(evaluation)}))
    else:
        _print_table(evaluation, _title(data, split))
    if report is not None:
        from keras_models.reports.page import render_report

        model_name = Path(model).name if model else "the bundled model"
        page = render_report(evaluation, _title(Path(data).name, split), model_name)
        with atomic_write(report, data) as file:
            file.write(page.encode("utf-8", "backslashreplace"))
        click.echo(printable(f"Wrote {report}"), err=True)


def _as_dialogue_model(path: str) -> DialogueModel | None:
    """None for any other file. Loading it as a resolver says what is wrong with a bad one."""
    try:
        return DialogueModel(path)
    except ModelError:
        return None


def _title(data: str, split: str | None) -> str:
    return f"{data} ({split})" if split else data


def _figures(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "turns": len(evaluation.outcomes),
        **asdict(evaluation.scores),
        "doing_nothing": asdict(evaluation.doing_nothing),
        "verdicts": {kind.value: len(evaluation.with_verdict(kind)) for kind in Verdict},
        "skipped": sum(bool(outcome.result.skipped) for outcome in evaluation.outcomes),
    }


def _print_table(evaluation: Evaluation, title: str) -> None:
    figures = _figures(evaluation)
    print(f"{printable(title)}: {figures['turns']:,} turns\n")
    for name, ours, idle in [("", "model", "doing nothing"), *evaluation.rows()]:
        print(f"{name:30}{ours:>7}{idle:>15}")
    print(
        "\nRight: {right:,}. False edits: {false_edit:,}. Missed: {missed:,}. "
        "Wrong: {wrong:,}.".format(**figures["verdicts"])
    )
    if figures["skipped"]:
        print(f"Left as they were, being doubtful or too long: {figures['skipped']:,}.")
