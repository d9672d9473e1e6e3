"""`gecor train --arch multitask|tscp`: from labelled dialogues to a checked model file."""

import logging
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

import keras

from gecor_infer.agent.belief import MARKERS, Belief
from gecor_infer.agent.model import DialogueModel
from gecor_infer.files import atomic_write
from keras_models.architectures import PAPER_SIZES, PAPER_VOCABULARY
from keras_models.arrays.batches import Batch, make_batches
from keras_models.credits import credits_of
from keras_models.export.model_file import Tensors, to_bytes
from keras_models.export.parity import require_parity
from keras_models.papers.dialogue.arrays import DialogueCodec, dialogue_words, lessons
from keras_models.papers.dialogue.network import DialogueNetwork
from keras_models.papers.dialogue.parity import dialogue_parity
from keras_models.papers.dialogue.reinforcement import Explorer
from keras_models.papers.digest import digest
from keras_models.papers.predictions import predict, score_dialogues
from keras_models.papers.restaurants import Dialogues, Domain
from keras_models.spec import SPECIAL_WORDS, Decoding, ModelSpec, Sizes, WindowLimits
from keras_models.training.checkpoint import Checkpoint
from keras_models.training.loop import Epochs, Validation, fit
from keras_models.training.recipes import Schedule
from keras_models.training.vectors import read_glove

_log = logging.getLogger(__name__)

# To a dialogue model, the length penalty is a bonus for each word of a reply, in nats.
_DECODING = Decoding(beam=10, max_steps=72, length_penalty=0.5)
_WINDOW = WindowLimits(utterance=64, history=140)
# The last epoch is kept, since 54 dialogues are too few to choose one.
_SUPERVISED = Schedule(epochs=24, learning_rate=8e-3, dropout=0.3, patience=None)
_REINFORCED = Schedule(epochs=4, learning_rate=5e-4, dropout=0.3, patience=4)
_PARITY_DIALOGUES = 8


@dataclass(frozen=True)
class DialogueJob:
    architecture: str
    dialogues: Dialogues
    held_out: Dialogues
    domain: Domain
    out: Path
    epochs: int | None = None
    seed: int = 0
    int8: bool = True
    vectors: Path | None = None
    size: Sizes = PAPER_SIZES

    def checkpoint(self, stage: str) -> Checkpoint:
        settings = self.architecture, self.epochs, self.seed, self.vectors, self.size
        path = self.out.with_name(f"{self.out.name}.{stage}.checkpoint")
        return Checkpoint(path, digest(settings, self.dialogues))

    def validate(self, spec: ModelSpec, tensors: Tensors, beam: int | None = None) -> Validation:
        model = DialogueModel(to_bytes(spec, tensors, self.int8))
        predictions = predict(model, self.held_out, self.domain.database, beam)
        scores = score_dialogues(list(predictions), self.domain.ontology)
        names = {"success_f1": "Success F1", "entity_match": "entity match", "em": "EM"}
        shown = (f"{name} {scores[m] or 0:.1f}" for m, name in names.items() if m in scores)
        return Validation(scores["success_f1"] or 0, f"held-out {', '.join(shown)}")


def train_dialogue(job: DialogueJob) -> str:
    """Writes the model, and returns its scores on the held-out dialogues."""
    counts = Counter(
        word for turns in job.dialogues.values() for turn in turns for word in dialogue_words(turn)
    )
    words = (*SPECIAL_WORDS, *MARKERS, *(word for word, _ in counts.most_common()))
    spec = ModelSpec(
        job.architecture,
        job.size,
        _DECODING,
        words[:PAPER_VOCABULARY],
        window=_WINDOW,
        credits=credits_of(["camrest"]),
    )
    keras.utils.set_random_seed(job.seed)
    vectors = read_glove(job.vectors, spec.vocabulary) if job.vectors else None
    network = DialogueNetwork(spec, _SUPERVISED.dropout, vectors)

    tensors = _supervise(network, job)
    if not network.rewrites:
        _log.info("Before reinforcement learning: %s", job.validate(spec, tensors).summary)
        tensors = _reinforce(network, job)

    sample = dict(islice(job.held_out.items(), _PARITY_DIALOGUES))
    require_parity(dialogue_parity(spec, tensors, sample, job.domain.database))
    with atomic_write(job.out) as file:
        file.write(to_bytes(spec, tensors, job.int8))
    for stage in ("supervised", "reinforced"):
        job.checkpoint(stage).path.unlink(missing_ok=True)
    return job.validate(spec, tensors).summary


def _supervise(network: DialogueNetwork, job: DialogueJob) -> Tensors:
    schedule = replace(_SUPERVISED, epochs=job.epochs or _SUPERVISED.epochs, seed=job.seed)
    codec = DialogueCodec(network.spec, job.domain.database)
    usable = [x for x in lessons(job.dialogues, _WINDOW.history) if codec.fits(codec.row(x))]
    _log.info("Training on %d turns", len(usable))

    def batches(epoch: int) -> list[Batch]:
        rng = Random(f"{job.seed}/{epoch}")
        rows = (codec.row(x, codec.hidden_words(x, rng, schedule.word_dropout)) for x in usable)
        return make_batches(rows, codec.lengths, schedule.batch_size, rng)

    return fit(
        network,
        schedule,
        Epochs(batches, len(usable)),
        lambda tensors: job.validate(network.spec, tensors, beam=1),
        job.checkpoint("supervised"),
    )


def _reinforce(network: DialogueNetwork, job: DialogueJob) -> Tensors:
    schedule = replace(_REINFORCED, seed=job.seed)
    codec, explorer = DialogueCodec(network.spec, job.domain.database), Explorer(network)
    asking = (x for x in lessons(job.dialogues, _WINDOW.history) if Belief.read(x.belief).requests)
    rows = list(filter(codec.fits, map(codec.row, asking)))
    _log.info("Reinforcement learning on the %d turns that ask for something", len(rows))

    def batches(epoch: int) -> Iterator[Batch]:
        rng = Random(f"{job.seed}/reinforced/{epoch}")
        for batch in make_batches(rows, codec.longest, schedule.batch_size, rng):
            yield explorer.explore(batch, rng)

    return fit(
        network,
        schedule,
        Epochs(batches, len(rows)),
        lambda tensors: job.validate(network.spec, tensors),
        job.checkpoint("reinforced"),
    )
