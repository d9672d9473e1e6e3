"""`gecor chat`: a conversation at the terminal, with each edit and its source shown."""

import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import click

from gecor_infer import Agent, Edit, InputError, Result, load_agent
from gecor_infer.messages import ASSISTANT, USER, Message

from .options import decoding_options, load_resolver
from .terminal import printable

_INTRODUCTION = (
    "Type both sides of a conversation. Enter skips a side, /new starts again, Ctrl-D ends."
)
_AGENT_INTRODUCTION = "Ask for a restaurant. /new starts again, Ctrl-D ends."
_SOURCE_COLOURS = ("green", "cyan", "magenta", "blue")
_CHARACTERS_AROUND_SOURCE = 28
_REASONS = {"low_confidence": "not sure enough, left as it was", "too_long": "too long to rewrite"}


@click.command()
@decoding_options
@click.option("--database", metavar="FILE", help="A JSON list of records, for a dialogue model.")
def chat(model: str | None, database: str | None, **options: Any) -> None:
    """Type both sides of a conversation, and see how each of the user's turns is rewritten.

    Each inserted phrase has the same colour as the place that it was copied from. With a dialogue
    model and --database, type only your own side: an agent answers.
    """
    if database is not None:
        if model is None or any(value is not None for value in options.values()):
            raise click.UsageError("--database goes with --model, and with no other option")
        _talk(load_agent(model, database))
        return
    resolver = load_resolver(model, options)
    history: list[Message] = []
    for role, text in _typed_turns(_INTRODUCTION, second=ASSISTANT):
        if text == "/new":
            history = []
            continue
        if role == USER:
            try:
                result = resolver.resolve(text, history, **options)
            except InputError as error:
                click.echo(f"Error: {error}", err=True)
                continue
            click.echo("\n".join(describe(text, history, result)))
        history.append(Message(role, text))


def _talk(agent: Agent) -> None:
    for _, text in _typed_turns(_AGENT_INTRODUCTION, second=USER):
        if text == "/new":
            agent = agent.new_conversation()
            continue
        try:
            turn = agent.say(text)
        except InputError as error:
            click.echo(f"Error: {error}", err=True)
            continue
        state = (
            f"constraints: {', '.join(turn.constraints) or 'none'}; "
            f"requests: {', '.join(turn.requests) or 'none'}; matches: {len(turn.matches)}"
        )
        if turn.resolved != text:
            click.echo(_styled(f"{'rewrite':>9}: {turn.resolved}", dim=True))
        click.echo(_styled(f"{'state':>9}: {state}", dim=True))
        click.echo(f"{ASSISTANT:>9}: {printable(turn.reply)}")


def _typed_turns(introduction: str, second: str) -> Iterator[Message]:
    """`second` is the role of the line that follows a user's."""
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="surrogateescape")
    if is_typed := sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  Importing it gives input() its line editing.
        click.echo(introduction, err=True)
    role = USER
    with suppress(EOFError):
        while (text := input(f"{role:>9}: " if is_typed else "").strip()) != "/quit":
            if text:
                yield Message(role, text)
            role = second if role == USER and text != "/new" else USER
    if is_typed:
        click.echo()


def describe(utterance: str, history: Sequence[Message], result: Result) -> Iterator[str]:
    """The rewrite, then a line for each phrase that was removed or added."""
    colours = [_SOURCE_COLOURS[i % len(_SOURCE_COLOURS)] for i in range(len(result.edits))]
    rewrite, at = "", 0
    for edit, colour in zip(result.edits, colours, strict=True):
        rewrite += printable(utterance[at : edit.start]) + _styled(edit.text, fg=colour, bold=True)
        at = edit.end
    note = f"confidence {result.confidence:.2f}"
    if not result.changed:
        note = f"{_REASONS.get(result.skipped or '', 'unchanged')}; {note}"
    yield f"{'rewrite':>9}: {rewrite}{printable(utterance[at:])}  {_styled(f'({note})', dim=True)}"
    turns = [*history, Message(USER, utterance)]
    for edit, colour in zip(result.edits, colours, strict=True):
        if removed := utterance[edit.start : edit.end].strip():
            yield f"{'-':>12} {_styled(removed, fg='red')}"
        if added := edit.text.strip():
            source = _source(edit, turns, colour)
            yield f"{'+':>12} {_styled(added, fg=colour, bold=True)}  {source}"


def _source(edit: Edit, turns: Sequence[Message], colour: str) -> str:
    if edit.source is None:
        return _styled("generated", dim=True)
    role, text = turns[edit.source.turn]
    start, end = edit.source.start, edit.source.end
    left, right = max(0, start - _CHARACTERS_AROUND_SOURCE), end + _CHARACTERS_AROUND_SOURCE
    before = f"from turn {edit.source.turn + 1} ({role}): {'...' * (left > 0)}{text[left:start]}"
    after = text[end:right] + "..." * (right < len(text))
    copied = _styled(f"[{text[start:end]}]", fg=colour, bold=True)
    return _styled(before, dim=True) + copied + _styled(after, dim=True)


def _styled(text: str, **style: Any) -> str:
    return click.style(printable(text), **style)
