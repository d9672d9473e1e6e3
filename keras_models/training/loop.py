"""Gradient descent, with validation, early stopping and a checkpoint after each epoch.

This is not `keras.Model.fit`, because a resumed run must end with the weights of an unbroken one.
`EarlyStopping` forgets its count and its best weights whenever training starts. `BackupAndRestore`
keeps neither, and cannot read the checkpoints of earlier releases. A `LearningRateSchedule` counts
steps, whose number is not known ahead when batches are grouped by length, so ours counts turns.
"""

import logging
import math
from collections.abc import Callable, Iterable
from typing import NamedTuple

import keras
import numpy as np
from tqdm import tqdm

from gecor_infer import GecorError
from keras_models.arrays.batches import Batch
from keras_models.export.model_file import Tensors
from keras_models.models.network import Network
from keras_models.training.checkpoint import Checkpoint, Progress
from keras_models.training.recipes import Schedule

_log = logging.getLogger(__name__)

_WARM_UP = 0.02


class Epochs(NamedTuple):
    batches: Callable[[int], Iterable[Batch]]
    """Those of an epoch, counted from 0. They depend on its number alone, so a run can resume."""
    examples: int
    """In each."""


class Validation(NamedTuple):
    score: float
    """Higher is better."""
    summary: str


def prepare(network: Network, schedule: Schedule) -> None:
    optimizer = keras.optimizers.AdamW(
        schedule.learning_rate, schedule.weight_decay, beta_2=0.98, global_clipnorm=5.0
    )
    network.compile(
        optimizer,
        loss=lambda present, log_probability: -present * log_probability,
        # TensorFlow's XLA cannot differentiate through a scan.
        jit_compile=keras.backend.backend() == "jax",
    )
    optimizer.build(network.trainable_variables)


def fit(
    network: Network,
    schedule: Schedule,
    epochs: Epochs,
    validate: Callable[[Tensors], Validation],
    checkpoint: Checkpoint,
) -> Tensors:
    """Returns the weights to keep."""
    prepare(network, schedule)
    _log.info("Using %s on %s", keras.backend.backend(), keras.distribution.list_devices()[0])
    progress = checkpoint.restore(network)
    if progress.epochs:
        _log.info("Resuming after epoch %d, from %s", progress.epochs, checkpoint.path)
    while not _finished(progress, schedule):
        loss = _run_epoch(network, schedule, epochs, progress.epochs)
        tensors = network.tensors()
        score, summary = validate(tensors)
        progress.epochs += 1
        if schedule.patience is not None and score >= progress.best_score:
            progress = Progress(progress.epochs, progress.epochs, score, tensors)
        checkpoint.save(network, progress)
        _log.info("Epoch %d of %d: loss %.3f, %s", progress.epochs, schedule.epochs, loss, summary)
    if progress.best and progress.best_epoch < schedule.epochs:
        _log.info("Keeping epoch %d, which scored best", progress.best_epoch)
    return progress.best or network.tensors()


def _finished(progress: Progress, schedule: Schedule) -> bool:
    waited = progress.epochs - progress.best_epoch
    tired = schedule.patience is not None and waited >= schedule.patience
    return tired or progress.epochs >= schedule.epochs


def _run_epoch(network: Network, schedule: Schedule, epochs: Epochs, epoch: int) -> float:
    # Dropout draws from where an unbroken run would, and so needs no place in the checkpoint.
    for index, state in enumerate(v for v in network.variables if "seed_generator" in v.path):
        state.assign(np.random.default_rng([schedule.seed, epoch, index]).integers(2**30, size=2))
    seen, total = 0, 0.0
    name = f"Epoch {epoch + 1}"
    with tqdm(desc=name, total=epochs.examples, unit=" turns", leave=False, disable=None) as bar:
        for arrays, present in epochs.batches(epoch):
            count = int(present.sum())
            done = (epoch + min(1, (seen + count / 2) / epochs.examples)) / schedule.epochs
            share = min(done / _WARM_UP, (1 + math.cos(math.pi * done)) / 2)
            network.optimizer.learning_rate = schedule.learning_rate * share
            total += float(network.train_on_batch(arrays, present)) * len(present)
            if not math.isfinite(total):
                raise GecorError("training diverged; try another --seed")
            seen += count
            bar.update(count)
    return total / seen
