"""Confidence is the chance of being right."""

from dataclasses import replace

import numpy as np
import pytest
from scripted import edited
from tiny_models import EXAMPLES, FIXTURES, tiny_model

import gecor_infer
from gecor_infer.example import Example, alternating
from keras_models.export.model_file import read_model, to_bytes
from keras_models.metrics.evaluation import run_model
from keras_models.spec import Calibration
from keras_models.training import calibration


def disputed(examples, right_of_ten):
    """Ten copies of each turn. The model has learned them, so it gets the relabelled ones wrong."""
    return [e if i < right_of_ten else replace(e, rewrite="?") for e in examples for i in range(10)]


def test_changed_and_unchanged_answers_each_get_their_own_accuracy():
    spec, tensors = tiny_model("span")
    complete = [e for e in EXAMPLES if e.rewrite == e.utterance]
    incomplete = [e for e in EXAMPLES if e not in complete]
    calibrated = calibration.calibrate(
        spec, tensors, disputed(complete, 9) + disputed(incomplete, 6)
    )
    model = to_bytes(calibrated, tensors, int8=True)
    assert run_model(model, complete).confidence.mean() == pytest.approx(0.9, abs=0.03)
    assert run_model(model, incomplete).confidence.mean() == pytest.approx(0.6, abs=0.03)


def test_a_known_line_is_found_again(monkeypatch):
    rng = np.random.default_rng(0)
    log_odds = rng.uniform(-4, 6, 20_000)
    right = rng.random(len(log_odds)) < 1 / (1 + np.exp(1 - 0.5 * log_odds))
    outcomes = edited(right, ~right, 1 / (1 + np.exp(-log_odds)))
    monkeypatch.setattr(calibration, "run_model", lambda *_, **__: outcomes)
    spec, tensors = tiny_model("span")
    spec = replace(spec, calibration=Calibration(2, 2, 0.7, 0.3))
    # No answer was unchanged, so that line stays where it was.
    found = calibration.calibrate(spec, tensors, []).calibration
    assert found == pytest.approx((0.5, -1, 0.7, 0.3, 0, 0), abs=0.05)


def test_follow_up_questions_that_stay_get_a_line_of_their_own():
    spec, tensors = read_model(FIXTURES / "v2/span.gguf")
    history = alternating(["What is the Shard?", "A skyscraper in London."])
    question = Example(history, "What is Big Ben?", "What is Big Ben in London?")
    thanks = Example(history, "Thank you.", "Thank you.")
    spec = calibration.calibrate(spec, tensors, [question, thanks] * 50)
    resolver = gecor_infer.load(to_bytes(spec, tensors))
    asked, thanked = (resolver.resolve(e.utterance, history) for e in (question, thanks))
    assert (asked.changed, thanked.changed) == (False, False)
    assert asked.confidence < 0.5 < thanked.confidence


def test_the_engine_applies_the_line():
    spec, tensors = tiny_model("seq2seq")
    turns = [(e.utterance, e.history) for e in EXAMPLES]
    raw, calibrated = (
        gecor_infer.load(to_bytes(replace(spec, calibration=line), tensors)).resolve_batch(turns)
        for line in (Calibration(), Calibration(0.5, -1, 0.25, 1))
    )
    for before, after in zip(raw, calibrated, strict=True):
        odds = before.confidence / (1 - before.confidence)
        odds = odds**0.5 / np.e if before.changed else odds**0.25 * np.e
        assert after.confidence == pytest.approx(odds / (1 + odds), abs=1e-3)


@pytest.mark.parametrize(("spoiled", "threshold"), [(0, 0.0), (1, 0.35)])
def test_the_threshold_gives_up_two_rewrites_to_save_a_complete_turn(
    spoiled, threshold, monkeypatch
):
    counts = [spoiled, 2, 5]
    outcomes = edited(
        right=np.repeat([False, True, True], counts),
        complete=np.repeat([True, False, False], counts),
        confidence=np.repeat([0.32, 0.2, 0.6], counts),
    )
    monkeypatch.setattr(calibration, "run_model", lambda *_, **__: outcomes)
    spec = calibration.with_threshold(*tiny_model("span"), [])
    assert spec.decoding.min_confidence == threshold
