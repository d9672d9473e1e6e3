"""A wide beam in the engine against exhaustive search in Keras, on a tiny vocabulary."""

from itertools import product

import numpy as np
import pytest
from tiny_models import random_tensors

from gecor_infer import _engine
from gecor_infer.example import alternating
from keras_models.architectures import codec_for
from keras_models.arrays.alignment import GENERATE
from keras_models.arrays.window import read_window
from keras_models.export.model_file import to_bytes
from keras_models.export.parity import trace_on_cpu
from keras_models.spec import END, SPECIAL_WORDS, Decoding, ModelSpec, Sizes

WIDEST = 100
VOCABULARY = (*SPECIAL_WORDS, "a", "b")
TURN = "c", alternating(["d a"])

# The window is "d a", "c" and the end marker, and no span crosses from one turn to the next.
SPANS = [(0, 0), (0, 1), (1, 1), (2, 2), (2, 3), (3, 3)]
END_MARKER = 3


def tiny_spec(architecture, steps, length_penalty):
    decoding = Decoding(1, steps, length_penalty)
    function_words = ("of",) if architecture == "span" else ()
    return ModelSpec(architecture, Sizes(5, 3, 7), decoding, VOCABULARY, function_words)


def keras_scores(spec, tensors, answers):
    window = read_window(*TURN, spec)
    rows = [codec_for(spec).replay(window, actions) for actions in answers]
    scores = trace_on_cpu(spec, tensors, rows).log_probability.sum(-1)
    return dict(zip(answers, scores, strict=True))


def search(spec, tensors, best_only=False):
    engine = _engine.Model.from_bytes(to_bytes(spec, tensors))
    return {tuple(actions): score for actions, score in engine.search(*TURN, WIDEST, best_only)}


def assert_finds_all_in_order(spec, tensors, scores):
    penalty = spec.decoding.length_penalty
    ranked = sorted(scores, key=lambda answer: -scores[answer] / len(answer) ** penalty)
    found = search(spec, tensors)
    assert list(found) == ranked
    assert found == pytest.approx(scores, abs=1e-4)
    assert next(iter(search(spec, tensors, best_only=True))) == ranked[0]


@pytest.mark.parametrize("length_penalty", [0.0, 1.0])
@pytest.mark.parametrize("architecture", ["copy", "gated-copy", "seq2seq"])
def test_a_wide_beam_ranks_every_sentence(architecture, length_penalty):
    spec = tiny_spec(architecture, 3, length_penalty)
    tensors = random_tensors(spec)
    # "d" and "c" can only be copied, and are numbered by their places in the window.
    copied = [] if architecture == "seq2seq" else [len(VOCABULARY), len(VOCABULARY) + 2]
    words = [VOCABULARY.index("a"), VOCABULARY.index("b"), *copied]
    answers = [
        tuple((word, 0) for word in (*sentence, END))
        for length in range(3)
        for sentence in product(words, repeat=length)
    ]
    assert_finds_all_in_order(spec, tensors, keras_scores(spec, tensors, answers))


def span_answers(actions, steps):
    """Those that reach the end marker, and those that are still open after so many steps."""
    finished, unfinished = [], [()]
    for _ in range(steps):
        longer = [(*answer, action) for answer in unfinished for action in actions]
        allowed = [answer for answer in longer if copies_nothing_twice(answer)]
        finished += [answer for answer in allowed if answer[-1][1] == END_MARKER]
        unfinished = [answer for answer in allowed if answer[-1][1] != END_MARKER]
    return finished, unfinished


def copies_nothing_twice(answer):
    copied = [at for start, end in answer if start != GENERATE for at in range(start, end + 1)]
    return len(copied) == len(set(copied))


def test_a_wide_beam_ranks_every_series_of_spans_and_no_probability_is_lost():
    spec = tiny_spec("span", 3, 0.0)
    tensors = random_tensors(spec)
    finished, unfinished = span_answers([*SPANS, (GENERATE, 0)], 3)
    scores = keras_scores(spec, tensors, finished + unfinished)
    assert np.exp(list(scores.values())).sum() == pytest.approx(1, abs=1e-5)
    assert_finds_all_in_order(spec, tensors, {answer: scores[answer] for answer in finished})


def test_the_engines_span_probabilities_sum_to_one():
    spec = tiny_spec("span", 4, 0.0)
    tensors = random_tensors(spec)
    tensors["decoder.choice.bias"][-1] = -1e4  # Without the function word, every answer ends.
    found = search(spec, tensors)
    assert set(found) == set(span_answers(SPANS, 4)[0])
    assert np.exp(list(found.values())).sum() == pytest.approx(1, abs=1e-5)
