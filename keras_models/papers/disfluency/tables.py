"""Tables 1 to 5, ours beside the paper's."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

from keras_models.papers.disfluency import with_resolver as resolver
from keras_models.papers.disfluency.predictions import Line, reply_scores, triggered_scores
from keras_models.papers.disfluency.responders import ANALYSIS, Run, read_json
from keras_models.papers.results import Figure, over_seeds, read_predictions

_METRICS = ("utterance_sequence", "utterance_word", "api_sequence", "api_word")
_TABLE_1 = {
    "babi/babi/seq2seq": (100, 100, 0.02, 66.4),
    "babi+/babi+/seq2seq": (100, 100, 0.2, 80.6),
    "babi/babi+/seq2seq": (81.4, 83.3, 0.0, 58.2),
    "babi+/babi/seq2seq": (100, 100, 0.2, 81.4),
    "babi/babi/attention": (100, 100, 100, 100),
    "babi+/babi+/attention": (100, 100, 98.7, 99.7),
    "babi/babi+/attention": (91.5, 92.8, 50.4, 90.1),
    "babi+/babi/attention": (100, 100, 99.2, 100),
    "babi/babi+/attention+resolver": (None, None, None, None),
}
_TABLE_2 = {
    "fullET/noET/attention": 97,
    "fullET/realET/attention": 98,
    "fullET/fullET/attention": 100,
    "realET/noET/attention": 94,
    "realET/realET/attention": 95,
    "noET/noET/attention": 94,
}
_TABLE_3 = {
    "correction/reparandum": (15.0, 89.4),
    "correction/editing_term": (37.3, 99.4),
    "correction/repair": (21.3, 93.5),
    "restart/reparandum": (27.4, 92.6),
    "restart/editing_term": (55.7, 99.2),
    "restart/repair": (35.2, 94.9),
}
_TABLE_4 = {"cuisine": 31.3, "location": 25.9, "price_range": 57.3, "party_size": 43.0}
_TABLE_5 = {
    "babi/babi/attention": (100, None),
    "babi+/babi/attention": (100, 54),
    "babi/babi+/attention": (66.6, None),
    "babi+/babi+/attention": (99.8, 86),
}


def analyses(runs: Sequence[Run], out: Path, corpus: str, name: str) -> list[dict]:
    """One for each seed of the attentive model that was trained on the corpus."""
    chosen = (run for run in runs if run[:2] == (corpus, "attention"))
    return [read_json(out / str(run) / ANALYSIS)[name] for run in chosen]


def figures(runs: Sequence[Run], out: Path) -> Iterator[Figure]:
    read = cache(read_predictions)

    def seeds(row: str, suffix: str = "") -> list[list[Line]]:
        corpus, test, model = row.split("/")
        files = [read(out / str(run)) for run in runs if run[:2] == (corpus, model)]
        return [[line for line in lines if line["test"] == test + suffix] for lines in files]

    paper: Mapping[str, float | None]
    for row, published in _TABLE_1.items():
        paper = dict(zip(_METRICS, published, strict=True))
        scores = list(map(reply_scores, seeds(row)))
        yield from over_seeds("1", row, scores, paper)
        if row.startswith("babi/babi+/attention"):
            paper = {"api_sequence_corrected": None, "api_sequence_uncorrected": None}
            yield from over_seeds("section 4.1", row, scores, paper)
    for row, sequence in _TABLE_2.items():
        paper = {"sequence": sequence, "api_sequence": None}
        yield from over_seeds("2", row, list(map(reply_scores, seeds(row))), paper)
    yield from _structure("responder", analyses(runs, out, "fullET", "structure"))
    yield from _structure("resolver", [read_json(out / resolver.PROBES)["structure"]])
    for slot, accuracy in _TABLE_4.items():
        yield from _probed(
            "4", slot, slot, analyses(runs, out, "babi+", "slots"), accuracy=accuracy
        )
    for row, (triggered, rate) in _TABLE_5.items():
        paper = {"triggered_accuracy": triggered, "trigger_rate": rate}
        scores = list(map(triggered_scores, seeds(row, "/triggered")))
        yield from over_seeds("5", row, scores, paper)
    for corpus in ("babi", "babi+"):
        row, scores = f"{corpus}/babi+/attention", analyses(runs, out, corpus, "attention")
        yield from over_seeds("figure 2", row, scores, {"attention_on_value": None})


def _structure(encoder: str, seeds: Sequence[dict]) -> Iterator[Figure]:
    for probe, published in _TABLE_3.items():
        precision, recall = published if encoder == "responder" else (None, None)
        row = f"{encoder}/{probe}"
        yield from _probed("3", row, probe, seeds, precision=precision, recall=recall)


def _probed(
    table: str, row: str, probe: str, seeds: Sequence[dict], **paper: float | None
) -> Iterator[Figure]:
    """Each score, and beside it that of the same probe on an untrained encoder."""
    yield from over_seeds(table, row, [seed["trained"][probe] for seed in seeds], paper)
    untrained = [seed["untrained"][probe] for seed in seeds]
    for figure in over_seeds(table, row, untrained, dict.fromkeys(paper)):
        yield figure._replace(metric=f"untrained_{figure.metric}")
