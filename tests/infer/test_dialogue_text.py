"""Placeholders, belief spans and the database."""

import json
import re

import pytest
from tiny_dialogues import DOMAIN, RECORDS

from gecor_infer import InputError
from gecor_infer.agent.belief import Belief
from gecor_infer.agent.database import Database
from gecor_infer.agent.placeholders import Lexicon, split_words
from keras_models.papers.restaurants import read_dialogues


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
        (b'[{"name": "A", "Name": "B"}]', 'two fields that mean "name"'),
        (json.dumps([{"name": "a" * 501}]).encode(), '"name" is over 500 characters'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_database_is_refused_by_name(tmp_path, content, message):
    path = tmp_path / "bad.json"
    path.write_bytes(content)
    with pytest.raises(InputError, match=f"bad.json: .*{re.escape(message)}"):
        Database.read(path)


def test_fields_are_known_whatever_their_case_and_spacing():
    record = {"Name": "A", "Price Range": "cheap", "post_code": "ZZ1", "PHONE": 12, "stars": 3}
    assert Database([record]).values == [
        {"name": "A", "pricerange": "cheap", "postcode": "ZZ1", "phone": "12"}
    ]


def test_a_value_is_not_found_inside_a_placeholder():
    values = Lexicon([("food", "food"), ("area", "slot")])
    assert values.hide("food_slot food").split() == ["food_slot", "food_slot"]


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
