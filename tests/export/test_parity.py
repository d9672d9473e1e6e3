"""The engine computes what Keras does, and the model file carries the weights between them."""

from dataclasses import replace
from functools import cache

import keras
import numpy as np
import pytest
from tiny_models import ARCHITECTURES, EXAMPLES, random_tensors, tiny_model

import gecor_infer
from gecor_infer import _engine
from gecor_infer.example import Example, alternating
from keras_models.architectures import codec_for
from keras_models.arrays.window import read_window
from keras_models.export import parity
from keras_models.export.model_file import quantise, read_model, to_bytes
from keras_models.layers.gru import BidirectionalGru
from keras_models.models import build_network
from keras_models.spec import Calibration, Decoding, Sizes, WindowLimits

_LONG = alternating([f"{e.utterance}\n- Zorb {i}" for i, e in enumerate(EXAMPLES[:40])])
TURNS = [
    *EXAMPLES[::19],
    Example(_LONG, "Where is it, and who built Zorb?", ""),
    Example(alternating(["What is Złoty's 東京?", "Złoty, of złoty.pl"]), "is it ZŁOTY?", ""),
    Example((), "x", ""),
]


@cache
def weights(architecture, kind):
    spec, tensors = tiny_model(architecture)
    if kind == "trained":
        return spec, tensors
    # Wider than several vectors, and unsure of everything, so that no error hides in a softmax.
    size = Sizes(embedding=37, encoder=35, decoder=67, layers=2, affix_buckets=11)
    if architecture == "span":
        size = size._replace(cues=_engine.cue_rows(), terms=1)
        spec = replace(spec, window=spec.window._replace(selective=1))
    decoding = spec.decoding._replace(max_steps=6)
    spec = replace(spec, size=size, decoding=decoding, vocabulary=spec.vocabulary[:21])
    return spec, random_tensors(spec)


def hypotheses(spec, tensors):
    engine = _engine.Model.from_bytes(to_bytes(spec, tensors))
    return {
        (turn, tuple(actions)): log_probability
        for turn in TURNS
        for actions, log_probability in engine.search(turn.utterance, turn.history, 30, False)
    }


@pytest.mark.parametrize("kind", ["trained", "random"])
@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_instruction_set_scores_answers_as_keras_does(architecture, kind, monkeypatch):
    spec, tensors = weights(architecture, kind)
    found = {}
    for name in _engine.instruction_sets():
        monkeypatch.setenv("GECOR_ISA", name)
        found[name] = hypotheses(spec, tensors)
    answers = list({answer: None for scores in found.values() for answer in scores})
    codec = codec_for(spec)
    rows = [codec.replay(read_window(t.utterance, t.history, spec), a) for t, a in answers]
    trace = parity.trace_on_cpu(spec, tensors, rows)
    in_keras = dict(zip(answers, trace.log_probability.sum(-1), strict=True))
    for name, scores in found.items():
        assert sum(len(actions) > 2 for _, actions in scores) >= len(TURNS)
        expected = [in_keras[answer] for answer in scores]
        np.testing.assert_allclose(list(scores.values()), expected, 0, 1e-4, err_msg=name)


def test_the_engine_scores_search_terms_as_keras_does():
    spec, tensors = weights("span", "random")
    engine = _engine.Model.from_bytes(to_bytes(spec, tensors))
    network = build_network(spec)
    network.assign(tensors)
    for turn in TURNS[:3]:
        window = read_window(turn.utterance, turn.history, spec)
        row = codec_for(spec).replay(window, [(window.utterance_start, len(window.words) - 1)])
        memory = network.encode(
            {name: keras.ops.convert_to_tensor(a[None]) for name, a in row.items()}
        )
        expected = keras.ops.convert_to_numpy(keras.ops.sigmoid(network.term_scores(memory)))[0]
        np.testing.assert_allclose(engine.needs(turn.utterance, turn.history), expected, 0, 1e-5)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_greedy_answers_are_those_of_keras(architecture):
    measured = parity.measure_parity(*tiny_model(architecture), EXAMPLES)
    assert measured.answers == len(EXAMPLES)
    assert max(measured.difference, measured.regret) < 1e-4


