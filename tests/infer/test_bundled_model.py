"""The bundled model keeps the scores of its model card, less a margin for near-ties."""

from dataclasses import replace
from pathlib import Path

import pytest

import gecor_infer
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.corpus.mix import own_pools
from keras_models.credits import bundled_credits
from keras_models.datasets import load_known
from keras_models.export.model_file import read_model, to_bytes
from keras_models.metrics.evaluation import evaluate
from keras_models.spec import Calibration
from keras_models.training.default_model import DECODING, WINDOW


@pytest.mark.parametrize(
    ("name", "restored", "em", "false_edits"),
    [
        ("chat", 58.5, 59.5, 4),
        ("follow-ups", 53, 51, 2),
        ("ikat", 28.5, 21.5, 11),
        ("cast", 64, 51.5, 3),
        ("mudoco", 50, 77.3, 5.3),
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


def test_a_question_gains_words_at_odds_that_leave_a_statement_alone():
    spec, tensors = read_model(Path(BUNDLED_MODEL))
    turns = [(e.utterance, e.history) for e in own_pools(held_out=True)["conversations"]]

    def answers(bar):
        # With no calibration, the confidence is the answer's probability.
        decoding = spec.decoding._replace(keep_bar=bar)
        plain = replace(spec, decoding=decoding, calibration=Calibration())
        return gecor_infer.load(to_bytes(plain, tensors, int8=True)).resolve_batch(turns)

    doubtful = [
        after
        for before, after in zip(answers(1e-6), answers(0.3), strict=True)
        if not before.changed and 0.12 < before.confidence < 0.25
    ]
    questions = [result.changed for result in doubtful if result.text.endswith("?")]
    statements = [r.changed for r in doubtful if r.text.startswith("I ") and r.text.endswith(".")]
    assert sum(questions) > 0.7 * len(questions)
    assert statements
    assert not any(statements)


def test_it_has_the_recipes_settings_and_credits():
    path = Path(BUNDLED_MODEL)
    spec, _ = read_model(path)
    assert (spec.window, spec.credits) == (WINDOW, bundled_credits())
    assert spec.decoding == pytest.approx(DECODING)
    assert path.stat().st_size < 10_000_000
