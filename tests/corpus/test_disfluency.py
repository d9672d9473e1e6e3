import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gecor_infer.example import Example, Slot, alternating
from keras_models.corpus.disfluency import Rates, add_disfluency, make_disfluent
from keras_models.corpus.speaker import Kind, Label

BARE = "book a table for six people in rome with thai food"
SLOTS = (Slot("six", "four"), Slot("rome", "cape town"), Slot("thai", "french"))
PUNCTUATED = "Could you move my 3pm meeting with Ada Okafor to Friday, please?"
ALWAYS = Rates(1, 1, 1)
TAKEN_BACK = (Label.REPARANDUM, Label.EDITING_TERM)


def draws(text, slots, rates, count=500):
    rng = random.Random(0)
    return [make_disfluent(text, slots, rates, rng) for _ in range(count)]


def utterances(text, count=1500, **fields):
    rng = random.Random(0)
    example = Example(alternating(["Find me a flight", "Where to?"]), text, text, **fields)
    return [add_disfluency(example, rng).utterance for _ in range(count)]


def kept(turn):
    return [word.text for word in turn.words if word.label not in TAKEN_BACK]


def labelled(turn, label):
    return " ".join(word.text for word in turn.words if word.label is label)


@pytest.mark.parametrize("slots", [SLOTS, None])
def test_removing_reparanda_and_editing_terms_gives_back_the_turn(slots):
    for turn in draws(BARE, slots, ALWAYS):
        assert " ".join(kept(turn)) == BARE
        assert [word.text for word in turn.words] == turn.text.split()


def test_a_punctuated_turn_comes_back_but_for_the_capital_that_moved():
    for turn in draws(PUNCTUATED, None, ALWAYS):
        assert " ".join(kept(turn)) in (PUNCTUATED, "c" + PUNCTUATED[1:])
        assert not turn.text[0].islower()


@settings(derandomize=True, deadline=None)
@given(st.text('aA1 .,?\n`"-é') | st.text(), st.integers(0, 999))
def test_any_text_keeps_its_words(text, seed):
    turn = make_disfluent(text, None, ALWAYS, random.Random(seed))
    assert [word.lower() for word in kept(turn)] == text.lower().split()
    assert add_disfluency(Example((), text, text), random.Random(seed)).rewrite == text


def test_rates_come_out_within_two_points():
    turns = draws(BARE, SLOTS, Rates(hesitation=0.4, restart=0.05, correction=0.21), 6000)
    for kind, rate in [(Kind.HESITATION, 0.4), (Kind.RESTART, 0.05), (Kind.CORRECTION, 0.21)]:
        share = sum(any(word.kind is kind for word in turn.words) for turn in turns) / len(turns)
        assert share == pytest.approx(rate, abs=0.02)


@pytest.mark.parametrize(("share", "tolerance"), [(0, 0), (0.4, 0.02), (1, 0)])
@pytest.mark.parametrize(("restart", "correction"), [(1, 0), (0, 1)])
def test_the_share_with_an_editing_term_is_as_asked(share, tolerance, restart, correction):
    turns = draws("for six people", SLOTS, Rates(0, restart, correction, share), 4000)
    found = sum(bool(labelled(turn, Label.EDITING_TERM)) for turn in turns) / len(turns)
    assert found == pytest.approx(share, abs=tolerance)


def test_rates_of_zero_leave_the_text_alone():
    text = "  Two  spaces,\nand a line break. "
    assert make_disfluent(text, None, Rates(0, 0, 0), random.Random(0)).text == text


def test_a_rate_outside_zero_to_one_is_refused():
    with pytest.raises(ValueError, match="restart rate is 40"):
        Rates(restart=40)


def test_a_correction_takes_back_the_rival_and_repairs_it_with_the_value():
    turns = draws(BARE, SLOTS[1:2], Rates(0, 0, 1))
    for turn in turns:
        assert "cape town" in labelled(turn, Label.REPARANDUM)
        assert "rome" in labelled(turn, Label.REPAIR)
    repairs = {labelled(turn, Label.REPAIR) for turn in turns}
    assert {"rome", "in rome", "in rome with thai"} <= repairs


def test_a_turn_with_no_slots_is_not_corrected_unless_guessing_is_asked_for():
    assert {turn.text for turn in draws(BARE, (), Rates(0, 0, 1))} == {BARE}
    assert BARE not in {turn.text for turn in draws(BARE, None, Rates(0, 0, 1))}


def test_a_restart_repeats_the_start_of_the_clause_or_of_a_phrase():
    turns = draws(BARE, (), Rates(0, 1, 0))
    assert all(labelled(t, Label.REPARANDUM) == labelled(t, Label.REPAIR) for t in turns)
    assert {labelled(t, Label.REPAIR).split()[0] for t in turns} == {"book", "for", "in", "with"}


def test_the_same_seed_gives_the_same_turns():
    assert utterances(PUNCTUATED, 50) == utterances(PUNCTUATED, 50)


@pytest.mark.parametrize("text", [BARE, PUNCTUATED, "yes", "?", "`ls -l`", "42"])
def test_a_training_example_always_gains_a_disfluency(text):
    assert all(len(said) > len(text) for said in utterances(text, 300))


@pytest.mark.parametrize(
    "pattern",
    [
        r"^Um, could you",
        r"\bmove, move\b",
        r"\bmee- meeting\b",
        r"[124-6]pm, I mean,? 3pm",
        r"to (Mon|Tues|Wednes|Thurs)day\W.*\bto Friday",
        r"with (Sam|Priya|Tom|Maria|Chen)\W.*Ada Okafor",
        r"^Find me\b.*could you move",
        r"\.\.\.",
        r"—",
    ],
)
def test_training_examples_cover_each_form(pattern):
    assert any(re.search(pattern, said) for said in utterances(PUNCTUATED, 5000))


def test_bare_text_stays_bare_and_marks_are_never_doubled():
    assert all(re.fullmatch(r"[a-z' -]+", said) for said in utterances(BARE, slots=SLOTS))
    assert not any(re.search(r"[,.] ?,|  | ,|, \.\.\.", said) for said in utterances(PUNCTUATED))


def test_quotations_and_code_are_left_whole():
    for verbatim in ('"see you at six on Friday"', "`rm -rf two three`", "\nError 42 in the file"):
        assert all(said.endswith(verbatim) for said in utterances(f"Send this: {verbatim}", 300))


def test_training_never_teaches_that_emphasis_or_two_numbers_in_a_row_are_slips():
    said = utterances("very good, room 12")
    assert not any(re.search(r"\bvery,? very good|room \d+,? 12", text) for text in said)
