"""The entry point: the table of commands, and how a command ends when something goes wrong."""

import io
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from gecor_infer import GecorError

from .terminal import printable

COMMANDS = {
    "resolve": "Rewrite a turn, or a file of turns.",
    "chat": "Type turns, and see each edit and where it came from.",
    "serve": "Answer requests over HTTP.",
    "explain": "Draw what the model attended to and copied.",
    "evaluate": "Score a model against known rewrites.",
    "train": "Fine-tune a model on your turns, or train a new one.",
    "reproduce": "Compute the papers' tables again.",
    "data": "Download the public data sets, or make disfluent turns.",
    "info": "Describe the model and the instruction set in use.",
}
"""Each is the command of that name in the module of that name, imported only when it is run."""

_EXTRAS = {"evaluate": "evaluate", "data": "evaluate", "serve": "serve"}
"""The extra that a command needs, where that is not "train"."""

_INTERRUPTED = 130


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f".{cmd_name}", __package__), cmd_name)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        ctx.meta["extra"] = _EXTRAS.get(args[0], "train")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            # A full disk must show itself here, and not while Python shuts down.
            sys.stdout.flush()
        except KeyboardInterrupt:
            click.echo("\nInterrupted.", err=True)
            sys.exit(_INTERRUPTED)
        except ModuleNotFoundError as error:
            extra = ctx.meta["extra"]
            _fail(
                f"this command needs the {extra} extra ({error}); "
                f"run `pip install '.[{extra}]'` in GECOR's source folder"
            )

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # Python leaves a stream that was closed at the start as None.
        sys.stdin = sys.stdin or io.TextIOWrapper(io.BytesIO())
        sys.stdout = sys.stdout or io.TextIOWrapper(io.BytesIO())
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            return super().main(*args, **kwargs)
        except GecorError as error:
            _fail(str(error))
        except MemoryError:
            _fail("out of memory; try a smaller file")
        except OSError as error:
            _discard_output()
            place = f"{error.filename}: " if error.filename else ""
            _fail(f"{place}{error.strerror or error}")


def _fail(message: str) -> NoReturn:
    click.echo(f"Error: {printable(message)}", err=True)
    sys.exit(1)


def _discard_output() -> None:
    """Output that cannot be written would fail a second time at exit."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="gecor", prog_name="gecor")
def main() -> None:
    """Rewrite a conversational turn so that it stands on its own.

    \b
    gecor resolve "How tall is it?" -c "What is the Shard?" -c "A skyscraper in London."
    """
