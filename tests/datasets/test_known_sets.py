import subprocess
import sys

import pytest

from gecor_infer.example import Example
from gecor_infer.messages import Message
from keras_models.datasets import camrest, load_known
from keras_models.datasets.errors import DataError


@pytest.mark.parametrize(
    ("name", "split", "size"),
    [
        ("camrest", "test", 539),
        ("canard", "validation", 3430),
        ("canard", "test", 5571),
        ("disfl-qa", "train", 7182),
        ("disfl-qa", "validation", 1000),
        ("mudoco", "validation", 1901),
        ("cast", "validation", 479),
        ("rewrite-zh", "train", 17000),
        ("rewrite-zh", "test", 2000),
    ],
)
def test_a_split_has_its_published_size(public_data, name, split, size):
    assert len(load_known(name, split)) == size


def test_mixed_camrest_has_the_papers_share_of_each_version(public_data):
    turns = [e for split in camrest.SPLITS for d in camrest.dialogues(split).values() for e in d]
    marked = [
        camrest.Exchange(e.number, "complete", e.ellipsis and "e", e.coreference and "c", "")
        for e in turns
    ]
    said = [exchange.said("mixed") for exchange in marked]
    assert (len(said), said.count("e"), said.count("c")) == (2744, 633, 698)


@pytest.mark.parametrize("name", ["camrest", "canard", "babi-plus"])
def test_no_conversation_is_in_two_splits(public_data, name):
    train, validation = (
        {e.conversation for e in load_known(name, split)} for split in ("train", "validation")
    )
    assert train and validation and not train & validation


def test_canard_training_histories_open_with_the_first_rewrite(tmp_path, monkeypatch):
    monkeypatch.setenv("GECOR_DATA", str(tmp_path))
    (tmp_path / "canard").mkdir()
    parts = {
        "question": ["Who is she?", "Did she sing?", "Was it long?"],
        "rewrite": ["Who is Ada?", "Did Ada sing?", "Was the concert long?"],
        "answer.tokens": ["ada", "ada", "concert"],
    }
    for part, texts in parts.items():
        lines = "".join(f"d_q#{i}\t{text}\n" for i, text in enumerate(texts))
        (tmp_path / f"canard/train.{part}.tsv").write_text(lines)
    assert load_known("canard", "train") == [
        Example((Message("user", "Who is Ada?"),), "Did she sing?", "Did Ada sing?", "canard/d")
    ]


@pytest.mark.parametrize(
    ("name", "split", "message"),
    [
        ("camrst", "test", "not a known set.*camrest"),
        ("cast", "train", 'no "train" split.*validation'),
        ("disfl-qa", "test", "not downloaded.*gecor data fetch disfl-qa"),
        ("disfl-qa", "train", "damaged.*gecor data fetch disfl-qa"),
    ],
)
def test_an_unusable_set_names_its_remedy(tmp_path, monkeypatch, name, split, message):
    monkeypatch.setenv("GECOR_DATA", str(tmp_path))
    (tmp_path / "disfl_qa").mkdir()
    (tmp_path / "disfl_qa/train.json").write_text('{"cut": ')
    with pytest.raises(DataError, match=message):
        load_known(name, split)


def test_readers_and_metrics_do_not_import_keras():
    code = (
        "import sys, keras_models.datasets.fetch, keras_models.metrics.resolution;"
        "sys.exit('keras' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
