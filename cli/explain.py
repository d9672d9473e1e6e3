"""`gecor explain`: heat maps of where the model looked."""

from pathlib import Path
from typing import Any

import click

from gecor_infer.files import atomic_write, check_writable
from gecor_infer.resolver import BUNDLED_MODEL

from .backend import start_keras
from .options import decoding_options, history_option, load_resolver
from .terminal import printable

_KINDS = ("png", "svg", "pdf")


@click.command()
@click.argument("utterance")
@history_option
@click.option(
    "-o",
    "--out",
    "--output",
    type=click.Path(path_type=Path),
    default="explanation.png",
    metavar="FILE",
    show_default=True,
    help="The picture to write: .png, .svg or .pdf.",
)
@decoding_options
def explain(
    utterance: str, history: tuple[str, ...], out: Path, model: str | None, **options: Any
) -> None:
    """Draw what the model attended to and copied at each step of rewriting UTTERANCE.

    \b
    gecor explain "How tall is it?" -c "What is the Shard?" -c "A skyscraper in London."
    """
    kind = out.suffix.lower().removeprefix(".")
    if kind not in _KINDS:
        raise click.UsageError("--out must end in .png, .svg or .pdf")
    check_writable(out, model)
    result = load_resolver(model, options).resolve(utterance, history, **options)
    start_keras("numpy")  # One turn is not worth compiling for.

    from gecor_infer.example import alternating
    from keras_models.reports.heat_map import draw_heat_maps
    from keras_models.reports.weights import explain_turn

    path = Path(model or BUNDLED_MODEL)
    explanation = explain_turn(path, utterance, alternating(history), **options)
    with atomic_write(out) as file:
        legible = draw_heat_maps(explanation, file, kind)
    click.echo(printable(result.text))
    click.echo(printable(f"Wrote {out}"), err=True)
    if not legible:
        click.echo("Some characters are missing from the fonts; an .svg file keeps them.", err=True)
