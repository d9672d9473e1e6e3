"""Placeholders, belief spans, the database, and replies that are mended to fit it."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tiny_dialogues import DOMAIN, RECORDS

from gecor_infer import InputError
from gecor_infer.dialogue.belief import MARKERS, Belief
from gecor_infer.dialogue.database import Database
from gecor_infer.dialogue.placeholders import FIELDS, Lexicon, split_words
from gecor_infer.dialogue.replies import fill, mend
from keras_models.data.restaurants import read_dialogues

CASA, FORK, _, SAI, _ = DOMAIN.database.values


@pytest.mark.parametrize(
    ("text", "hidden"),
    [
        ("CASA NUBE's number is 01632-960001.", "name_slot ' s number is phone_slot ."),
        ("Try Tin Fork, at zz34cd", "try name_slot , at postcode_slot"),
        ("It is at 4 Quince Lane, Old Town.", "it is at address_slot ."),
        ("It is at 4 Quince Lane.", "it is at address_slot ."),
        ("May I ask about Ask?", "may i ask about name_slot ?"),
        ("café sāi or Ember & Rye", "name_slot or name_slot"),
        ("a casa nubes, a casa", "a casa nubes , a casa"),
    ],
)
def test_values_are_hidden_however_they_are_spelled(text, hidden):
    assert "".join(split_words(DOMAIN.database.names.hide(text))) == hidden.replace(" ", "")


def test_a_reply_keeps_the_values_that_the_user_asked_for():
    values = Lexicon([("area", "north"), ("food", "north american"), ("pricerange", "moderate")])
    hidden = values.hide("Moderately priced North American food in the north", but=["moderate"])
    assert split_words(hidden) == "moderately priced food_slot food in the area_slot".split()


def test_a_belief_span_reads_back():
    belief = Belief(("modern european", "cheap"), ("address", "phone"))
    assert belief.words() == "modern european <and> cheap </inf> address phone".split()
    assert Belief.read(belief.words()) == belief
    assert Belief.read(Belief().words()) == Belief()


def test_a_garbled_belief_span_gives_what_sense_it_has():
    words = "<and> thai <and> thai <and> name_slot </req> </inf> phone soup phone </inf>".split()
    assert Belief.read(words) == Belief(("thai",), ("phone",))


@pytest.mark.parametrize(
    "wanted", [[], ["italian"], ["cheap", "italian"], ["european"], ["thai", "west"], ["Casa Nube"]]
)
def test_the_search_agrees_with_a_plain_loop(wanted):
    having = [{r["food"], r["pricerange"], r["area"]} for r in RECORDS]
    expected = [i for i, values in enumerate(having) if values.issuperset(wanted)]
    assert DOMAIN.database.search(wanted) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"[{", "not valid JSON"),
        (b"\xff\xfe\xfd", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"name": "A"}', "expected a list of records"),
        (b'[{"name": "A"}, "B"]', "record 2 is not an object"),
        (b'[{"name": " ", "title": "A"}]', 'record 1 has no "name"'),
        (b'[{"name": "A", "food": ["thai"]}]', '"food" must be text or a number'),
        (json.dumps([{"name": "a" * 501}]).encode(), '"name" is over 500 characters'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_database_is_refused_by_name(tmp_path, content, message):
    path = tmp_path / "bad.json"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json: .*{re.escape(message)}"):
        Database.read(path)


def spoken(reply, records, belief=None, is_new=False):
    record = records[0] if records else None
    belief = belief or Belief(("thai",))
    sentences = mend(reply.split(), belief, record, is_new=is_new, matches=len(records))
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


WORDS = [*MARKERS, *(f"{field}_slot" for field in FIELDS), "the", "no", "3", ".", "?"]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), max_size=12),
    st.lists(st.sampled_from([CASA, SAI, {"name": "Bare"}]), max_size=3),
    st.sets(st.sampled_from(FIELDS)),
    st.booleans(),
)
def test_no_reply_is_empty_or_shows_a_placeholder(words, records, requests, is_new):
    reply = spoken(" ".join(words), records, Belief(("thai",), tuple(sorted(requests))), is_new)
    assert reply and "_slot" not in reply and "<" not in reply
    assert all(records[0].get(field, "Sorry") in reply for field in requests if records)


def test_camrest_is_labelled_as_the_authors_labelled_it(public_data):
    """The first turns of their published predictions."""
    first, second, third, _ = read_dialogues("mixed", "test")["camrest/540"]
    assert first.belief == Belief(("german", "west"))
    assert " ".join(second.reply).startswith(
        "there are several italian restaurants in the west part of town . name_slot is "
        "pricerange_slot and name_slot is pricerange_slot ."
    )
    assert third.belief == Belief(("italian", "west"), ("phone",))
    assert " ".join(third.utterance) == "what is the phone number ?"
