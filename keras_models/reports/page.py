"""An evaluation as one web page, which loads nothing and runs no script."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from jinja2 import Environment, PackageLoader, StrictUndefined

from gecor_infer.messages import ASSISTANT, USER
from keras_models.metrics.evaluation import ConfidenceBand, Evaluation, Verdict
from keras_models.reports.chart import confidence_chart

ERRORS_SHOWN = 200
"""Of each kind."""

_CHARACTERS_SHOWN = 600
_PIECE = re.compile(r"\w+|\W")


def render_report(evaluation: Evaluation, data: str, model: str) -> str:
    """The page. `data` and `model` are names for its heading."""
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters.update(cut=_cut, compared=_compared, thousands="{:,}".format)
    bands = evaluation.bands()
    return templates.get_template("page.html").render(
        data=data,
        model=model,
        evaluation=evaluation,
        outcomes={verdict.value: evaluation.with_verdict(verdict) for verdict in Verdict},
        chart=confidence_chart(bands),
        thresholds=_thresholds(bands),
        errors_shown=ERRORS_SHOWN,
        speakers=(USER, ASSISTANT),
    )


def _thresholds(bands: Sequence[ConfidenceBand]) -> Iterator[tuple[str, str, str]]:
    """A minimum confidence, the share of turns that it answers, and their accuracy."""
    total = sum(band.turns for band in bands)
    for i, band in enumerate(bands):
        kept = sum(other.turns for other in bands[i:])
        right = sum(other.turns * other.accuracy for other in bands[i:])
        yield f"{band.low:.1f}", f"{kept / total:.1%}", f"{right / kept:.1%}"


def _compared(text: str, utterance: str) -> Iterator[tuple[str, bool]]:
    """The text in parts, each with whether the utterance lacks it."""
    said, pieces = _PIECE.findall(_cut(utterance).lower()), _PIECE.findall(_cut(text))
    matcher = SequenceMatcher(None, said, [piece.lower() for piece in pieces], autojunk=False)
    for change, _, _, start, end in matcher.get_opcodes():
        part = "".join(pieces[start:end])
        yield part, change != "equal" and bool(part.strip())


def _cut(text: str) -> str:
    return text if len(text) <= _CHARACTERS_SHOWN else text[:_CHARACTERS_SHOWN] + "…"
