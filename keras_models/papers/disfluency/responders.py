"""One run: trains a responder, tests it, and looks inside it."""

import json
import logging
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import keras

from gecor_infer import InputError
from gecor_infer.files import atomic_write
from gecor_infer.responder import Responder
from keras_models.credits import credits_of
from keras_models.export.model_file import read_model, to_bytes
from keras_models.papers.disfluency import probes
from keras_models.papers.disfluency.attention import summarise_attention
from keras_models.papers.disfluency.corpora import PUBLIC, dialogues, is_api_call, labelled
from keras_models.papers.disfluency.predictions import Line, reply_lines, triggered_lines
from keras_models.papers.disfluency.training import responder_spec, train_responder
from keras_models.papers.results import write_predictions
from keras_models.spec import RESPONDERS, Sizes
from keras_models.training.recipes import Schedule

_log = logging.getLogger(__name__)

SIZES = Sizes(embedding=128, encoder=500, decoder=500)
SCHEDULE = Schedule(epochs=5, learning_rate=2e-3, dropout=0.1, batch_size=8, patience=None)

MODEL = "model.gguf"
ANALYSIS = "analysis.json"

TESTS = {
    "babi": ("babi", "babi+"),
    "babi+": ("babi+", "babi"),
    "fullET": ("noET", "realET", "fullET"),
    "realET": ("noET", "realET"),
    "noET": ("noET",),
}
"""The corpora that a model is tested on, by the one that it is trained on."""

_HELD_OUT = 200


class Run(NamedTuple):
    corpus: str
    model: str
    seed: int

    def __str__(self) -> str:
        return f"{self.corpus}/{self.model}/seed{self.seed}"


def finish(run: Run, folder: Path) -> None:
    """Every figure comes from the int8 file, and every reply from the engine."""
    if not (folder / MODEL).exists():
        _train(run, folder)
    responder = Responder(folder / MODEL)
    lines: list[Line] = []
    for test in TESTS[run.corpus]:
        tested = dialogues(test, "tst")
        lines += reply_lines(responder, test, tested)
        if run.model == "attention" and test in PUBLIC:
            lines += triggered_lines(responder, test, tested)
    if run.model == "attention":
        _log.info("Analysing %s", run)
        write_json(folder / ANALYSIS, _analyse(run, folder / MODEL, lines))
    write_predictions(folder, lines)


def write_json(path: Path, value: Any) -> None:
    with atomic_write(path) as file:
        file.write(json.dumps(value).encode() + b"\n")


def read_json(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        raise InputError(f"{path} is missing or damaged; delete its folder to repeat it") from None


def _train(run: Run, folder: Path) -> None:
    examples, held_out = dialogues(run.corpus, "trn"), dialogues(run.corpus, "dev")[:_HELD_OUT]
    spec = responder_spec(RESPONDERS[run.model], SIZES, examples)
    schedule = replace(SCHEDULE, seed=run.seed)
    tensors = train_responder(spec, schedule, examples, held_out, folder / f"{MODEL}.checkpoint")
    credits = credits_of(["babi", "babi_plus"] if run.corpus == "babi+" else ["babi"])
    with atomic_write(folder / MODEL) as file:
        file.write(to_bytes(replace(spec, credits=credits), tensors, int8=True))


def _analyse(run: Run, model: Path, lines: list[Line]) -> dict[str, Any]:
    spec, tensors = read_model(model, Responder)
    encoders = {"trained": tensors, "untrained": None}
    keras.utils.set_random_seed(run.seed)
    analysis = {}
    if run.corpus in PUBLIC:
        calls = [
            line["prediction"]
            for line in lines
            if line["test"] == "babi+" and is_api_call(line["reference"])
        ]
        analysis["attention"] = summarise_attention(spec, tensors, dialogues("babi+", "tst"), calls)
    if run.corpus == "babi+":
        probed = dialogues("babi+", "dev")
        analysis["slots"] = {
            name: probes.responder_slots(spec, weights, probed)
            for name, weights in encoders.items()
        }
    if run.corpus == "fullET":
        spoken = labelled("fullET", "dev")
        analysis["structure"] = {
            name: probes.responder_structure(spec, weights, spoken)
            for name, weights in encoders.items()
        }
    return analysis
