"""Makes a model's confidence the chance of being right, and chooses when it holds back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.linear_model import LogisticRegression

from gecor_infer import _engine
from gecor_infer.example import Example
from keras_models.export.model_file import Tensors, to_bytes
from keras_models.metrics.evaluation import Evaluation, run_model
from keras_models.spec import Calibration, ModelSpec

# Imagined answers that agree with the old calibration, so that a few real ones move it little.
_ANCHORS = np.linspace(-3, 5, 9)

# A complete turn that is spoiled counts as so many wrong answers.
_FALSE_EDIT_COST = 3


def calibrate(
    spec: ModelSpec, tensors: Tensors, examples: Sequence[Example], prior: int = len(_ANCHORS)
) -> ModelSpec:
    """Platt scaling, with one line for answers that change the turn and one for the rest.

    A model may have a third, for follow-up questions that it leaves alone: whether one stands on
    its own is where labels differ most. Each of the spec's own lines counts as `prior` answers.
    """
    old = spec.calibration
    raw = to_bytes(replace(spec, calibration=Calibration()), tensors, int8=True)
    outcomes = run_model(raw, examples, min_confidence=0)
    answered = outcomes.confidence > 0
    kept = answered & ~outcomes.changed
    asking = np.zeros_like(kept)
    if old.asking_slope:
        asking[:] = [bool(e.history) and _engine.asks(e.utterance) for e in examples]
    lines = [
        *_fit(outcomes, answered & outcomes.changed, prior, *old[:2]),
        *_fit(outcomes, kept & ~asking, prior, *old[2:4]),
        *(_fit(outcomes, kept & asking, prior, *old[4:]) if old.asking_slope else ()),
    ]
    return replace(spec, calibration=Calibration(*lines))


def with_threshold(spec: ModelSpec, tensors: Tensors, examples: Sequence[Example]) -> ModelSpec:
    """Sets the lowest `min_confidence` that makes the fewest mistakes, by their cost."""
    outcomes = run_model(to_bytes(spec, tensors, int8=True), examples, min_confidence=0)
    costs = np.where(outcomes.complete, _FALSE_EDIT_COST, 1)
    threshold = min(
        (step / 20 for step in range(16)),
        key=lambda threshold: costs[~outcomes.right_with(threshold)].sum(),
    )
    return replace(spec, decoding=spec.decoding._replace(min_confidence=threshold))


def _fit(
    outcomes: Evaluation, among: np.ndarray, prior: int, slope: float, intercept: float
) -> list[float]:
    p = outcomes.confidence[among].clip(1e-6, 1 - 1e-6)
    expected = 1 / (1 + np.exp(-(slope * _ANCHORS + intercept)))
    log_odds = np.concatenate([np.log(p / (1 - p)), _ANCHORS, _ANCHORS])
    right = np.concatenate([outcomes.right[among], np.repeat([True, False], len(_ANCHORS))])
    each = prior / len(_ANCHORS)
    weights = np.concatenate([np.ones(len(p)), each * expected, each * (1 - expected)])
    line = LogisticRegression(C=1e4).fit(log_odds[:, None], right, weights)
    return [max(0.01, line.coef_.item()), line.intercept_.item()]
