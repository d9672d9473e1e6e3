"""The bundled model keeps the scores of its model card, less a margin for near-ties."""

from pathlib import Path

import pytest

import gecor_infer
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.credits import bundled_credits
from keras_models.datasets import load_known
from keras_models.export.model_file import read_model
from keras_models.metrics.evaluation import evaluate
from keras_models.training.default_model import DECODING, WINDOW


@pytest.mark.parametrize(
    ("name", "restored", "em", "false_edits"),
    [
        ("chat", 56, 58, 3.5),
        ("follow-ups", 51, 49.5, 2),
        ("ikat", 29, 22.5, 8),
        ("cast", 60, 49, 3),
        ("mudoco", 50, 77.5, 5.2),
    ],
)
def test_it_scores_as_its_card_says(public_data, name, restored, em, false_edits):
    scores = evaluate(gecor_infer.load(), load_known(name, "validation")).scores
    assert scores.restored > restored
    assert scores.em > em
    assert scores.false_edits < false_edits


def test_its_sure_answers_on_real_chat_are_right(public_data):
    result = evaluate(gecor_infer.load(), load_known("chat", "validation"))
    sure = result.confidence > 0.9
    assert sure.sum() > 50
    assert result.right[sure].mean() > 0.9


def test_it_has_the_recipes_settings_and_credits():
    path = Path(BUNDLED_MODEL)
    spec, _ = read_model(path)
    assert (spec.window, spec.credits) == (WINDOW, bundled_credits())
    assert spec.decoding == pytest.approx(DECODING)
    assert path.stat().st_size < 10_000_000
