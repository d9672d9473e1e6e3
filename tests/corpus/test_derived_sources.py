import json
import re
from random import Random

import pytest

from keras_models.corpus import from_babi, from_camrest, from_cqr, from_disfl_qa, from_sgd
from keras_models.corpus.labels import has_loose_pronoun, in_style_of
from keras_models.datasets.words import is_reachable

OFFER = ("Find me a restaurant in <city:Oslo>.", "Try <restaurant_name:Blue Door>.")


@pytest.fixture
def sgd_labels(tmp_path, monkeypatch):
    """Label a dialogue whose slots are written <slot:value>, as {said: meant} for its last turn."""

    def turn(index, marked):
        spans = []
        while found := re.search(r"<(\w+):(.*?)>", marked):
            spans.append([found[1], found.start(), found.start() + len(found[2])])
            marked = marked.replace(found[0], found[2], 1)
        return [("USER", "SYSTEM")[index % 2], marked, spans]

    def label(*texts):
        turns = [turn(index, text) for index, text in enumerate((*texts, "Okay."))]
        (tmp_path / "sgd").mkdir()
        (tmp_path / "sgd/train.slim.jsonl").write_text(json.dumps({"id": "1", "turns": turns}))
        monkeypatch.setenv("GECOR_DATA", str(tmp_path))
        examples = from_sgd.examples(Random(0))
        return {e.utterance: e.rewrite for e in examples if len(e.history) == len(texts) - 1}

    return label


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("What is their address?", "What is Blue Door's address?"),
        ("Great. Do they serve wine?", "Great. Does Blue Door serve wine?"),
        ("What is the phone number?", "What is the phone number of Blue Door?"),
        ("How is the weather there?", "How is the weather in Oslo?"),
        ("No thanks, that's all.", "No thanks, that's all."),
        ("I also need a hotel.", "I also need a hotel."),
        # Doubtful turns get no label.
        ("Anything else?", None),
        ("Make it for two.", None),
        ("Are pets allowed and what is the phone number?", None),
    ],
)
def test_sgd_turns_after_an_offer(sgd_labels, said, meant):
    assert sgd_labels(*OFFER, said).get(said) == meant


def test_sgd_pronouns_with_two_antecedents_get_no_label(sgd_labels):
    reply = "<restaurant_name:Blue Door> or <restaurant_name:Red Gate>?"
    assert "What is their address?" not in sgd_labels(OFFER[0], reply, "What is their address?")


def test_sgd_short_answers_complete_the_request(sgd_labels):
    labels = sgd_labels("Find me a hotel.", "In which city?", "Let's try <city:Oslo>.")
    said, meant = next(iter(labels.items()))
    assert re.fullmatch(r"(In )?Oslo(, please)?\.?", said)
    assert meant.startswith("Find me a hotel in Oslo")


@pytest.mark.parametrize("source", [from_babi, from_camrest, from_cqr, from_disfl_qa])
def test_rewrites_need_no_words_from_nowhere(public_data, source):
    examples = source.examples(Random(0))
    assert len(examples) > 500
    assert all(map(is_reachable, examples))


def test_a_rewrite_takes_the_turns_case_and_marks():
    assert in_style_of("where is it", "Where is Oslo ?") == "where is Oslo"
    assert in_style_of("Thanks!", "thanks.") == "Thanks!"


def test_a_pronoun_after_a_name_is_not_loose():
    assert has_loose_pronoun("Did she meet Ada?")
    assert not has_loose_pronoun("Did Ada sell her house?")
