"""From dialogues to a checked responder file."""

import logging
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from random import Random

import keras
import numpy as np

from gecor_infer import GecorError
from gecor_infer.responder import Responder
from keras_models.arrays.batches import Batch, make_batches
from keras_models.arrays.codecs import Row
from keras_models.export.model_file import Tensors, to_bytes
from keras_models.export.parity import TOLERANCE, Parity, trace_on_cpu
from keras_models.papers.digest import digest
from keras_models.papers.disfluency.arrays import Dialogue, ReplyCodec, turns_of, words_of
from keras_models.papers.disfluency.network import ResponderNetwork
from keras_models.spec import SPECIAL_WORDS, Decoding, ModelSpec, Sizes
from keras_models.training.checkpoint import Checkpoint
from keras_models.training.loop import Epochs, Validation, fit
from keras_models.training.recipes import Schedule

_log = logging.getLogger(__name__)

THREADS = min(8, os.cpu_count() or 1)

_PARITY_DIALOGUES = 8
# Attention takes most of the time, and all replies but a dialogue's last are stock phrases.
_EARLIER_REPLIES = 2


def responder_spec(architecture: str, size: Sizes, dialogues: Sequence[Dialogue]) -> ModelSpec:
    exchanges = [exchange for dialogue in dialogues for exchange in dialogue]
    words = {word for exchange in exchanges for turn in exchange for word in words_of(turn)}
    steps = max(len(words_of(reply)) for _, reply in exchanges) + 1
    return ModelSpec(architecture, size, Decoding(1, steps, 0.0), (*SPECIAL_WORDS, *sorted(words)))


def train_responder(
    spec: ModelSpec,
    schedule: Schedule,
    dialogues: Sequence[Dialogue],
    held_out: Sequence[Dialogue],
    checkpoint: Path,
) -> Tensors:
    """A batch holds `schedule.batch_size` dialogues, and has one of two shapes."""
    rows = list(map(ReplyCodec(spec).row, dialogues))
    sizes = sorted(len(row["words"]) for row in rows)

    def lengths(row: Row) -> dict[str, int]:
        words = min(n for n in (sizes[len(sizes) * 2 // 3], sizes[-1]) if n >= len(row["words"]))
        return {"words": words, "ends": _EARLIER_REPLIES + 1, "replies": _EARLIER_REPLIES + 1}

    def batches(epoch: int) -> list[Batch]:
        rng = Random(f"{schedule.seed}/{epoch}")
        return make_batches(
            [_some_replies(r, rng) for r in rows], lengths, schedule.batch_size, rng
        )

    def validate(tensors: Tensors) -> Validation:
        written = write_replies(Responder(to_bytes(spec, tensors, int8=True)), held_out)
        right = [w == [reply for _, reply in d] for w, d in zip(written, held_out, strict=True)]
        score = 100 * sum(right) / len(right)
        return Validation(score, f"{score:.1f}% of held-out dialogues without a mistake")

    keras.utils.set_random_seed(schedule.seed)
    network = ResponderNetwork(spec, schedule.dropout, None)
    run = digest(spec, schedule, dialogues)
    epochs = Epochs(batches, len(rows))
    tensors = fit(network, schedule, epochs, validate, Checkpoint(checkpoint, run))
    parity = responder_parity(spec, tensors, held_out[:_PARITY_DIALOGUES])
    if not max(parity.difference, parity.regret) <= TOLERANCE:
        raise GecorError(f"the engine and Keras disagree ({parity}); please report this as a bug")
    _log.info(
        "The engine agrees with Keras on %d replies, to %.0e", parity.answers, parity.difference
    )
    return tensors


def _some_replies(row: Row, rng: Random) -> Row:
    """The last, and a few of those before it."""
    last = len(row["ends"]) - 1
    chosen = [*rng.sample(range(last), min(last, _EARLIER_REPLIES)), last]
    return row | {"ends": row["ends"][chosen], "replies": row["replies"][chosen]}


def write_replies(responder: Responder, dialogues: Sequence[Dialogue]) -> list[list[str]]:
    """To each turn of the user, after the dialogue's own earlier replies."""
    with ThreadPoolExecutor(THREADS) as pool:
        written = pool.map(responder.replies, map(turns_of, dialogues))
        return [[reply.text for reply in replies] for replies in written]


def responder_parity(spec: ModelSpec, tensors: Tensors, dialogues: Sequence[Dialogue]) -> Parity:
    responder, codec = Responder(to_bytes(spec, tensors)), ReplyCodec(spec)
    rows, expected = [], []
    for dialogue in dialogues:
        replies = enumerate(responder.replies(turns_of(dialogue)))
        if finished := {i: reply for i, reply in replies if np.isfinite(reply.log_probability)}:
            rows.append(codec.row(dialogue, {i: reply.text for i, reply in finished.items()}))
            expected.append([reply.log_probability for reply in finished.values()])
    if not rows:
        return Parity(0.0, 0.0, 0)
    trace = trace_on_cpu(spec, tensors, rows, ResponderNetwork)
    found = trace.log_probability.reshape(len(rows), -1, codec.steps).sum(-1)
    errors = np.concatenate([f[: len(e)] - e for f, e in zip(found, expected, strict=True)])
    return Parity(float(np.abs(errors).max()), float(trace.regret.max()), len(errors))
