import random
import re

import pytest

from gecor_infer.example import Example, Slot, alternating
from keras_models.corpus import noise

NOISES = [
    noise.as_recognised,
    noise.as_typed_quickly,
    noise.with_typos,
    noise.space_tokenised,
    noise.shouted,
    noise.with_courtesy,
]
HISTORY = alternating(["Who runs the clinic?", "Dr. Ines Okafor, at St. Mary's."])
PRONOUN = Example(HISTORY, "Doesn't she work Fridays?", "Doesn't Dr. Ines Okafor work Fridays?")
POSSESSIVE = Example(HISTORY, "What's her number?", "What's Ines Okafor's number?")
FROM_USER = Example(
    alternating(["Tell me about Lake Bled.", "A lovely spot."]),
    "How deep is it?",
    "How deep is Lake Bled?",
)


def outcomes(function, example, count=200):
    rng = random.Random(0)
    return [function(example, rng) for _ in range(count)]


def pairs(function, example):
    return {(noisy.utterance, noisy.rewrite) for noisy in outcomes(function, example)}


@pytest.mark.parametrize("function", NOISES)
@pytest.mark.parametrize(
    "text", ["It's late,  isn't it?", "Run `make -j2`\n  twice", "?", "", "😊"]
)
def test_a_complete_turn_stays_complete(function, text):
    assert all(said == meant for said, meant in pairs(function, Example(HISTORY, text, text)))


@pytest.mark.parametrize("function", NOISES)
@pytest.mark.parametrize("example", [PRONOUN, POSSESSIVE, FROM_USER])
def test_every_word_of_the_rewrite_is_spelled_as_in_the_turn_or_its_history(function, example):
    noisy_examples = outcomes(function, example)
    assert any(noisy != example for noisy in noisy_examples)
    for noisy in noisy_examples:
        seen = " ".join([noisy.utterance, *(turn.content for turn in noisy.history), "s"])
        assert set(re.findall(r"\w+", noisy.rewrite)) <= set(re.findall(r"\w+", seen))


def test_a_recognised_turn_copies_a_name_as_the_assistant_wrote_it():
    assert pairs(noise.as_recognised, PRONOUN) == {
        ("doesn't she work fridays", "doesn't Dr. Ines Okafor work fridays"),
        ("doesn't she work fridays", "doesn't dr ines okafor work fridays"),
    }


def test_recognised_text_loses_pauses_but_keeps_times_and_addresses():
    text = "At 7:30—no... mail ann@example.org, $4.50!"
    noisy = noise.as_recognised(Example((), text, text), random.Random(0))
    assert noisy.utterance == "at 7:30 no mail ann@example.org $4.50"


def test_slots_follow_the_turn():
    example = Example((), "To St. Ives.", "To St. Ives.", slots=(Slot("St. Ives", "Bath"),))
    assert noise.as_recognised(example, random.Random(0)).slots == (Slot("st ives", "bath"),)


def test_quick_typing_drops_the_apostrophe_of_a_contraction_but_not_of_a_possessive():
    assert ("whats her number", "whats Ines Okafor's number") in pairs(
        noise.as_typed_quickly, POSSESSIVE
    )


def test_shorthand_spares_a_generated_word():
    example = Example(alternating(["Any trains?", "Yes."]), "When?", "When are trains?")
    assert {meant.rstrip("?") for _, meant in pairs(noise.as_typed_quickly, example)} == {
        "when are trains"
    }


def test_a_typo_in_a_kept_word_is_in_the_rewrite_too():
    found = pairs(noise.with_typos, FROM_USER)
    assert len({said for said, _ in found}) > 3
    assert all(said.split()[1] == meant.split()[1] for said, meant in found)


def test_tokenising_splits_clitics_and_marks():
    assert ("Does n't she work Fridays ?", "Does n't Dr . Ines Okafor work Fridays ?") in pairs(
        noise.space_tokenised, PRONOUN
    )
    assert ("what 's her number ?", "what 's ines okafor 's number ?") in pairs(
        noise.space_tokenised, POSSESSIVE
    )


def test_shouting_copies_a_name_as_it_stands_in_the_history():
    assert pairs(noise.shouted, FROM_USER) == {
        ("HOW DEEP IS IT?", "HOW DEEP IS Lake Bled?"),
        ("HOW DEEP IS IT?", "HOW DEEP IS LAKE BLED?"),
    }


def test_courtesies_stay_around_the_edit():
    found = pairs(noise.with_courtesy, FROM_USER)
    assert all(said.replace(" is it", " is Lake Bled") == meant for said, meant in found)
    assert ("How deep is it please?", "How deep is Lake Bled please?") in found
    assert any(said.endswith(", how deep is it?") for said, _ in found)


def test_a_lead_in_does_not_lower_a_name():
    example = Example(HISTORY, "She's away?", "Ines Okafor is away?")
    assert all("Ines Okafor" in meant for _, meant in pairs(noise.with_courtesy, example))
