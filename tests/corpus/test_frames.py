import re
from random import Random

import pytest

from keras_models.corpus.frames import all_kinds, improvise
from keras_models.corpus.histories import missing_words
from keras_models.corpus.sentence import Sentence


@pytest.fixture(scope="module")
def examples():
    kinds, rng = all_kinds(), Random(0)
    return [example for _ in range(3000) for example in improvise(kinds, rng)]


def test_every_rewrite_can_be_written_and_shows_no_markup(examples):
    assert [e for e in examples if missing_words(e)] == []
    texts = (text for e in examples for text in (e.utterance, e.rewrite))
    assert [text for text in texts if re.search(r"[<>{}\[\]|]|  | [?,]|(^| )@", text)] == []


def test_a_pronoun_with_nothing_before_it_stays(examples):
    openings = [e for e in examples if not e.history]
    assert all(e.utterance == e.rewrite for e in openings)
    assert sum(bool(re.search(r"\b(it|them|he|she)\b", e.utterance)) for e in openings) > 100


@pytest.mark.parametrize(
    ("frame", "pronoun", "full", "short"),
    [
        ("What do <x> eat?", "they", "What do otters eat?", "What do they eat?"),
        ("What is <x>'s diet?", "they", "What is otters' diet?", "What is their diet?"),
        ("<x> swim (in <sea>).", "they", "Otters swim.", "They swim."),
        ("Can I go @to <x>?", "it", "Can I go to otters?", "Can I go there?"),
    ],
)
def test_a_sentence_has_a_full_and_a_short_form(frame, pronoun, full, short):
    sentence = Sentence(frame, {"x": "otters", "sea": "the Baltic"}, pronoun, frozenset(["sea"]))
    assert (sentence.text(), sentence.leaning(Random(0))) == (full, short)
