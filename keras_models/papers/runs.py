"""A study is a list of independent runs, and figures that are computed from their predictions.

`gecor reproduce` takes the runs in turn. To share them among cores or machines, start each with
`python -m keras_models.papers.runs STUDY RUN --out DIR`; without RUN, it lists them.
"""

import logging
import os
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Protocol, cast

import click

from keras_models.papers.results import PREDICTIONS, Figure, write_results

_log = logging.getLogger("keras_models.papers")

STUDIES = ("resolution", "dialogue", "disfluency")
"""Each is a folder of this package, with a module called study."""


class Study(Protocol):
    RUNS: Sequence[str]
    """A run's name is also its folder, under the study's."""

    def run(self, name: str, folder: Path) -> None:
        """Trains, from the checkpoint in `folder` if there is one, and writes the predictions."""

    def figures(self, out: Path) -> list[Figure]:
        """Called when every run is finished. It may also draw plots in `out`."""


def load_study(name: str) -> Study:
    return cast(Study, import_module(f"keras_models.papers.{name}.study"))


def finish_run(study: Study, name: str, out: Path) -> None:
    folder = out / name
    if (folder / PREDICTIONS).exists():
        return
    _log.info("Run %d of %d: %s", study.RUNS.index(name) + 1, len(study.RUNS), name)
    folder.mkdir(parents=True, exist_ok=True)
    study.run(name, folder)
    for checkpoint in folder.glob("*.checkpoint"):
        checkpoint.unlink()


def reproduce(study: Study, out: Path) -> list[Figure]:
    for name in study.RUNS:
        finish_run(study, name, out)
    figures = study.figures(out)
    write_results(out, figures)
    return figures


@click.command(help=__doc__)
@click.argument("study_name", metavar="STUDY", type=click.Choice(STUDIES))
@click.argument("run", required=False)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
def main(study_name: str, run: str | None, out: Path | None) -> None:
    os.environ.setdefault("KERAS_BACKEND", "jax")
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    logging.getLogger("keras_models").setLevel(logging.INFO)
    study = load_study(study_name)
    if run is None:
        click.echo("\n".join(study.RUNS))
    elif run not in study.RUNS or out is None:
        raise click.UsageError(f"give --out, and one of these runs: {', '.join(study.RUNS)}")
    else:
        finish_run(study, run, out)


if __name__ == "__main__":
    main()
