"""`gecor resolve`: one turn from the command line, or a file or pipe of them."""

import os
import sys
from typing import Any

import click

from gecor_infer import Resolver, Result
from gecor_infer.files import BadLine, ReadOptions, Request, read_batches, write_answers
from gecor_infer.files.reader import file_name

from .options import (
    decoding_options,
    history_option,
    load_resolver,
    reading_options,
    threads_option,
)
from .terminal import json_line, printable

Answer = dict[str, Any]

_BAD_LINES_SHOWN = 10


@click.command()
@click.argument("utterance", required=False)
@history_option
@click.option(
    "-i",
    "--input",
    "source",
    metavar="FILE",
    help="JSON Lines, JSON, CSV or TSV to resolve; - is JSON Lines on standard input.",
)
@click.option(
    "-o", "--output", metavar="FILE", help="Write the input again with gecor_ fields added."
)
@click.option("--json", "as_json", is_flag=True, help="Print confidence and edits too, as JSON.")
@decoding_options
@click.option("--alternatives", type=int, metavar="N", help="Also give up to N other answers.")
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
    if source is not None and options["alternatives"] and not as_json and output is None:
        raise click.UsageError("with --input, --alternatives needs --json or --output")
    resolver = load_resolver(model, options)
    if source is None:
        del options["threads"]
        result = resolver.resolve(utterance or "", history, **options)
        _print_turn(result, as_json, options["alternatives"])
        return
    answerer = Answerer(resolver, options, file_name(source))
    if output is None:
        for batch in read_batches(source, reading):
            _print_answers(answerer(batch), as_json)
        if not answerer.turns + answerer.bad_lines:
            click.echo(printable(f"{file_name(source)} holds no turns of a user."), err=True)
    else:
        write_answers(source, output, answerer, reading)
        summary = f"Wrote {output}: changed {answerer.changed:,} of {answerer.turns:,} turns."
        click.echo(printable(summary), err=True)
    if answerer.bad_lines > _BAD_LINES_SHOWN:
        click.echo(f"Error: {answerer.bad_lines:,} bad lines in all", err=True)
    if answerer.bad_lines:
        sys.exit(1)


class Answerer:
    """Answers a file's batches, and keeps count."""

    def __init__(self, resolver: Resolver, options: dict[str, Any], name: str) -> None:
        self.turns = self.changed = self.bad_lines = 0
        self._resolver = resolver
        self._options = options
        self._name = name

    def __call__(self, batch: list[Request | BadLine]) -> list[Answer]:
        turns = [(item.utterance, item.history) for item in batch if isinstance(item, Request)]
        results = self._resolver.resolve_batch(turns, **self._options)
        self.turns += len(results)
        self.changed += sum(result.changed for result in results)
        pending = iter(results)
        return [
            self._refuse(item)
            if isinstance(item, BadLine)
            else _answer(next(pending), self._options["alternatives"], item.id)
            for item in batch
        ]

    def _refuse(self, bad: BadLine) -> Answer:
        self.bad_lines += 1
        # Without a limit, a caller that never reads stderr would fill that pipe and stall.
        if self.bad_lines <= _BAD_LINES_SHOWN:
            click.echo(printable(f"Error: {self._name} line {bad.line}: {bad.message}"), err=True)
        return bad.answer()


def _answer(result: Result, alternatives: int | None, identity: Any = None) -> Answer:
    answer: Answer = {} if identity is None else {"id": identity}
    answer |= {
        "text": result.text,
        "changed": result.changed,
        "confidence": result.confidence,
        "edits": [
            {
                "start": edit.start,
                "end": edit.end,
                "text": edit.text,
                "source": edit.source
                and {"turn": edit.source.turn, "start": edit.source.start, "end": edit.source.end},
            }
            for edit in result.edits
        ],
        "skipped": result.skipped,
    }
    if alternatives:
        answer["alternatives"] = [
            {"text": other.text, "confidence": other.confidence} for other in result.alternatives
        ]
    return answer


def _print_turn(result: Result, as_json: bool, alternatives: int | None) -> None:
    if as_json:
        print(json_line(_answer(result, alternatives)))
        return
    if sys.stdout.isatty() or alternatives:
        print(printable(result.text))
    else:
        # Arguments that were not valid text go out as the bytes that came in.
        sys.stdout.buffer.write(os.fsencode(result.text) + b"\n")
    for other in result.alternatives:
        print(f"{other.confidence:.2f}  {printable(other.text)}")
    if result.skipped:
        sys.stdout.flush()
        click.echo(f"Left as it was: {result.skipped} ({result.confidence:.2f})", err=True)


def _print_answers(answers: list[Answer], as_json: bool) -> None:
    lines = (json_line(a) if as_json else printable(a.get("text", "")) for a in answers)
    print("".join(f"{line}\n" for line in lines), end="", flush=True)
