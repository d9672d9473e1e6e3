import math

import numpy as np
import pytest
from tiny_bookings import bookings
from tiny_models import model_path, random_tensors

import gecor_infer
from gecor_infer import InputError, ModelError
from gecor_infer.responder import Responder
from keras_models.export.model_file import read_model, to_bytes
from keras_models.export.parity import trace_on_cpu
from keras_models.papers.disfluency.arrays import ReplyCodec, turns_of
from keras_models.papers.disfluency.network import ResponderNetwork
from keras_models.papers.disfluency.training import responder_parity
from keras_models.spec import END, RESPONDERS

FLUENT, DISFLUENT = bookings(12, seed=5)

each_responder = pytest.mark.parametrize("architecture", RESPONDERS.values())


def saved(architecture):
    return read_model(model_path(architecture), Responder)


@pytest.fixture(scope="module")
def responder():
    return Responder(model_path("attentive-responder"))


# Without attention, so small a model has not learned the call, which is the fourth reply.
@pytest.mark.parametrize(("architecture", "count"), [("attentive-responder", 4), ("responder", 3)])
def test_a_saved_responder_gives_the_replies_that_it_learned(architecture, count):
    responder = Responder(model_path(architecture))
    for dialogue in FLUENT:
        replies = responder.replies(turns_of(dialogue[:count]))
        assert [reply.text for reply in replies] == [reply for _, reply in dialogue[:count]]


@each_responder
def test_the_engine_agrees_with_keras(architecture):
    spec, trained = saved(architecture)
    noise = random_tensors(spec, ResponderNetwork)
    # With noise the model is unsure, and so its probabilities tell a wrong sum from a right one.
    tensors = {name: trained[name] + noise[name] for name in trained}
    odd = [[("", "go ahead"), ("  THAI <pad> </s>  złoty ", "go ahead")]]
    parity = responder_parity(spec, tensors, [*DISFLUENT, *odd])
    assert parity.answers > 25
    assert parity.difference < 1e-4
    assert parity.regret < 1e-4


@each_responder
def test_changing_a_later_turn_changes_no_earlier_output_of_keras(architecture):
    spec, _ = saved(architecture)
    codec = ReplyCodec(spec)
    dialogue = FLUENT[0]
    changed = [
        *dialogue[:2],
        ("rome rome at a cheap cheap place of two", dialogue[2][1]),
        dialogue[3],
    ]
    trace = trace_on_cpu(
        spec,
        random_tensors(spec, ResponderNetwork),
        [codec.row(dialogue), codec.row(changed)],
        ResponderNetwork,
    )
    before, after = trace.log_probability.reshape(2, 4, -1)
    np.testing.assert_allclose(before[:2], after[:2], atol=1e-6)
    assert np.abs(before[2] - after[2]).max() > 1e-3


@each_responder
def test_one_pass_gives_the_replies_of_each_beginning_alone(architecture):
    responder = Responder(model_path(architecture))
    for turns in map(turns_of, DISFLUENT):
        alone = [responder.reply(turns[:end]) for end in range(1, len(turns) + 1, 2)]
        assert responder.replies(turns) == alone


def test_a_dialogue_may_open_with_the_system(responder):
    turns = ["go ahead", "thai food in rome"]
    assert responder.replies(turns) == [responder.reply(turns)]


def test_a_reply_that_never_ends_is_empty():
    spec, tensors = saved("responder")
    tensors["decoder.output.generate.bias"][END] = -50
    assert Responder(to_bytes(spec, tensors)).reply(["evening"]) == ("", -math.inf)


def test_an_empty_or_endless_dialogue_is_refused(responder):
    with pytest.raises(InputError, match="empty"):
        responder.reply([])
    responder.reply(["a " * 4096])
    with pytest.raises(InputError, match="limit of 4096 words"):
        responder.reply(["a " * 4096, "go", "ahead"])


def test_responders_and_resolvers_refuse_each_others_files():
    with pytest.raises(ModelError, match="is a responder"):
        gecor_infer.load(model_path("responder"))
    with pytest.raises(ModelError, match=r"span\.gguf.*not a responder"):
        Responder(model_path("span"))
