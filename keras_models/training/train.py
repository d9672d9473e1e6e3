"""`gecor train`: from examples to a checked model file."""

import hashlib
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

import keras

from gecor_infer.example import Example
from gecor_infer.files import atomic_write
from keras_models.architectures import codec_for
from keras_models.arrays.batches import Batch, make_batches
from keras_models.corpus.renaming import swap_names
from keras_models.credits import Credit
from keras_models.datasets.errors import DataError
from keras_models.export.model_file import Tensors, read_model, to_bytes
from keras_models.export.parity import check_parity
from keras_models.metrics.evaluation import run_model
from keras_models.models import build_network
from keras_models.models.network import Network
from keras_models.spec import ModelSpec
from keras_models.training import fine_tuning
from keras_models.training.calibration import calibrate, with_threshold
from keras_models.training.checkpoint import Checkpoint
from keras_models.training.loop import Epochs, Validation, fit
from keras_models.training.loose_rewrites import Tightened, are_paraphrases, tighten
from keras_models.training.recipes import Schedule, schedule_for, spec_for
from keras_models.training.vectors import read_glove

_log = logging.getLogger(__name__)

_PARITY_TURNS = 64


@dataclass(frozen=True)
class Job:
    examples: Sequence[Example]
    held_out: Sequence[Example]
    out: Path
    epochs: int | None = None
    seed: int = 0
    int8: bool = True
    credits: tuple[Credit, ...] = ()
    """Of the examples. The model adds them to those that it has."""

    @property
    def checkpoint(self) -> Path:
        return self.out.with_name(f"{self.out.name}.checkpoint")

    def adjust(self, schedule: Schedule) -> Schedule:
        return replace(schedule, epochs=self.epochs or schedule.epochs, seed=self.seed)


def train_new(job: Job, architecture: str, vectors: Path | None = None) -> list[str]:
    """Returns the lines of its report."""
    spec = spec_for(architecture, job.examples)
    schedule = job.adjust(schedule_for(architecture, len(job.examples)))
    keras.utils.set_random_seed(job.seed)
    table = read_glove(vectors, spec.vocabulary) if vectors else None
    network = build_network(spec, schedule.dropout, table)
    warnings = _warn(fine_tuning.balance_warning(job.examples))
    digest = None if table is None else hashlib.sha256(table.tobytes()).hexdigest()
    job, usable = _tightened(spec, job)
    tensors = fit_examples(
        network, schedule, job, f"{architecture} {digest}", turns=usable.examples
    )
    spec = with_threshold(calibrate(spec, tensors, job.held_out), tensors, job.held_out)
    after = run_model(export(spec, tensors, job), job.held_out)
    return [
        *usable.report(),
        f"On {len(job.held_out)} held-out turns:",
        f"  doing nothing  {after.doing_nothing}",
        f"  new model      {after.scores}",
        *warnings,
    ]


def fine_tune(job: Job, base: Path) -> list[str]:
    """Returns the lines of its report. The held-out turns choose nothing but the calibration."""
    spec, tensors = read_model(base)
    original = base.read_bytes()
    warnings = _warn(
        fine_tuning.language_warning(spec, job.examples), fine_tuning.balance_warning(job.examples)
    )
    spec, tensors = fine_tuning.with_new_words(spec, tensors, job.examples)
    schedule = job.adjust(fine_tuning.fine_tuning_schedule(len(job.examples)))
    network = build_network(spec, schedule.dropout)
    network.assign(tensors)
    rehearsal = fine_tuning.Rehearsal(spec, len(job.examples))
    job, usable = _tightened(spec, job)
    origin = hashlib.sha256(original).hexdigest()
    tensors = fit_examples(network, schedule, job, origin, rehearsal, usable.examples)
    spec = calibrate(spec, tensors, job.held_out, fine_tuning.CALIBRATION_PRIOR)
    model = export(spec, tensors, job)
    before, after = run_model(original, job.held_out), run_model(model, job.held_out)
    return [
        *usable.report(),
        f"On {len(job.held_out)} held-out turns:",
        f"  before  {before.scores}",
        f"  after   {after.scores}",
        fine_tuning.verdict(before, after),
        *(fine_tuning.losses(original, model) if fine_tuning.is_descendant(spec) else ()),
        *warnings,
    ]


def _tightened(spec: ModelSpec, job: Job) -> tuple[Job, Tightened]:
    """The job with held-out turns that the model could get right, and the turns to learn from."""
    paraphrases = are_paraphrases(job.examples)
    if paraphrases:
        job = replace(job, held_out=tighten(spec, job.held_out, True).examples or job.held_out)
    return job, tighten(spec, job.examples, paraphrases)


def fit_examples(
    network: Network,
    schedule: Schedule,
    job: Job,
    origin: str,
    rehearsal: fine_tuning.Rehearsal | None = None,
    turns: Sequence[Example] | None = None,
) -> Tensors:
    """`origin` names whatever else the run depends on. `turns` stand in for the job's examples."""
    spec = network.spec
    codec = codec_for(spec)
    given = job.examples if turns is None else turns
    usable = [example for example in given if codec.encode(example, Random(0))]
    reason = "too long, or their rewrites use words that are not in the conversation"
    if not usable:
        raise DataError(f"no turn can be learned from: all are {reason}")
    _log.info("Training on %d turns", len(usable))
    if len(usable) < len(job.examples):
        _log.info("Left out %d turns that are %s", len(job.examples) - len(usable), reason)

    def batches(epoch: int) -> list[Batch]:
        rng = Random(f"{schedule.seed}/{epoch}")
        rows = (
            (
                rng.random() < schedule.renamed
                and codec.encode(swap_names(e, rng), rng, schedule.word_dropout)
            )
            or codec.encode(e, rng, schedule.word_dropout)
            for e in [*usable, *(rehearsal.draw(rng) if rehearsal else ())]
        )
        return make_batches(rows, codec.lengths, schedule.batch_size, rng)

    def validate(tensors: Tensors) -> Validation:
        scores = run_model(to_bytes(spec, tensors), job.held_out).scores
        return Validation(scores.em or 0, f"held-out {scores}")

    run = hashlib.sha256(f"{origin} {schedule.epochs} {schedule.seed}".encode())
    for example in job.examples:
        run.update(
            ascii([*map(tuple, example.history), example.utterance, example.rewrite]).encode()
        )
    checkpoint = Checkpoint(job.checkpoint, run.hexdigest())
    epochs = Epochs(batches, len(usable) + (rehearsal.size if rehearsal else 0))
    return fit(network, schedule, epochs, validate, checkpoint)


def export(spec: ModelSpec, tensors: Tensors, job: Job) -> bytes:
    parity = check_parity(spec, tensors, [*job.held_out, *job.examples][:_PARITY_TURNS])
    _log.info(
        "The engine agrees with Keras on %d turns, to %.0e", parity.answers, parity.difference
    )
    credits = tuple(dict.fromkeys((*spec.credits, *job.credits)))
    model = to_bytes(replace(spec, credits=credits), tensors, job.int8)
    with atomic_write(job.out) as file:
        file.write(model)
    job.checkpoint.unlink()
    return model


def _warn(*warnings: str | None) -> list[str]:
    """Before training, when there is time to stop it, and again in the report."""
    given = list(filter(None, warnings))
    for warning in given:
        _log.warning(warning)
    return given
