"""Checks that the engine computes what Keras does, in each of a dialogue model's decoders."""

import keras
import numpy as np

from gecor_infer.agent.database import Database
from gecor_infer.agent.model import DialogueModel
from keras_models.arrays.batches import stack
from keras_models.export.model_file import Tensors, to_bytes
from keras_models.export.parity import Parity
from keras_models.papers.dialogue.arrays import DialogueCodec, Lesson
from keras_models.papers.dialogue.network import DialogueNetwork
from keras_models.papers.predictions import converse
from keras_models.papers.restaurants import Dialogues
from keras_models.spec import ModelSpec


def dialogue_parity(
    spec: ModelSpec, tensors: Tensors, dialogues: Dialogues, database: Database
) -> Parity:
    """Over the turns in which every decoder finishes its greedy answer."""
    codec = DialogueCodec(spec, database)
    model = DialogueModel(to_bytes(spec, tensors))
    rows, expected = [], []
    for _, state, turn, decoded in converse(model, dialogues, database, beam=1):
        log_probabilities = [written.log_probability for written in decoded if written]
        if np.isfinite(log_probabilities).all():
            words = (written.words if written else [] for written in decoded)
            rows.append(codec.row(Lesson(state, turn.utterance, *words)))
            expected.append(log_probabilities)
    if not rows:
        return Parity(0.0, 0.0, 0)
    lengths = {name: max(len(row[name]) for row in rows) for name in rows[0]}
    with keras.device("cpu:0"):
        network = DialogueNetwork(spec, 0.0, None)
        network.assign(tensors)
        batch = keras.tree.map_structure(keras.ops.convert_to_tensor, stack(rows, lengths))
        traces = keras.tree.map_structure(keras.ops.convert_to_numpy, network.traces(batch))
    found = np.stack([trace.log_probability.sum(-1) for trace in traces], -1)
    regret = max(trace.regret.max() for trace in traces)
    return Parity(float(np.abs(found - expected).max()), float(regret), len(rows))
