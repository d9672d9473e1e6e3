"""Evaluations made to order."""

from gecor_infer import Result
from gecor_infer.example import Example
from keras_models.metrics.evaluation import Evaluation, Outcome, judge


def edited(right, complete, confidence):
    """Every turn is changed. The arguments have an entry for each."""
    outcomes = []
    for is_right, is_complete, chance in zip(right, complete, confidence, strict=True):
        example = Example((), "said", "said" if is_complete else "meant")
        text = example.rewrite if is_right else "other"
        result = Result(text, True, chance, [], [], None)
        outcomes.append(Outcome(example, result, judge(example, text), text))
    return Evaluation(outcomes)
