"""Diagnostic classifiers: what a linear model can read from an encoder's states (section 5)."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_score, recall_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from keras_models.architectures import ARCHITECTURES
from keras_models.arrays.batches import stack
from keras_models.arrays.codecs import Row
from keras_models.corpus.speaker import Disfluent, Kind, Label, Word
from keras_models.datasets.babi import SILENCE
from keras_models.export.model_file import Tensors
from keras_models.models import build_network
from keras_models.papers.disfluency.arrays import Dialogue, ReplyCodec, turns_of
from keras_models.papers.disfluency.corpora import SLOT_OF, SLOTS
from keras_models.papers.disfluency.network import ResponderNetwork
from keras_models.spec import ModelSpec

KINDS = (Kind.CORRECTION, Kind.RESTART)
PARTS = (Label.REPARANDUM, Label.EDITING_TERM, Label.REPAIR)
DISTANCES = 30
"""Accuracy is also given at each of so many distances from a value's latest mention."""

Labelled = Sequence[Sequence[tuple[Disfluent, str]]]


def encoder_states(spec: ModelSpec, tensors: Tensors | None, rows: Sequence[Row]) -> np.ndarray:
    """(rows, tokens, size). Without tensors, those of an untrained network."""
    build = build_network if spec.architecture in ARCHITECTURES else ResponderNetwork
    network = build(spec, 0.0, None)
    if tensors is not None:
        network.assign(tensors)
    batch = stack(rows, {name: max(len(row[name]) for row in rows) for name in rows[0]})
    memory = network.encode(keras.tree.map_structure(keras.ops.convert_to_tensor, batch))
    return keras.ops.convert_to_numpy(memory.states)


def held_out_predictions(
    states: np.ndarray, labels: np.ndarray, dialogues: np.ndarray, balanced: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Learns from the even dialogues. Returns which words are in the odd ones, and their labels."""
    held_out = dialogues % 2 == 1
    # A loose tolerance ends the search long before the last decimal, which no table shows.
    linear = LogisticRegression(
        C=0.1, tol=1e-3, max_iter=1000, class_weight="balanced" if balanced else None
    )
    probe = make_pipeline(StandardScaler(), linear).fit(states[~held_out], labels[~held_out])
    return held_out, probe.predict(states[held_out])


def probe_structure(
    states: np.ndarray, words: Sequence[Word], dialogues: np.ndarray
) -> dict[str, dict[str, float]]:
    """Table 3: each part of each kind against all other words. states (words, size)."""
    scores = {}
    for kind in KINDS:
        for part in PARTS:
            labels = np.array([word.kind is kind and word.label is part for word in words])
            held_out, found = held_out_predictions(states, labels, dialogues, balanced=True)
            scores[f"{kind}/{part}"] = {
                "precision": 100 * precision_score(labels[held_out], found, zero_division=0),
                "recall": 100 * recall_score(labels[held_out], found),
            }
    return scores


def responder_structure(spec: ModelSpec, tensors: Tensors | None, labelled: Labelled) -> dict:
    """Over the words that the user speaks."""
    codec = ReplyCodec(spec)
    rows = [codec.row([(said.text, reply) for said, reply in dialogue]) for dialogue in labelled]
    places: list[tuple[int, int]] = []
    words: list[Word] = []
    for number, (dialogue, row) in enumerate(zip(labelled, rows, strict=True)):
        for (said, _), end in zip(dialogue, row["ends"], strict=True):
            if said.text != SILENCE:
                places += [(number, at + 1) for at in range(end - len(said.words), end)]
                words += said.words
    numbers, positions = np.array(places).T
    return probe_structure(encoder_states(spec, tensors, rows)[numbers, positions], words, numbers)


def slot_mentions(dialogues: Sequence[Dialogue], slot: str) -> list[tuple[int, int, str, int]]:
    """From its first mention on: the dialogue, the position, the latest value and its distance."""
    mentions = []
    for number, dialogue in enumerate(dialogues):
        latest = None
        # Position 0 holds the start marker.
        for position, word in enumerate(" ".join(turns_of(dialogue)).split(), 1):
            if SLOT_OF.get(word) == slot:
                latest = word, position
            if latest:
                mentions.append((number, position, latest[0], position - latest[1]))
    return mentions


def responder_slots(
    spec: ModelSpec, tensors: Tensors | None, dialogues: Sequence[Dialogue]
) -> dict[str, dict[str, Any]]:
    """Table 4 and figure 4."""
    states = encoder_states(spec, tensors, list(map(ReplyCodec(spec).row, dialogues)))
    scores = {}
    for slot in SLOTS:
        columns = zip(*slot_mentions(dialogues, slot), strict=True)
        numbers, positions, values, distances = map(np.array, columns)
        held_out, found = held_out_predictions(states[numbers, positions], values, numbers)
        right, distances = 100.0 * (found == values[held_out]), distances[held_out]
        reached = range(min(DISTANCES, distances.max() + 1))
        scores[slot] = {
            "accuracy": right.mean(),
            "by_distance": [right[distances == distance].mean() for distance in reached],
        }
    return scores
