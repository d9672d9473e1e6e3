"""Train the bundled model on from an earlier one. Run the same command again to resume."""

import logging
import pickle
from dataclasses import replace
from pathlib import Path

import click
import numpy as np

from gecor_infer import GecorError, _engine
from gecor_infer.files import atomic_write, check_writable
from keras_models.arrays.vocabulary import common_words
from keras_models.corpus.mix import Corpus, validation
from keras_models.credits import bundled_credits
from keras_models.export.model_file import Tensors, read_model, to_bytes
from keras_models.metrics.evaluation import run_model
from keras_models.spec import Calibration, Decoding, ModelSpec, WindowLimits
from keras_models.training import recipes
from keras_models.training.shards import SHARD_EXAMPLES, Shards

_log = logging.getLogger(__name__)

SCHEDULE = recipes.Schedule(
    epochs=1,
    learning_rate=2e-3,
    dropout=0.15,
    word_dropout=0.06,
    batch_size=32,
    patience=None,
    seed=1,
)
TURNS = 800_000
WINDOW = WindowLimits(history=208, turns=24, user_turn=40, last_reply=96, selective=1)
DECODING = Decoding(beam=6, max_steps=10, length_penalty=0, min_confidence=0.0, keep_bar=0.18)
"""The last two were chosen on the development sets."""

# Every batch is padded to the most steps, and under 1% of rewrites need more than these.
_TRAINING_STEPS = 7

_CALIBRATED_ON = {
    "chat": None,
    "follow-ups": None,
    "canard": None,
    "camrest": None,
    "dictation": None,
}
"""How many held-out turns of a source count, where that is not 200. Real turns count in full."""


def grown(spec: ModelSpec) -> ModelSpec:
    size = spec.size._replace(cues=_engine.cue_rows(), terms=1)
    return replace(
        spec,
        size=size,
        window=WINDOW,
        decoding=DECODING,
        calibration=Calibration(asking_slope=1),
        credits=bundled_credits(),
    )


def prepare(folder: Path) -> None:
    """Fixes the corpus for the length of a run."""
    if (folder / "held_out.pickle").exists():
        return
    _log.info("Reading the corpus")
    corpus = Corpus()
    for name, content in (
        ("corpus", corpus),
        ("held_out", (validation(seed=0), common_words(corpus.well_cased))),
    ):
        with atomic_write(folder / f"{name}.pickle") as file:
            pickle.dump(content, file)


def train(start: Path, folder: Path, out: Path, schedule: recipes.Schedule) -> None:
    # Workers import this module again, and have no use for Keras.
    import keras

    from keras_models.export.parity import check_parity
    from keras_models.models import build_network
    from keras_models.training.calibration import calibrate
    from keras_models.training.checkpoint import Checkpoint
    from keras_models.training.loop import Epochs, Validation, fit

    spec, earlier = read_model(start)
    spec = grown(spec)
    held_out, common = pickle.loads((folder / "held_out.pickle").read_bytes())
    spec = replace(spec, common_words=tuple(common))

    def validate(tensors: Tensors) -> Validation:
        model = to_bytes(spec, tensors, int8=True)
        with atomic_write(folder / "latest.gguf") as file:
            file.write(model)
        scores = {
            name: run_model(model, examples[:600]).scores for name, examples in held_out.items()
        }
        summary = "; ".join(f"{name} {score}" for name, score in scores.items())
        return Validation(scores["chat"].em or 0, summary)

    brief = replace(spec, decoding=spec.decoding._replace(max_steps=_TRAINING_STEPS))
    shards = Shards(folder / "corpus.pickle", brief, schedule)
    with shards.pool:
        keras.utils.set_random_seed(schedule.seed)
        words = earlier["words.weight"]
        network = build_network(spec, schedule.dropout, words)
        # The words' vectors stay as they are, under a projection that starts by changing nothing.
        fresh = {weight.name: weight.numpy() for weight in network.weights}
        identity = {"vectors": words, "projection": np.eye(words.shape[1])}
        network.assign(
            fresh | dict(earlier) | identity | {"words.weight": 0 * fresh["words.weight"]}
        )
        checkpoint = Checkpoint(folder / "checkpoint.npz", str(schedule))
        tensors = fit(
            network, schedule, Epochs(shards.batches, SHARD_EXAMPLES), validate, checkpoint
        )

    examples = [e for name, part in held_out.items() for e in part[: _CALIBRATED_ON.get(name, 200)]]
    spec = calibrate(spec, tensors, examples)
    check_parity(spec, tensors, examples[::50])
    for path, int8 in (folder / "float32.gguf", False), (out, True):
        with atomic_write(path) as file:
            file.write(to_bytes(spec, tensors, int8))
        _log.info("Wrote %s", path)


@click.command(help=__doc__)
@click.option("--start", type=Path, required=True, help="The span model to start from.")
@click.option("--out", type=Path, required=True)
@click.option("--work", type=Path, default=Path("runs/default"), help="A folder for checkpoints.")
@click.option("--turns", type=click.IntRange(1), default=TURNS, help="How many to train on.")
@click.option("--batch-size", type=click.IntRange(1), default=SCHEDULE.batch_size)
@click.option("--seed", default=SCHEDULE.seed)
def main(start: Path, out: Path, work: Path, turns: int, batch_size: int, seed: int) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%X")
    for name in ("keras_models", __name__):
        logging.getLogger(name).setLevel(logging.INFO)
    epochs = -(-turns // SHARD_EXAMPLES)
    try:
        work.mkdir(parents=True, exist_ok=True)
        check_writable(out)
        prepare(work)
        train(start, work, out, replace(SCHEDULE, epochs=epochs, batch_size=batch_size, seed=seed))
    except (GecorError, OSError) as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
