"""A model's belief span and its rewrite, held to what the user said."""

from math import log

import pytest
from tiny_dialogues import DOMAIN

from gecor_infer.agent.belief import Belief
from gecor_infer.agent.database import Database
from gecor_infer.agent.model import Written
from gecor_infer.agent.placeholders import split_words
from gecor_infer.agent.tracking import Reading


def read(turn, has_topic=True):
    return Reading(split_words(turn), DOMAIN.database, has_topic)


def wanting(values):
    return Belief(tuple(filter(None, values.split(", "))))


@pytest.mark.parametrize(
    ("before", "turn", "written", "expected"),
    [
        ("", "Thai, in the center", "thai", "thai, centre"),
        ("", "Something inexpensive downtown", "inexpensive", "cheap, centre"),
        ("", "Modern European food", "modern", "modern european"),
        ("", "Thai in Soho", "thai, soho", "thai, soho"),
        ("", "North African food", "north african", "north african"),
        ("", "Where is it?", "italian", ""),
        ("", "Phone number?", "phone", ""),
        ("cheap, south", "No, make it expensive", "cheap, south", "expensive, south"),
        ("cheap, south", "Is there a third one?", "third, south", "cheap, south"),
        ("sushi, north", "Thai then", "thai, sushi, north", "thai, north"),
        ("sushi, north", "And the south?", "sushi, north", "sushi, south"),
        ("italian", "Not Italian, I want Thai", "italian", "thai"),
        ("thai, west", "What about any area?", "thai, west", "thai"),
        ("thai, cheap", "The price doesn't matter", "thai, cheap", "thai"),
        ("thai, cheap", "I don't care about the type of food", "thai, cheap", "cheap"),
        ("thai, cheap", "Is it in the north?", "thai, north", "thai, cheap"),
    ],
)
def test_a_plain_turn_decides_the_constraints(before, turn, written, expected):
    assert read(turn).correct(wanting(written), wanting(before)).constraints == (
        wanting(expected).constraints
    )


def test_a_databases_own_values_come_before_common_words():
    database = Database([{"name": "A", "food": "Southern Italian.", "area": "Downtown"}])
    reading = Reading(split_words("Affordable southern Italian, downtown"), database, False)
    belief = reading.correct(wanting("italian"), Belief())
    assert belief == wanting("southern italian, cheap, downtown")


@pytest.mark.parametrize(
    ("turn", "written"),
    [
        ("Thai or Italian", "thai"),
        ("Anything but Thai", ""),
        ("Not too expensive", "moderate"),
        ("Welsh. If there is none, Thai", "welsh"),
    ],
)
def test_the_model_decides_a_hedged_turn(turn, written):
    assert read(turn).correct(wanting(written), Belief()) == wanting(written)


@pytest.mark.parametrize(
    ("turn", "has_topic", "asked_before", "requests"),
    [
        ("Where is it, and what's the zip code?", True, (), ("address", "postcode")),
        ("I don't need the phone number", True, (), ()),
        ("Is it cheap?", True, (), ("pricerange",)),
        ("Is it cheap?", False, (), ()),
        ("Yes, please.", True, (), ("address", "phone")),
        ("Yes, please.", True, ("phone",), ()),
        ("Yes, please.", False, (), ()),
    ],
)
def test_requests_that_the_model_missed_are_added(turn, has_topic, asked_before, requests):
    assert read(turn, has_topic).correct(Belief(), Belief((), asked_before)).requests == requests


@pytest.mark.parametrize(
    ("turn", "rewrite", "probability", "is_accepted"),
    [
        ("where is it ?", "where is name_slot ?", 0.4, True),
        ("where is it ?", "where is name_slot ?", 0.2, False),
        ("i want cheap ones", "i want cheap thai ones", 0.2, True),
        ("i want cheap ones", "i want cheap thai ones", 0.05, False),
        ("i want cheap ones", "i want cheap italian ones", 0.9, False),
        ("i want cheap ones", "i want thai ones", 0.9, False),
        ("anything", "what type of food", 0.9, False),
        ("the address of another", "the address of name_slot", 0.9, False),
    ],
)
def test_a_doubtful_rewrite_is_refused(turn, rewrite, probability, is_accepted):
    written = Written(rewrite.split(), log(probability))
    assert read(turn).accepts(written, wanting("thai, cheap")) is is_accepted
