"""Draws an explanation: a row for each step, a column for each token, wrapped like text."""

import textwrap
import warnings
from typing import BinaryIO

import matplotlib.style
import numpy as np
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from keras_models.reports.weights import Explanation

_END = "(end)"
_COLOURS = "Blues"
_GAMMA = 0.5  # Attention that is spread over a long history would not show on a linear scale.
_COLUMNS = 48
_TOKEN_CHARACTERS = 18
_STEP_CHARACTERS = 40

# In inches.
_CELL = 0.24
_LINE = 0.25
_CHARACTER = 0.065

# Matplotlib's own font has no Chinese, Japanese or Korean.
_FALLBACK_FONTS = {"Noto Sans CJK SC", "Noto Sans CJK JP", "Microsoft YaHei", "Arial Unicode MS"}


def draw_heat_maps(explanation: Explanation, file: BinaryIO, kind: str) -> bool:
    """`kind` is "png", "pdf" or "svg". Returns whether every character could be drawn."""
    style = {
        "font.family": ["DejaVu Sans", *sorted(_FALLBACK_FONTS.intersection(get_font_names()))],
        "font.size": 9,
        "svg.fonttype": "none",  # The viewer then draws the text, with all of its fonts.
        "text.parse_math": False,  # Or "$5 to $6" would be set as a formula.
    }
    with matplotlib.style.context(["default", style]), warnings.catch_warnings(record=True) as said:
        warnings.simplefilter("always")
        _figure(explanation).savefig(file, format=kind, bbox_inches="tight", pad_inches=0.2)
    return kind == "svg" or not any("Glyph" in str(warning.message) for warning in said)


def _figure(explanation: Explanation) -> Figure:
    """The figure is an inch square, so that places are in inches; saving crops to what is drawn."""
    figure = Figure(figsize=(1, 1), dpi=120)
    heading = _heading(explanation)
    figure.text(0, 0, heading, size=11, va="bottom", linespacing=1.4)
    tokens = [_label(text, _TOKEN_CHARACTERS) for text in explanation.window.texts]
    height = _CELL * len(explanation.steps)
    top = -_LINE
    for title, weights in (("Attention", explanation.attention), ("Copying", explanation.copying)):
        if weights is None:
            continue
        top -= _LINE
        figure.text(0, top + _LINE / 3, title, size=11, weight="bold")
        offset = len(tokens) - weights.shape[1]
        for first in range(offset, len(tokens), _COLUMNS):
            band = range(first, min(first + _COLUMNS, len(tokens)))
            axes = figure.add_axes((0, top - height, _CELL * len(band), height))
            _draw_band(axes, explanation, weights[:, first - offset : band.stop - offset], band)
            top -= height + _LINE + _CHARACTER * max(len(tokens[at]) for at in band)
    scale = figure.add_axes((0, top - _LINE, 3, _LINE / 2))
    colours = ScalarMappable(PowerNorm(_GAMMA, 0, 1), _COLOURS)
    figure.colorbar(colours, scale, orientation="horizontal", ticks=[0, 0.05, 0.2, 0.5, 1])
    scale.set_xlabel(
        "Rows: what each step wrote, and its probability.\n"
        "Columns: the tokens that the model read, with the turn in bold.",
        loc="left",
    )
    return figure


def _draw_band(axes: Axes, explanation: Explanation, weights: np.ndarray, band: range) -> None:
    window = explanation.window
    axes.imshow(weights, _COLOURS, PowerNorm(_GAMMA, 0, 1), aspect="auto", interpolation="none")
    tokens = [_label(window.texts[at], _TOKEN_CHARACTERS) for at in band]
    axes.set_xticks(range(len(band)), tokens, rotation=55, ha="right", rotation_mode="anchor")
    steps = zip(explanation.steps, explanation.probabilities, strict=True)
    axes.set_yticks(
        range(len(weights)), [f"{_label(s, _STEP_CHARACTERS)}  {p:.2f}" for s, p in steps]
    )
    axes.tick_params(length=0)
    for column, (at, label) in enumerate(zip(band, axes.get_xticklabels(), strict=True)):
        if at >= window.utterance_start:
            label.set_fontweight("bold")
        if column and not window.continues[at - 1]:
            axes.axvline(column - 0.5, color="grey", linewidth=0.8)


def _heading(explanation: Explanation) -> str:
    answer = explanation.answer
    lines = textwrap.wrap(_label(" ".join(answer.text.split()), 400), 90)
    verdict = ", too low, so the turn would stay as it was" if explanation.withheld else ""
    return "\n".join([*lines, f"Confidence {answer.confidence:.2f}{verdict}"])


def _label(text: str, limit: int) -> str:
    """Control characters and lone surrogates are spelled out, since no picture can hold them."""
    text = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) or _END
    half = limit // 2
    return text if len(text) <= limit else f"{text[:half]}…{text[1 - half :]}"
