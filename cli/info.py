"""`gecor info`."""

from importlib.metadata import version

import click

from gecor_infer import _engine, load
from gecor_infer.resolver import BUNDLED_MODEL

from .options import model_option
from .terminal import json_line, printable


@click.command()
@model_option
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
def info(model: str | None, as_json: bool) -> None:
    """Describe the model, its defaults, and the instruction set in use.

    The environment variable GECOR_ISA forces another of the supported instruction sets.
    """
    facts = {
        "version": version("gecor"),
        "model": BUNDLED_MODEL if model is None else model,
        **load(model)._model.describe(),
        "supported_instruction_sets": _engine.instruction_sets(),
    }
    if as_json:
        print(json_line(facts))
        return
    width = max(map(len, facts))
    for name, value in facts.items():
        print(f"{name.replace('_', ' '):{width}}  {_shown(value)}")


def _shown(value: object) -> str:
    match value:
        case int():
            return f"{value:,}"
        case float():
            return f"{value:g}"
        case list():
            return ", ".join(value)
    return printable(str(value))
