"""Replies that are mended to fit the database."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_dialogues import DOMAIN

from gecor_infer.agent.belief import MARKERS, Belief
from gecor_infer.agent.placeholders import FIELDS
from gecor_infer.agent.replies import Facts, confirm, fill, mend

CASA, FORK, _, SAI, _ = DOMAIN.database.values
SEARCHED = DOMAIN.database.searched


def spoken(reply, records, belief=None, **facts):
    record = records[0] if records else None
    facts = Facts(belief or Belief(("thai",)), record, len(records), **facts)
    sentences = mend(reply.split(), facts, SEARCHED)
    return " ".join(fill(sentence, records, {}) for sentence in sentences)


def test_a_second_name_in_a_sentence_is_the_next_record():
    reply = "there are 7 : name_slot in the area_slot and the name_slot in the area_slot ."
    assert spoken(f"{reply} name_slot 's good .", [CASA, FORK]) == (
        "There are 2: Casa Nube in the south and the tin fork in the north. Casa Nube's good."
    )


def test_a_missing_field_is_owned_up_to_and_the_rest_is_still_given():
    belief = Belief(("thai",), ("address", "phone"))
    assert spoken("it is at address_slot , phone_slot . anything else ?", [SAI], belief) == (
        "The address is 9 Lantern Street. Sorry, I have no phone number for Café Sāi. "
        "Anything else?"
    )


def test_a_record_is_named_before_its_details_are_given():
    assert spoken("call phone_slot .", [CASA], is_new=True) == (
        "I suggest Casa Nube. Call 01632 960001."
    )


def test_nothing_is_offered_when_nothing_matches():
    assert spoken("name_slot is good .", []) == "Sorry, nothing matches thai."
    assert spoken("what price ?", [], is_new=True) == "Sorry, nothing matches thai."
    assert spoken("there are no thai places .", [], is_new=True) == "There are no thai places."
    assert spoken("goodbye .", []) == "Goodbye."


@pytest.mark.parametrize(
    "denial",
    ["there are no cheap places .", "no thai in the thai area .", "no thai in the north ."],
)
def test_a_denial_that_gets_the_constraints_wrong_is_replaced(denial):
    assert spoken(denial, [], is_new=True) == "Sorry, nothing matches thai."


def test_nothing_is_denied_when_something_matches():
    assert spoken("there are no thai places . anything else ?", [SAI], is_new=True) == (
        "I suggest Café Sāi. Anything else?"
    )


def test_a_statement_gives_the_records_own_values_but_a_question_may_give_others():
    assert spoken("name_slot is an expensive thai place . is the north better ?", [CASA]) == (
        "Casa Nube is a cheap italian place. Is the north better?"
    )


def test_articles_fit_the_values_and_a_repeated_clause_goes():
    reply = "a food_slot place is in the area_slot and is in the area_slot ."
    assert spoken(reply, [CASA]) == "An italian place is in the south."
    european = {"name": "Bare", "food": "european"}
    assert spoken("an food_slot place .", [european]) == "A european place."


def test_another_match_is_named_or_said_to_be_lacking():
    assert spoken("yes .", [FORK, CASA], is_new=True, wants_another=True) == (
        "I suggest the tin fork. Yes."
    )
    assert spoken("yes .", [SAI], wants_another=True) == "Sorry, Café Sāi is the only match."


def test_a_record_that_the_user_names_is_described():
    assert spoken("what food ?", [SAI], is_named=True) == (
        "The food is thai. The price range is cheap. The area is east."
    )


@pytest.mark.parametrize(
    ("question", "record", "answer"),
    [
        ("cheap", CASA, "Yes, the price range is cheap."),
        ("north", CASA, "No, the area is south."),
        ("thai or italian", CASA, "Yes, the food is italian."),
        ("cheap", {"name": "Bare"}, "Sorry, I have no price range for Bare."),
    ],
)
def test_a_yes_or_no_question_is_answered_from_the_record(question, record, answer):
    (sentence,) = confirm(SEARCHED.find(question), record)
    assert fill(sentence, [record], {}) == answer


WORDS = [*MARKERS, *(f"{field}_slot" for field in FIELDS), "the", "a", "west", "no", "3", ".", "?"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), max_size=12),
    st.lists(st.sampled_from([CASA, SAI, {"name": "Bare"}]), max_size=3),
    st.sets(st.sampled_from(FIELDS)),
    st.dictionaries(st.sampled_from(["is_new", "wants_another", "is_named"]), st.booleans()),
)
def test_no_reply_is_empty_or_shows_a_placeholder(words, records, requests, facts):
    belief = Belief(("thai",), tuple(sorted(requests)))
    reply = spoken(" ".join(words), records, belief, **facts)
    assert reply and "_slot" not in reply and "<" not in reply
    assert all(records[0].get(field, "Sorry") in reply for field in requests if records)
