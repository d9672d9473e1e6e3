"""`gecor data`."""

import click

from keras_models.data.known import fetch as downloads
from keras_models.data.known.files import FOLDERS

from .terminal import printable


@click.group()
def data() -> None:
    """Public data sets, kept in $GECOR_DATA or else in your cache folder."""


@data.command(epilog=f"Sets: {', '.join(FOLDERS)}.")
@click.argument("names", nargs=-1, type=click.Choice(list(FOLDERS)), metavar="[SET]...")
def fetch(names: tuple[str, ...]) -> None:
    """Download the named sets, or all of them, and print their folder.

    Files come from pinned commits. Those that are already there, and intact, are kept.
    """
    print(printable(str(downloads.fetch(names or FOLDERS))))
