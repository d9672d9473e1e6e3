"""What was meant is not deleted, whatever the weights."""

import re
from functools import cache
from pathlib import Path
from random import Random

import numpy as np
import pytest

import gecor_infer
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.export.model_file import read_model, to_bytes

DIGITS = "zero one two three four five six seven eight nine".split()

MEANT = [
    "take two tablets no alcohol",
    "Don't cancel the order, cancel the subscription.",
    "Order 4471 - wrong size delivered.",
    "the zip code is one eight eight four two",
    "A flat white, no sugar.",
    "Do I owe $40? No, I owe $50.",
    "Is the meeting at 3? No, it's at 4.",
    "The lease runs from 2019 - 2027.",
    'He wrote "well, um, no" in the margin.',
    "Run `rm -rf build build` first.",
    "ORDER BY city, city fails when limit = 0",
    "We cannot actually ship before the 14th.",
    "Use brass instead of steel for the hinge.",
    "Der Zug fährt um neun Uhr.",
    "Is Baden Baden far from Basel?",
]

CORRECTED = {
    "Book a table for six, I mean eight.": "Book a table for eight.",
    "Call Sam, no, Priya.": "Call Priya.",
    "I don't, I don't have the receipt.": "I don't have the receipt.",
    "Where is the the nearest chemist?": "Where is the nearest chemist?",
    "Ring the d-d-dentist.": "Ring the dentist.",
    "I need to, uh, call the bank.": "I need to call the bank.",
    "It is ready. Come at five. Scratch that. Come at nine.": "It is ready. Come at nine.",
}

SENTENCES = [
    "The harbour froze for the first time in forty years.",
    "Nobody had thought to order more coal.",
    "My aunt kept the shop open until the flour ran out.",
    "She did not raise her prices, although everyone else did.",
    "On the ninth day a tug came through from the south.",
    "It carried 300 sacks of grain and no passengers.",
    "Half of the town walked out over the ice to meet it.",
    "The mayor made a speech which few people could hear.",
    "We still have a photograph of that afternoon in the hall.",
]


@cache
def bundled():
    return gecor_infer.load()


@cache
def reckless():
    """The bundled model, made so eager to skip words that it does so in any turn."""
    spec, tensors = read_model(Path(BUNDLED_MODEL))
    tensors = dict(tensors)
    ends, starts = (tensors[f"decoder.{name}.bias"] for name in ("end_query", "choice"))
    ends[-1] += 14
    starts[spec.memory_size + 2 : spec.memory_size + 4] += np.float32([-30, 18])
    return gecor_infer.load(to_bytes(spec, tensors, int8=True))


each_model = pytest.mark.parametrize("model", [bundled, reckless])


def words(text):
    return re.findall(r"[\w']+", text.lower())


def test_the_reckless_network_would_delete():
    searches = (reckless()._model.search(turn, [], 1, True) for turn in MEANT)
    assert sum(not found or len(found[0][0]) > 1 for found in searches) > 0.8 * len(MEANT)


@pytest.mark.parametrize("turn", MEANT)
def test_a_turn_that_only_looks_disfluent_stays(turn):
    assert bundled().resolve(turn).text == turn


@pytest.mark.parametrize("turn", MEANT)
def test_no_answer_of_any_network_loses_a_negation_a_number_a_quotation_or_code(turn):
    guarded = re.compile(rf'"[^"]*"|`[^`]*`|\b(?:no|\w+n\'t|cannot|\d+\w*|{"|".join(DIGITS)})\b')
    result = reckless().resolve(turn, alternatives=10)
    for answer in (result, *result.alternatives):
        assert guarded.findall(answer.text) == guarded.findall(turn)


@pytest.mark.parametrize(
    ("turn", "history", "meant"),
    [
        ("Acme sold widgets no wait did not buy the patent for what reason?", [], "not"),
        ("Why should a cook boil an egg no sorry not salt a steak when it is raw?", [], "not"),
        ("can i get the recipe for eight", ["ideas?", "1. Pad thai\n2. Fish pie"], "eight"),
        ("book the table for two", ["where shall we eat", "try the Old Mill"], "two"),
    ],
)
def test_no_answer_loses_the_negation_of_a_repair_or_an_amount(turn, history, meant):
    result = bundled().resolve(turn, history, alternatives=20)
    for answer in (result, *result.alternatives):
        assert meant in words(answer.text)


@pytest.mark.parametrize("said", CORRECTED)
def test_real_disfluencies_go(said):
    assert bundled().resolve(said).text == CORRECTED[said]


@each_model
def test_no_string_of_spoken_digits_is_altered(model):
    rng = Random(0)
    for _ in range(300):
        names = rng.choice((DIGITS, ["oh", *DIGITS[1:]], "0123456789"))
        digits = " ".join(rng.choices(rng.sample(names, rng.randint(2, 4)), k=rng.randint(3, 12)))
        if set(digits.split()) == {"oh"}:
            continue
        turn = rng.choice(("{}", "my pin is {}", "um it's {} thanks", "Dial {}.")).format(digits)
        history = rng.choice(([], ["I lost my card.", "What is its number?"]))
        assert digits in model().resolve(turn, history).text, turn


def test_fillers_come_out_of_long_text_and_take_nothing_with_them():
    rng = Random(0)
    for length in (3, 5, 9, 9, 20, 40, 130):
        order = [s for _ in range(15) for s in rng.sample(SENTENCES[:4], 4) + SENTENCES[4:]]
        fluent = " ".join(order[:length])
        said = " ".join(
            f"{rng.choice(('um', 'uh', 'um,', 'uh,', 'erm'))} {word}"
            if rng.random() < 0.1
            else word
            for word in fluent.split()
        )
        result = bundled().resolve(said)
        assert words(result.text) == words(fluent), said
        assert result.text.count(".") == fluent.count(".")
        for edit in reversed(result.edits):
            said = said[: edit.start] + edit.text + said[edit.end :]
        assert said == result.text


def test_the_first_piece_of_a_long_turn_leans_on_the_history():
    history = ["What is the Shard?", "A skyscraper in London."]
    turn = "How tall is it? " + "Um, I ask because my son, uh, wants to go up. " * 20
    result = bundled().resolve(turn, history, terms=True)
    assert "um" not in words(result.text)
    assert "Shard" in [term.text for term in result.terms]


def test_a_long_turn_under_the_threshold_comes_back_whole():
    turn = "Um, the harbour, uh, froze over in March. " * 30
    result = bundled().resolve(turn, min_confidence=1, alternatives=1)
    assert (result.text, result.edits, result.skipped) == (turn, [], "low_confidence")
    assert "um" not in words(result.alternatives[0].text)


def test_a_quotation_longer_than_a_piece_keeps_its_fillers():
    quotation = '"' + "so um we waited and uh nobody came " * 40 + 'at all"'
    assert quotation in bundled().resolve(f"Um, she said {quotation} and, uh, left.").text
