import json
import re

import pytest

from keras_models.datasets import labelled, load_known, plain
from keras_models.datasets.conversations import READERS
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS


def test_a_rewrite_is_spelled_from_spans_and_strings():
    texts = ["The Shard is tall.", "Where is it?"]
    assert labelled.spell([[1, 0, 9], [0, 0, 9, 1], "?"], texts) == "Where is the Shard?"


@pytest.mark.parametrize("reader", READERS)
def test_labels_hold_none_of_their_sets_own_words(reader):
    rewrites = [json.loads(row[5]) for row in labelled.labels(reader) if row[5]]
    strings = " ".join(piece for pieces in rewrites for piece in pieces if isinstance(piece, str))
    assert rewrites
    # Two rewrites spell a word otherwise than their conversation does.
    assert set(re.findall(r"\w+", strings.lower())) <= LOWER_FUNCTION_WORDS | {
        "s",
        "cheese",
        "monk",
    }


@pytest.mark.parametrize(
    ("name", "split", "turns"),
    [
        ("chat", "train", 12_966),
        ("chat", "validation", 1134),
        ("follow-ups", "train", 18862),
        ("follow-ups", "validation", 575),
        ("ikat", "validation", 272),
    ],
)
def test_every_label_finds_its_turn(public_data, name, split, turns):
    assert len(load_known(name, split)) == turns


def test_only_the_listed_rows_of_qrecc_are_read(public_data):
    assert len(plain.qrecc()) == 4099
