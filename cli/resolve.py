"""`gecor resolve`: one turn from the command line, or a file or pipe of them."""

import os
import sys
from collections.abc import Iterator
from typing import Any

import click

from gecor_infer import InputError, Resolver, Result
from gecor_infer.files import ReadOptions, check_writable
from gecor_infer.files.answers import Batch, answer_source, as_answer
from gecor_infer.files.atomic import is_same_file
from gecor_infer.files.reader import InputFile, file_name, open_input
from gecor_infer.files.writer import write_answers
from gecor_infer.resolver import BUNDLED_MODEL

from .options import (
    decoding_options,
    history_option,
    load_resolver,
    reading_options,
    threads_option,
)
from .terminal import json_line, printable

_BAD_LINES_SHOWN = 10


@click.command()
@click.argument("utterance", required=False)
@history_option
@click.option(
    "-i",
    "--input",
    "source",
    metavar="FILE",
    help="JSON Lines, JSON, CSV, TSV, .xlsx or Parquet; - is JSON Lines on standard input.",
)
@click.option(
    "-o", "--output", metavar="FILE", help="Write the input again with gecor_ fields added."
)
@click.option("--json", "as_json", is_flag=True, help="Print confidence and edits too, as JSON.")
@decoding_options
@click.option("--alternatives", type=int, metavar="N", help="Also give up to N other answers.")
@click.option("--terms", is_flag=True, help="Also give a weighted query for a keyword search.")
@click.option(
    "--only",
    type=click.Choice(["references", "disfluencies"]),
    help="Only add what the turn refers to, or only delete disfluencies.",
)
@threads_option
@reading_options
def resolve(
    utterance: str | None,
    history: tuple[str, ...],
    source: str | None,
    output: str | None,
    as_json: bool,
    model: str | None,
    reading: ReadOptions,
    **options: Any,
) -> None:
    """Rewrite UTTERANCE, or each user turn of a file, so that it stands on its own.

    \b
    gecor resolve "How tall is it?" -c "What is the Shard?" -c "A skyscraper in London."
    gecor resolve --input log.csv --output resolved.csv
    echo '{"history": [], "utterance": "for six, I mean eight"}' | gecor resolve -i - --json

    A table has a row for each turn, with the columns conversation_id, speaker and text.
    """
    if (utterance is None) == (source is None):
        raise click.UsageError("give either a turn to rewrite or --input FILE")
    if source is not None and history:
        raise click.UsageError("-c goes with a single turn; a file holds its own history")
    if output is not None and (source is None or output == "-"):
        raise click.UsageError("--output names a file, and needs --input; or leave it out to print")
    for extra in "alternatives", "terms":
        if source is not None and options[extra] and not as_json and output is None:
            raise click.UsageError(f"with --input, --{extra} needs --json or --output")
    resolver = load_resolver(model, options)
    if source is None:
        del options["threads"]
        result = resolver.resolve(utterance or "", history, **options)
        _print_turn(result, as_json, options)
        return
    answerer = Answerer(resolver, options)
    if output is None:
        if is_same_file(source, "/dev/stdout"):
            raise InputError(f"{file_name(source)} is both read and printed to; use --output")
        with open_input(source, reading) as opened:
            for batch in answerer(opened):
                _print_answers(batch, as_json)
        if not answerer.turns + answerer.bad_lines:
            click.echo(printable(f"{file_name(source)} holds no turns of a user."), err=True)
    else:
        check_writable(output, model or BUNDLED_MODEL)
        write_answers(source, output, answerer, reading)
        summary = f"Wrote {output}: changed {answerer.changed:,} of {answerer.turns:,} turns."
        click.echo(printable(summary), err=True)
    if answerer.bad_lines > _BAD_LINES_SHOWN:
        click.echo(f"Error: {answerer.bad_lines:,} bad lines in all", err=True)
    if answerer.bad_lines:
        sys.exit(1)


class Answerer:
    """Answers a file, keeps count, and reports its bad lines."""

    def __init__(self, resolver: Resolver, options: dict[str, Any]) -> None:
        self.turns = self.changed = self.bad_lines = 0
        self._resolver = resolver
        self._options = options

    def __call__(self, source: InputFile) -> Iterator[Batch]:
        for batch in answer_source(self._resolver, source, **self._options):
            for answer in (answer for _, answers in batch for answer in answers):
                if "error" not in answer:
                    self.turns += 1
                    self.changed += answer["changed"]
                    continue
                self.bad_lines += 1
                # Without a limit, a caller that never reads stderr would fill that pipe and stall.
                if self.bad_lines <= _BAD_LINES_SHOWN:
                    problem = f"{source.name} line {answer['line']}: {answer['error']}"
                    click.echo(printable(f"Error: {problem}"), err=True)
            yield batch


def _print_turn(result: Result, as_json: bool, options: dict[str, Any]) -> None:
    if as_json:
        print(json_line(as_answer(result, options)))
        return
    if sys.stdout.isatty() or options["alternatives"] or options["terms"]:
        print(printable(result.text))
    else:
        # Arguments that were not valid text go out as the bytes that came in.
        sys.stdout.buffer.write(os.fsencode(result.text) + b"\n")
    for other in result.alternatives:
        print(f"{other.confidence:.2f}  {printable(other.text)}")
    if result.terms:
        print(printable(" ".join(f"{term.text}^{term.weight:.2g}" for term in result.terms)))
    if result.skipped:
        sys.stdout.flush()
        click.echo(f"Left as it was: {result.skipped} ({result.confidence:.2f})", err=True)


def _print_answers(batch: Batch, as_json: bool) -> None:
    answers = (answer for _, answers in batch for answer in answers)
    lines = (json_line(a) if as_json else printable(a.get("text", "")) for a in answers)
    print("".join(f"{line}\n" for line in lines), end="", flush=True)
