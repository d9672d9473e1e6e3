import pytest
from tiny_models import ARCHITECTURES, model_path

import gecor_infer

HISTORY = ["What is a safe dose of ibuprofen?", "Ibuprofen is usually taken with food."]
SHARD = ["What is the Shard?", "A skyscraper in London."]


@pytest.fixture(scope="module")
def resolver():
    return gecor_infer.load()


def weights(result):
    return {term.text.lower(): term.weight for term in result.terms}


def test_terms_are_the_turns_words_and_then_those_that_it_leans_on(resolver):
    result = resolver.resolve("What are the side effects?", HISTORY, terms=True)
    assert result.terms[:2] == [gecor_infer.Term("side", 1), gecor_infer.Term("effects", 1)]
    assert result.terms[2].text.lower() == "ibuprofen"
    assert weights(result)["ibuprofen"] > 0.5 > weights(result)["dose"] > 0
    assert len(weights(result)) == len(result.terms)


def test_terms_change_nothing_else_and_ignore_the_threshold(resolver):
    plain = resolver.resolve("What are the side effects?", HISTORY)
    asked = resolver.resolve("What are the side effects?", HISTORY, terms=True)
    withheld = resolver.resolve("What are the side effects?", HISTORY, terms=True, min_confidence=1)
    assert (plain.terms, plain.text, plain.confidence) == ([], asked.text, asked.confidence)
    assert withheld.skipped
    assert withheld.terms == asked.terms


def test_terms_leave_out_what_was_taken_back(resolver):
    result = resolver.resolve("Um, flights to Paris, I mean Lisbon.", terms=True)
    assert weights(result) == {"flights": 1, "lisbon": 1}


def test_a_turn_that_is_too_long_still_has_terms(resolver):
    result = resolver.resolve("the cheap ferry " * 1000, terms=True)
    assert (result.skipped, weights(result)) == ("too_long", {"cheap": 1, "ferry": 1})


def test_a_turn_of_function_words_alone_still_has_terms(resolver):
    assert weights(resolver.resolve("The Who", terms=True)) == {"the": 1, "who": 1}


@pytest.mark.parametrize(
    ("only", "text"),
    [
        (None, "How tall is the Shard?"),
        ("references", "Um, how tall is the Shard?"),
        ("disfluencies", "How tall is it?"),
    ],
)
def test_only_limits_the_kind_of_edit(resolver, only, text):
    result = resolver.resolve("Um, how tall is it?", SHARD, only=only)
    assert result.text == text
    assert result.confidence > 0.5
    assert resolver.resolve_batch([("Um, how tall is it?", SHARD)], only=only) == [result]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_has_both(architecture):
    resolver = gecor_infer.load(model_path(architecture))
    result = resolver.resolve("How tall is it?", SHARD, terms=True)
    assert weights(result)["tall"] == 1 > weights(result)["shard"] > 0
    result = resolver.resolve("How tall is it?", SHARD, only="disfluencies", alternatives=5)
    for answer in (result, *result.alternatives):
        assert set(answer.text.lower().strip("?").split()) <= {"how", "tall", "is", "it"}


@pytest.mark.parametrize("option", [{"only": "pronouns"}, {"only": 1}, {"terms": "yes"}])
def test_a_bad_value_is_refused_by_name(resolver, option):
    with pytest.raises(gecor_infer.InputError, match=next(iter(option))):
        resolver.resolve("Why?", **option)
