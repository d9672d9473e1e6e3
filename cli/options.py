"""Options that several commands share."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from typing import Any

import click

from gecor_infer import InputError, Resolver, load
from gecor_infer.files import ReadOptions

Command = Callable[..., Any]

model_option = click.option(
    "--model", metavar="FILE", help="A model file.  [default: the bundled model]"
)

history_option = click.option(
    "-c",
    "--context",
    "history",
    multiple=True,
    metavar="TURN",
    help="An earlier turn. Repeat it, oldest first, alternating and ending with the assistant's.",
)

threads_option = click.option(
    "--threads", default=1, metavar="N", show_default=True, help="Cores to use, 1 to 256."
)

_DECODING = (
    click.option(
        "--beam",
        type=int,
        metavar="N",
        help="Hypotheses to keep, 1 to 100.  [default: the model's]",
    ),
    click.option(
        "--min-confidence",
        type=float,
        metavar="P",
        help="Leave a turn as it is under this confidence, 0 to 1.  [default: the model's]",
    ),
)

_READING = (
    click.option(
        "--encoding", default="utf-8", metavar="NAME", help="The file's encoding.  [default: utf-8]"
    ),
    click.option(
        "--conversation-column", metavar="NAME", help="The column that names the conversation."
    ),
    click.option("--speaker-column", metavar="NAME", help="The column that says who spoke."),
    click.option("--text-column", metavar="NAME", help="The column that holds what was said."),
    click.option("--time-column", metavar="NAME", help="A column to sort each conversation by."),
    click.option("--rewrite-column", metavar="NAME", help="The column of known rewrites."),
    click.option(
        "--user-name",
        "user_names",
        multiple=True,
        metavar="NAME",
        help="A speaker who is the user; repeatable.",
    ),
    click.option(
        "--assistant-name",
        "assistant_names",
        multiple=True,
        metavar="NAME",
        help="A speaker who is the assistant; repeatable.",
    ),
    click.option(
        "--skip-name",
        "skip_names",
        multiple=True,
        metavar="NAME",
        help="A speaker whose turns are left out, such as note; repeatable.",
    ),
)


def reading_options(command: Command) -> Command:
    """Add the options for reading a file. The command gets them as `reading: ReadOptions`."""

    @wraps(command)
    def with_reading(**arguments: Any) -> Any:
        given = {field.name: arguments.pop(field.name) for field in fields(ReadOptions)}
        try:
            reading = ReadOptions(**given)
        except InputError as error:
            raise click.UsageError(str(error)) from None
        return command(reading=reading, **arguments)

    return _with_options(with_reading, _READING)


def decoding_options(command: Command) -> Command:
    """Add --model, --beam and --min-confidence."""
    return _with_options(command, (model_option, *_DECODING))


def load_resolver(model: str | None, options: dict[str, Any]) -> Resolver:
    """Load the model, and have the engine check the keywords for `resolve_batch`."""
    resolver = load(model)
    try:
        resolver.resolve_batch([], **options)
    except InputError as error:
        raise click.UsageError(f"--{str(error).replace('_', '-')}") from None
    return resolver


def _with_options(command: Command, options: tuple[Callable[[Command], Command], ...]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command
