"""A model file says what its weights learnt from."""

import csv
from dataclasses import replace
from pathlib import Path

import gguf

from keras_models.credits import bundled_credits, credits_of
from keras_models.datasets import KNOWN_SETS
from keras_models.datasets.fetch import MANIFEST
from keras_models.datasets.load import credits_for
from keras_models.export.model_file import read_model, to_bytes

UNCREDITED = Path(__file__).parents[1] / "fixtures/v1/span.gguf"


def test_every_set_that_can_be_fetched_is_credited():
    rows = csv.DictReader(MANIFEST.read_text("utf-8").splitlines(), delimiter="\t")
    for credit in credits_of({row["file"].split("/")[0] for row in rows}):
        assert all(credit), credit
    assert all(map(credits_for, KNOWN_SETS))
    assert credits_for("./camrest") == ()


def test_any_reader_of_gguf_finds_the_credits(tmp_path):
    spec, tensors = read_model(UNCREDITED)
    assert spec.credits == ()
    credits = credits_of(["oasst", "canard", "sgd"])
    (path := tmp_path / "model.gguf").write_bytes(to_bytes(replace(spec, credits=credits), tensors))
    keys = {name: field.contents() for name, field in gguf.GGUFReader(path).fields.items()}
    assert keys["general.license"] == "Apache-2.0 AND CC-BY-SA-4.0"
    assert keys["general.dataset.count"] == 3
    assert keys["general.dataset.0.author"] == "Köpf et al. 2023"
    assert keys["general.dataset.1.name"] == "CANARD"


def test_credits_are_read_back_whole(tmp_path):
    spec, tensors = read_model(UNCREDITED)
    spec = replace(spec, credits=bundled_credits())
    (path := tmp_path / "model.gguf").write_bytes(to_bytes(spec, tensors))
    assert read_model(path)[0].credits == spec.credits
