"""An evaluation as one web page, which loads nothing and runs no script."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from html import escape
from importlib.resources import files

from keras_models.datasets.example import ASSISTANT, USER
from keras_models.metrics.evaluation import ConfidenceBand, Evaluation, Outcome, Verdict
from keras_models.reports.chart import confidence_chart

ERRORS_SHOWN = 200
"""Of each kind."""

_TURNS_SHOWN = 4
_CHARACTERS_SHOWN = 600
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_PIECE = re.compile(r"\w+|\W")
_KINDS = {
    Verdict.FALSE_EDIT: ("False edits", "Complete turns that the model changed."),
    Verdict.MISSED: ("Missed", "Turns that need a rewrite, and came back as they were."),
    Verdict.WRONG: ("Wrong", "Turns that need a rewrite, and got one unlike the reference."),
}


def render_report(evaluation: Evaluation, data: str, model: str) -> str:
    """The page. `data` and `model` are names for its heading."""
    style = files(__package__).joinpath("page.css").read_text(encoding="utf-8")
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>GECOR on {escape(data)}</title>
<style>{style}</style>
</head>
<body>
<h1>GECOR on {escape(data)}</h1>
<p class="note">{len(evaluation.outcomes):,} turns, resolved by {escape(model)}.
Texts are compared as lower-cased words and punctuation marks.</p>
{_summary(evaluation)}
<section id="scores"><h2>Scores</h2>
{_table(("Percent", "Model", "Doing nothing"), evaluation.rows())}
</section>
{_confidence(evaluation.bands())}
{"".join(_errors(verdict, evaluation.with_verdict(verdict)) for verdict in _KINDS)}
</body>
</html>
"""


def _summary(evaluation: Evaluation) -> str:
    right = len(evaluation.with_verdict(Verdict.RIGHT))
    cards = [f'<a href="#scores"><b>{right:,}</b> Right</a>']
    for verdict, (name, _) in _KINDS.items():
        count = len(evaluation.with_verdict(verdict))
        cards.append(f'<a href="#{verdict.value}"><b>{count:,}</b> {name}</a>')
    return f"<nav>{''.join(cards)}</nav>"


def _confidence(bands: Sequence[ConfidenceBand]) -> str:
    total = sum(band.turns for band in bands)
    rows = []
    for i, band in enumerate(bands):
        kept = sum(other.turns for other in bands[i:])
        right = sum(other.turns * other.accuracy for other in bands[i:])
        rows.append((f"{band.low:.1f}", f"{kept / total:.1%}", f"{right / kept:.1%}"))
    return f"""<section id="confidence"><h2>Accuracy against confidence</h2>
<p class="note">Where confidence can be trusted, the points lie on the diagonal. The table shows
what each <code>--min-confidence</code> would do: the other turns come back marked as skipped.</p>
<div class="pair">{confidence_chart(bands)}
{_table(("Minimum confidence", "Turns answered", "Right among them"), rows)}</div>
</section>"""


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    head = "".join(f'<th scope="col">{name}</th>' for name in header)
    body = "".join(
        f'<tr><th scope="row">{name}</th>{"".join(f"<td>{cell}</td>" for cell in cells)}</tr>\n'
        for name, *cells in rows
    )
    return f"<table><thead><tr>{head}</tr></thead>\n<tbody>{body}</tbody></table>"


def _errors(verdict: Verdict, outcomes: list[Outcome]) -> str:
    name, meaning = _KINDS[verdict]
    shown = sorted(outcomes, key=lambda outcome: -outcome.result.confidence)[:ERRORS_SHOWN]
    if len(shown) < len(outcomes):
        meaning += f" These are the {len(shown)} of which the model was surest."
    elif shown:
        meaning += " The most confident come first."
    return f"""<details id="{verdict.value}" open>
<summary><h2>{name} ({len(outcomes):,})</h2></summary>
<p class="note">{meaning}</p>
{"".join(map(_error, shown))}</details>
"""


def _error(outcome: Outcome) -> str:
    example, result = outcome.example, outcome.result
    turns = [turn for turn in example.history if turn.role in (USER, ASSISTANT) and turn.content]
    earlier = "".join(
        _line(role, escape(_cut(text)), "history") for role, text in turns[-_TURNS_SHOWN:]
    )
    lines = [
        _line("said", escape(_cut(example.utterance)), "said"),
        _line("model", _marked(result.text, example.utterance), "output"),
        _line("reference", _marked(example.rewrite, example.utterance), "reference"),
    ]
    if outcome.best != result.text:
        lines.append(_line("withheld", _marked(outcome.best, example.utterance), "withheld"))
    notes = [f"confidence {result.confidence:.2f}"]
    if result.skipped:
        notes.append(f"skipped: {result.skipped.replace('_', ' ')}")
    if len(turns) > _TURNS_SHOWN:
        notes.append(f"last {_TURNS_SHOWN} of {len(turns):,} earlier turns shown")
    note = f'<p class="note">{" · ".join(notes)}</p>'
    return f"<article><dl>{earlier}{''.join(lines)}</dl>{note}</article>\n"


def _line(label: str, markup: str, kind: str) -> str:
    return f'<dt>{label}</dt><dd class="{kind}" dir="auto">{markup}</dd>'


def _marked(text: str, utterance: str) -> str:
    """The text as markup, with what the utterance lacks highlighted."""
    said, pieces = _PIECE.findall(_cut(utterance).lower()), _PIECE.findall(_cut(text))
    matcher = SequenceMatcher(None, said, [piece.lower() for piece in pieces], autojunk=False)
    markup = ""
    for change, _, _, start, end in matcher.get_opcodes():
        part = escape("".join(pieces[start:end]))
        markup += part if change == "equal" or not part.strip() else f"<mark>{part}</mark>"
    return markup


def _cut(text: str) -> str:
    return text if len(text) <= _CHARACTERS_SHOWN else text[:_CHARACTERS_SHOWN] + "…"
