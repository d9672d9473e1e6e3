"""The dialogue models in Keras, and the engine's agreement with them."""

import logging
from dataclasses import replace
from random import Random

import keras
import numpy as np
import pytest
from tiny_dialogues import DATABASE, DOMAIN, dialogues, model_path, train

from gecor_infer import load_agent
from gecor_infer.agent.model import DialogueModel
from keras_models.arrays.batches import make_batches
from keras_models.export.model_file import read_model, to_bytes
from keras_models.export.parity import TOLERANCE
from keras_models.papers.dialogue import parity as parity_module
from keras_models.papers.dialogue.arrays import DialogueCodec, lessons
from keras_models.papers.dialogue.network import DialogueNetwork
from keras_models.papers.dialogue.parity import dialogue_parity
from keras_models.papers.dialogue.reinforcement import Explorer, discounted_returns
from keras_models.papers.predictions import converse
from keras_models.spec import END, PAD


def tiny_model(architecture):
    return read_model(model_path(architecture), DialogueModel)


def with_unknown_words(talk):
    """Every decoder has to copy a word that is outside the vocabulary."""
    return {
        name: [
            turn._replace(utterance=["klingon" if w == "welsh" else w for w in turn.utterance])
            for turn in turns
        ]
        for name, turns in talk.items()
    }


TALK = with_unknown_words(dialogues(10, seed=2))


@pytest.mark.parametrize("architecture", ["multitask", "tscp"])
def test_the_engine_agrees_with_keras_in_every_decoder(architecture):
    turns = converse(DialogueModel(model_path(architecture)), TALK, DOMAIN.database)
    assert any(all("klingon" in part.words for part in t[-1] if part) for t in turns)
    parity = dialogue_parity(*tiny_model(architecture), TALK, DOMAIN.database)
    assert parity.answers == sum(map(len, TALK.values()))
    assert max(parity.difference, parity.regret) < TOLERANCE


def test_the_parity_check_notices_a_wrong_count_of_matches(monkeypatch):
    def without_matches(spec, tensors):
        weight = tensors["reply.gru.input.weight"].copy()
        weight[:, -5:] = 0
        return to_bytes(spec, tensors | {"reply.gru.input.weight": weight})

    monkeypatch.setattr(parity_module, "to_bytes", without_matches)
    assert dialogue_parity(*tiny_model("tscp"), TALK, DOMAIN.database).difference > TOLERANCE


def test_a_bonus_for_each_word_makes_replies_longer():
    spec, tensors = tiny_model("tscp")

    def words(bonus):
        rewarded = replace(spec, decoding=spec.decoding._replace(length_penalty=bonus))
        turns = converse(DialogueModel(to_bytes(rewarded, tensors)), TALK, DOMAIN.database)
        return sum(len(decoded.reply.words) for *_, decoded in turns)

    assert words(0.0) < words(2.0)


def test_evaluation_never_shows_the_model_a_reference_belief_span():
    model = DialogueModel(model_path("multitask"))
    unlabelled = {n: [turn._replace(belief=None) for turn in turns] for n, turns in TALK.items()}
    outputs = [[t[-1] for t in converse(model, d, DOMAIN.database)] for d in (TALK, unlabelled)]
    assert outputs[0] == outputs[1]


def test_a_requested_placeholder_is_rewarded_once():
    rewards = np.array([0, 1, 0, -1, 0]) - 0.01
    expected = [sum(r * 0.8**k for k, r in enumerate(rewards[at:])) for at in range(5)]
    returns = discounted_returns([8, 9, 7, 9, END, PAD], requested={9, 10})
    np.testing.assert_allclose(returns, [*expected, 0], rtol=1e-5)


def test_replies_are_sampled_as_often_as_the_model_says():
    spec, tensors = tiny_model("tscp")
    network = DialogueNetwork(spec, 0.0, None)
    # Weaker scores make the likeliest reply far from certain.
    name = "reply.output.generate.weight"
    network.assign(tensors | {name: tensors[name] * 0.45})
    codec = DialogueCodec(spec, DOMAIN.database)
    row = codec.row(next(x for x in lessons(TALK, 140) if "phone_slot" in x.reply))
    (batch,) = make_batches([row] * 400, codec.lengths, 400, Random(0))
    sampled = Explorer(network).explore(batch, Random(0)).arrays

    one = {name: keras.ops.convert_to_tensor(array[:1]) for name, array in batch.arrays.items()}
    chance = np.exp(keras.ops.convert_to_numpy(network.traces(one)[-1].log_probability).sum())
    as_taught = (sampled["reply"] == batch.arrays["reply"]).all(-1)
    assert 0.1 < chance < 0.9
    assert as_taught.mean() == pytest.approx(chance, abs=0.07)
    assert sampled["credit"][as_taught].max(-1) == pytest.approx(0.98, abs=0.02)


def test_training_goes_through_both_stages_to_a_model_that_talks(tmp_path, caplog):
    caplog.set_level(logging.INFO)
    train("tscp", tmp_path / "new.gguf", epochs=12)
    assert "Reinforcement learning" in caplog.text
    assert [path.name for path in tmp_path.iterdir()] == ["new.gguf"]
    turn = load_agent(tmp_path / "new.gguf", DATABASE).say("I would like a Thai restaurant.")
    assert turn.constraints == ("thai",)
