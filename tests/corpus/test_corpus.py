import json
import os
import pickle
import re
import subprocess
import sys
from random import Random

import pytest

from gecor_infer.example import Example, alternating
from keras_models.corpus.histories import grafted
from keras_models.corpus.mix import Corpus, Mixer, split_scripts, validation
from keras_models.datasets.function_words import FUNCTION_WORDS


@pytest.fixture(scope="module")
def corpus(public_data):
    return Corpus()


@pytest.fixture(scope="module")
def mixer():
    return Mixer(split_scripts(held_out=False), {})


def assert_derivable(examples):
    for example in examples:
        texts = [*FUNCTION_WORDS, example.utterance, *(turn.content for turn in example.history)]
        seen = set(re.findall(r"\w+", " ".join(texts).lower()))
        assert seen.issuperset(re.findall(r"\w+", example.rewrite.lower())), example


@pytest.mark.parametrize("count", [0, 1, 300])
def test_a_draw_has_its_size_and_depends_on_its_seed_alone(mixer, count):
    drawn = mixer.draw(count, Random(1))
    assert len(drawn) == count
    assert (mixer.draw(count, Random(2)) != drawn) == (count > 0)
    assert pickle.loads(pickle.dumps(mixer)).draw(count, Random(1)) == drawn


def test_augmented_scripts_stay_derivable(mixer):
    assert_derivable(mixer.draw(5000, Random(0)))


def test_held_out_subjects_are_few_and_apart():
    training, held_out = ({s.subject for s in split_scripts(side)} for side in (False, True))
    assert training.isdisjoint(held_out)
    assert 0.03 < len(held_out) / len(training) < 0.1


@pytest.mark.parametrize(
    ("opening", "moves"),
    [("Set a timer.", True), ("How tall is it?", False), ("What are the opening hours?", False)],
)
def test_only_openings_that_stay_complete_follow_other_talk(opening, moves):
    history = alternating(["Tell me about the Shard.", "It is in London."])
    assert grafted(Example((), opening, opening), history).history == (history if moves else ())


def test_the_mix_is_derivable_and_two_fifths_complete(corpus):
    drawn = corpus.draw(5000, 0)
    assert_derivable(drawn)
    assert 0.33 < sum(e.utterance == e.rewrite for e in drawn) / len(drawn) < 0.48
    sources = {example.conversation.partition("/")[0] for example in drawn}
    assert sources >= {
        "sgd",
        "canard",
        "camrest",
        "disfl-qa",
        "babi",
        "cqr",
        "doqa",
        "qrecc",
        "prose",
    }


def test_validation_conversations_are_never_drawn(corpus):
    drawn = {example.conversation for example in corpus.draw(10000, 1)}
    sets = validation(0)
    assert {"chat", "follow-ups", "conversations", "scripts", "canard"} <= set(sets)
    for examples in sets.values():
        # Turns that fit anywhere are held out one by one, not by block.
        names = {e.conversation for e in examples if not e.conversation.startswith("anywhere_")}
        assert names
        assert drawn.isdisjoint(names)


def test_the_command_prints_the_same_draw_in_another_process(corpus):
    printed = subprocess.run(
        [sys.executable, "-m", "keras_models.corpus.mix", "--count=3000", "--seed=7"],
        env={**os.environ, "PYTHONHASHSEED": "12345"},
        capture_output=True,
        check=True,
    ).stdout
    assert list(map(json.loads, printed.splitlines())) == [
        {
            "history": [{"role": role, "content": content} for role, content in example.history],
            "utterance": example.utterance,
            "rewrite": example.rewrite,
        }
        for example in corpus.draw(3000, 7)
    ]
