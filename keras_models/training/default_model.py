"""Train the bundled model. Run the same command again to resume."""

import argparse
import logging
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np

from gecor_infer import GecorError
from gecor_infer.files import atomic_write, check_writable
from keras_models.arrays.vocabulary import common_words, frequent_words
from keras_models.corpus.mix import Corpus, validation
from keras_models.datasets.function_words import FUNCTION_WORDS
from keras_models.export.model_file import Tensors, to_bytes
from keras_models.spec import SPECIAL_WORDS, ModelSpec
from keras_models.training import recipes
from keras_models.training.shards import Shards
from keras_models.training.validation import run_model
from keras_models.training.vectors import minilm_vectors

_log = logging.getLogger(__name__)

SCHEDULE = recipes.Schedule(
    epochs=30, learning_rate=3e-3, dropout=0.1, word_dropout=0.06, batch_size=64, patience=None
)
TURNS = 1_200_000
MIN_CONFIDENCE = 0.3
"""Chosen on the development sets."""

_VECTOR_SIZE = 256
_OWN_WORDS = 3000


def prepare(folder: Path) -> None:
    """Fixes the corpus and the vocabulary for the length of a run."""
    if (folder / "setup.pickle").exists():
        return
    _log.info("Reading the corpus")
    corpus = Corpus()
    sample = corpus.draw(150_000, seed=0)
    known = minilm_vectors(_VECTOR_SIZE)
    words = dict.fromkeys([*SPECIAL_WORDS, *frequent_words(sample)[:_OWN_WORDS], *known])
    spec = ModelSpec(
        "span",
        recipes.SPAN_SIZES,
        recipes.SPAN_DECODING,
        tuple(words)[: recipes.SPAN_VOCABULARY],
        FUNCTION_WORDS,
        tuple(common_words(sample)),
    )
    absent = np.zeros(_VECTOR_SIZE)
    vectors = np.array([known.get(word, absent) for word in spec.vocabulary], np.float16)
    for name, content in ("corpus", corpus), ("setup", (spec, vectors, validation(seed=0))):
        with atomic_write(folder / f"{name}.pickle") as file:
            pickle.dump(content, file)


def train(folder: Path, out: Path, schedule: recipes.Schedule, turns: int) -> None:
    # Workers import this module again, and have no use for Keras.
    import keras

    from keras_models.export.parity import check_parity
    from keras_models.models import build_network
    from keras_models.training.calibration import calibrate
    from keras_models.training.checkpoint import Checkpoint
    from keras_models.training.loop import Epochs, Validation, fit

    spec, vectors, held_out = pickle.loads((folder / "setup.pickle").read_bytes())

    def validate(tensors: Tensors) -> Validation:
        model = to_bytes(spec, tensors, int8=True)
        scores = {name: run_model(model, examples[:1000]) for name, examples in held_out.items()}
        summary = "; ".join(f"{name} {score}" for name, score in scores.items())
        return Validation(scores["scripts"].em, summary)

    # Every batch is padded to the most steps, and under 1% of rewrites need more than these.
    brief = replace(spec, decoding=spec.decoding._replace(max_steps=6))
    shards = Shards(folder / "corpus.pickle", brief, schedule, turns)
    with shards.pool:
        keras.utils.set_random_seed(schedule.seed)
        network = build_network(spec, schedule.dropout, vectors.astype(np.float32))
        epochs = Epochs(shards.batches, shards.epoch_examples)
        checkpoint = Checkpoint(folder / "checkpoint.npz", f"{turns} {schedule}")
        tensors = fit(network, schedule, epochs, validate, checkpoint)

    examples = [
        e for name, part in held_out.items() for e in part[: None if name == "scripts" else 700]
    ]
    spec = calibrate(spec, tensors, examples)
    spec = replace(spec, decoding=spec.decoding._replace(min_confidence=MIN_CONFIDENCE))
    check_parity(spec, tensors, examples[::50])
    for path, int8 in (folder / "float32.gguf", False), (out, True):
        with atomic_write(path) as file:
            file.write(to_bytes(spec, tensors, int8))
        _log.info("Wrote %s", path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--work", type=Path, default=Path("runs/default"), help="for checkpoints")
    parser.add_argument("--turns", type=int, default=TURNS, help="how many to train on")
    parser.add_argument("--batch-size", type=int, default=SCHEDULE.batch_size)
    parser.add_argument("--seed", type=int, default=SCHEDULE.seed)
    given = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    for name in ("keras_models", __name__):
        logging.getLogger(name).setLevel(logging.INFO)
    try:
        given.work.mkdir(parents=True, exist_ok=True)
        check_writable(given.out)
        prepare(given.work)
        schedule = replace(SCHEDULE, batch_size=given.batch_size, seed=given.seed)
        train(given.work, given.out, schedule, given.turns)
    except (GecorError, OSError) as error:
        raise SystemExit(f"Error: {error}") from None


if __name__ == "__main__":
    main()
