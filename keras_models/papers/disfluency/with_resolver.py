"""Beyond the paper: the bundled model in front of a responder, and the probes on its encoder."""

import hashlib
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path
from random import Random

import keras
import numpy as np

import gecor_infer
from gecor_infer.example import Example
from gecor_infer.resolver import BUNDLED_MODEL
from gecor_infer.responder import Responder
from keras_models.architectures import codec_for
from keras_models.arrays.codecs import Row
from keras_models.arrays.window import split_words
from keras_models.corpus.speaker import Word
from keras_models.datasets.babi import SILENCE
from keras_models.export.model_file import read_model
from keras_models.papers.disfluency.arrays import Dialogue
from keras_models.papers.disfluency.corpora import dialogues, labelled
from keras_models.papers.disfluency.predictions import reply_lines
from keras_models.papers.disfluency.probes import Labelled, encoder_states, probe_structure
from keras_models.papers.disfluency.responders import ANALYSIS, MODEL, Run, read_json, write_json
from keras_models.papers.results import PREDICTIONS, write_predictions

PROBES = Path("resolver", ANALYSIS)


def cleaned_run(run: Run) -> Run:
    return run._replace(model=f"{run.model}+resolver")


def refresh(runs: Sequence[Run], out: Path) -> None:
    """Computes what is missing, or was computed with another bundled model or responder."""
    resolver, bundled = gecor_infer.load(BUNDLED_MODEL), _digest(Path(BUNDLED_MODEL))
    for run in runs:
        folder, model = out / str(cleaned_run(run)), out / str(run) / MODEL
        responder = Responder(model)
        origin = {"resolver": bundled, "responder": _digest(model)}
        if (folder / PREDICTIONS).exists() and _is_current(folder / "origin.json", origin):
            continue
        said = dialogues("babi+", "tst")
        cleaned = [clean(resolver, dialogue) for dialogue in said]
        lines = [
            {**line, "cleaned": cleaned[line["dialogue"]][line["turn"]][0]}
            for line in reply_lines(responder, "babi+", said, heard=cleaned)
        ]
        folder.mkdir(parents=True, exist_ok=True)
        write_predictions(folder, lines)
        write_json(folder / "origin.json", origin)

    if not _is_current(out / PROBES, {"resolver": bundled}):
        structure = resolver_structure(Path(BUNDLED_MODEL), labelled("fullET", "dev"))
        (out / PROBES).parent.mkdir(exist_ok=True)
        write_json(out / PROBES, {"resolver": bundled, "structure": structure})


def clean(resolver: gecor_infer.Resolver, dialogue: Dialogue) -> Dialogue:
    """Each turn alone: given the history, a resolver would also complete "in paris"."""
    return [
        (said if said == SILENCE else resolver.resolve(said).text, reply)
        for said, reply in dialogue
    ]


def resolver_structure(model: Path, spoken: Labelled) -> dict[str, dict]:
    """Table 3 for a span model, which reads each turn alone. A word's state is its last token's."""
    spec, tensors = read_model(model)
    codec = codec_for(spec)
    rows: list[Row] = []
    places: list[tuple[int, int, int]] = []
    words: list[Word] = []
    for number, dialogue in enumerate(spoken):
        for said in (said for said, _ in dialogue if said.text != SILENCE):
            if row := codec.encode(Example((), said.text, said.text), Random(0)):
                ends = accumulate(len(split_words(word.text)) for word in said.words)
                places += [(number, len(rows), end - 1) for end in ends]
                words += said.words
                rows.append(row)
    numbers, turns, positions = np.array(places).T
    keras.utils.set_random_seed(0)
    return {
        name: probe_structure(encoder_states(spec, weights, rows)[turns, positions], words, numbers)
        for name, weights in {"trained": tensors, "untrained": None}.items()
    }


def _is_current(path: Path, origin: dict[str, str]) -> bool:
    return path.exists() and origin.items() <= read_json(path).items()


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