def test_export_notices_an_engine_that_disagrees(monkeypatch):
    spec, tensors = weights("copy", "trained")
    other = to_bytes(spec, tensors | {"words.weight": tensors["words.weight"] * 0.7})
    monkeypatch.setattr(parity, "to_bytes", lambda *_: other)
    with pytest.raises(gecor_infer.GecorError, match="disagree"):
        parity.check_parity(spec, tensors, EXAMPLES)


def test_the_bidirectional_gru_is_that_of_keras():
    rng = np.random.default_rng(0)
    inputs = rng.normal(size=(3, 6, 5)).astype(np.float32)
    lengths = [6, 3, 1]
    ours = BidirectionalGru("gru", 5, 7)
    ours.set_weights([rng.normal(size=weight.shape) / 2 for weight in ours.weights])
    weight, bias = (np.split(part, 2) for part in ours.project.get_weights())
    theirs = keras.layers.Bidirectional(keras.layers.GRU(7, return_sequences=True))
    theirs.build(inputs.shape)
    for i, layer in enumerate((theirs.forward_layer, theirs.backward_layer)):
        recurrent, recurrent_bias = ours.directions[i].get_weights()
        layer.set_weights([weight[i].T, recurrent.T, np.stack([bias[i], recurrent_bias])])
    states = keras.ops.convert_to_numpy(ours(inputs, np.arange(6) < np.c_[lengths]))
    for row, length in enumerate(lengths):
        unpadded = keras.ops.convert_to_numpy(theirs(inputs[row : row + 1, :length]))
        np.testing.assert_allclose(states[row, :length], unpadded[0], atol=1e-5)


def test_each_row_is_quantised_to_its_own_scale():
    values, scales = quantise(np.array([[254, -100, 1.2], [0, 0, 0], [0, -1e-6, 0]], np.float32))
    assert values.tolist() == [[127, -50, 1], [0, 0, 0], [0, -127, 0]]
    assert scales[0] == 2


@pytest.mark.parametrize("int8", [False, True])
def test_a_model_file_reads_back(int8, tmp_path):
    spec, tensors = weights("span", "random")
    spec = replace(
        spec,
        decoding=Decoding(5, 7, 0.5, 0.25),
        window=WindowLimits(50, 60, 3, 20, 30, 10),
        calibration=Calibration(0.5, -1, 2, 0.25),
        common_words=(),
    )
    path = tmp_path / "model.gguf"
    path.write_bytes(to_bytes(spec, tensors, int8))
    same_spec, read = read_model(path)
    assert (same_spec, read.keys()) == (spec, tensors.keys())
    for name, tensor in tensors.items():
        half_step = np.abs(tensor).max(-1, keepdims=True) / 253.9
        assert (np.abs(read[name] - tensor) <= half_step * (int8 and tensor.ndim == 2)).all()
    # A model that is fine-tuned again and again must not drift.
    path.write_bytes(to_bytes(spec, read, int8))
    for name, tensor in read_model(path)[1].items():
        np.testing.assert_allclose(tensor, read[name], rtol=1e-6)


@pytest.mark.parametrize("architecture", ["copy", "seq2seq"])
def test_int8_answers_as_float32_does_on_every_instruction_set(architecture, monkeypatch):
    turns = [(e.utterance, e.history) for e in EXAMPLES]
    exact, small = (to_bytes(*tiny_model(architecture), int8) for int8 in (False, True))
    assert len(small) < 0.6 * len(exact)
    expected = gecor_infer.load(exact).resolve_batch(turns)
    for name in _engine.instruction_sets():
        monkeypatch.setenv("GECOR_ISA", name)
        for ours, theirs in zip(
            gecor_infer.load(small).resolve_batch(turns), expected, strict=True
        ):
            assert ours.confidence == pytest.approx(theirs.confidence, abs=0.05)
            assert ours.text == theirs.text or theirs.confidence < 0.55
