"""Files that an earlier release wrote still work."""

import json
import logging
import re
import shutil
from dataclasses import asdict

import numpy as np
import pytest
from fixtures.make_fixtures import CHECKPOINT_EPOCHS, INTERRUPTED_EPOCHS, checkpointed_run
from tiny_models import ARCHITECTURES, FIXTURES, model_path, tiny_model

import gecor_infer
from keras_models.export.model_file import to_bytes
from keras_models.models import build_network
from keras_models.training.train import fit_examples


def assert_answers_as_recorded(resolver, architecture, tolerance):
    recorded = json.loads(model_path(architecture).with_suffix(".json").read_text("utf-8"))
    assert {turn["answer"]["changed"] for turn in recorded} == {True, False}
    for turn in recorded:
        confidence = pytest.approx(turn["answer"]["confidence"], abs=tolerance)
        answer = resolver.resolve(turn["utterance"], turn["history"])
        assert asdict(answer) == turn["answer"] | {"confidence": confidence, "terms": []}


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_saved_model_answers_as_recorded(architecture):
    assert_answers_as_recorded(gecor_infer.load(model_path(architecture)), architecture, 1e-3)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_a_saved_model_loads_back_into_keras(architecture):
    spec, tensors = tiny_model(architecture)
    network = build_network(spec)
    network.assign(tensors)
    np.testing.assert_equal(network.tensors(), tensors)
    # Int8 products round their inputs too, and these are float32.
    assert_answers_as_recorded(
        gecor_infer.load(to_bytes(spec, network.tensors())), architecture, 0.02
    )


def test_a_span_model_of_version_2_answers_as_recorded():
    resolver = gecor_infer.load(FIXTURES / "v2/span.gguf")
    for turn in json.loads((FIXTURES / "v2/span.json").read_text("utf-8")):
        answer = resolver.resolve(turn["utterance"], turn["history"], terms=True)
        assert answer.text == turn["answer"]["text"]
        assert answer.confidence == pytest.approx(turn["answer"]["confidence"], abs=1e-3)
        assert answer.terms[0].text == turn["answer"]["terms"][0]["text"]


def test_a_saved_checkpoint_resumes(tmp_path, caplog):
    shutil.copy(FIXTURES / "v1/training.checkpoint", tmp_path)
    network, *run = checkpointed_run(FIXTURES / "v1", tmp_path / "training")
    with caplog.at_level(logging.INFO, "keras_models"):
        fit_examples(network, *run)
    losses = {int(e): float(x) for e, x in re.findall(r"Epoch (\d+) .* loss ([\d.]+)", caplog.text)}
    assert list(losses) == list(range(INTERRUPTED_EPOCHS + 1, CHECKPOINT_EPOCHS + 1))
    # Random weights lose over 25 nats a turn.
    assert max(losses.values()) < 20
