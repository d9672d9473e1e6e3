"""`gecor data`."""

import sys
from collections.abc import Callable

import click

from gecor_infer.files import ReadOptions, atomic_write, check_writable
from keras_models.corpus import disfluent_file
from keras_models.corpus.disfluency import Rates
from keras_models.datasets import fetch as downloads
from keras_models.datasets.files import FOLDERS

from .options import Command, reading_options
from .terminal import json_line, printable


@click.group()
def data() -> None:
    """Download public data sets, or make disfluent turns from fluent ones."""


@data.command(epilog=f"Sets: {', '.join(FOLDERS)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(FOLDERS)), metavar="[SET]...")
def fetch(names: tuple[str, ...]) -> None:
    """Download the named sets, or all of them, and print their folder.

    The folder is $GECOR_DATA, or else in your cache. Files come from pinned commits. Those that are
    already there, and intact, are kept.
    """
    print(printable(str(downloads.fetch(names or FOLDERS))))


def _rate_option(name: str, meaning: str) -> Callable[[Command], Command]:
    default = getattr(Rates(), name.replace("-", "_"))
    return click.option(f"--{name}", default=default, show_default=True, metavar="P", help=meaning)


@data.command()
@click.argument("source", metavar="FILE")
@click.option("-o", "--output", metavar="FILE", help="Write the JSON Lines here, not to stdout.")
@_rate_option("hesitation", "The share of turns with a hesitation.")
@_rate_option("restart", "The share of turns with a restart.")
@_rate_option("correction", "The share of turns with a self-correction.")
@_rate_option("editing-term", "The share of restarts and corrections with an editing term.")
@click.option("--seed", default=0, show_default=True, metavar="N", help="Picks the disfluencies.")
@reading_options
def disfluent(
    source: str, output: str | None, seed: int, reading: ReadOptions, **shares: float
) -> None:
    """Add disfluencies to the user's turns in FILE, and label each word.

    FILE is anything that `gecor resolve --input` reads. The output is training data for
    `gecor train`. The disfluency paper's fullET, realET and noET are --editing-term 1, 0.2 and 0.
    """
    try:
        rates = Rates(**shares)
    except ValueError as error:
        raise click.UsageError(str(error).replace("_", "-")) from None
    if output is not None:
        check_writable(output, source)
    requests = disfluent_file.read_turns(source, reading)
    turns = disfluent_file.spoken([request.utterance for request in requests], rates, seed)
    lines = (f"{json_line(line)}\n" for line in map(disfluent_file.record, requests, turns))
    if output is None:
        sys.stdout.writelines(lines)
    else:
        with atomic_write(output, source) as file:
            file.writelines(map(str.encode, lines))
    click.echo(disfluent_file.summary(turns, rates), err=True)
