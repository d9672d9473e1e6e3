"""`gecor reproduce`."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from gecor_infer.files import check_writable
from keras_models.papers import runs
from keras_models.papers.results import Figure

from .backend import start_keras


@click.command()
@click.argument("study", type=click.Choice(runs.STUDIES))
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="For results.json, and each run's predictions with their references.",
)
def reproduce(study: str, out: Path) -> None:
    """Train the models of a paper's study, and print its figures beside the paper's.

    If it is interrupted, the same command resumes it.
    """
    out.mkdir(parents=True, exist_ok=True)
    check_writable(out / "results.json")
    start_keras()
    click.echo("\n".join(_table(runs.reproduce(runs.load_study(study), out))))
    click.echo(f"Wrote {click.format_filename(out / 'results.json')}", err=True)


def _table(figures: Sequence[Figure]) -> Iterator[str]:
    rows = max(len(figure.row) for figure in figures) + 2
    metrics = max(len(figure.metric) for figure in figures)
    yield f"{'':{rows + metrics}}{'ours':>8}{'':8}{'paper':>8}"
    for figure in figures:
        spread = "" if figure.spread is None else f" ± {figure.spread:.2f}"
        paper = "-" if figure.paper is None else f"{figure.paper:.2f}"
        yield f"{figure.row:{rows}}{figure.metric:{metrics}}{figure.ours:8.2f}{spread:8}{paper:>8}"
