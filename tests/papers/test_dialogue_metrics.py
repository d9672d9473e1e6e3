import csv

import pytest

from keras_models.papers.dialogue.scores import Response, ScoredReply, score_replies
from keras_models.papers.restaurants import read_domain

ONTOLOGY = {"thai": "food", "greek": "food", "moderate": "pricerange"}


def scores(*turns):
    return score_replies(
        [ScoredReply(name, Response(*wanted), Response(*got)) for name, wanted, got in turns],
        ONTOLOGY,
    )


def test_success_counts_fields_by_dialogue_whichever_turn_gives_them():
    found = scores(
        ("a", ([], "name_slot serves thai"), ([], "phone_slot , phone_slot")),
        ("a", ([], "phone_slot address_slot"), ([], "food_slot")),
        ("b", ([], "postcode_slot"), ([], "name_slot address_slot")),
    )
    # Shared: a's food and phone. Extra: b's address. Missed: a's address and b's postcode.
    assert found.success_precision == pytest.approx(100 * 2 / 3)
    assert found.success_recall == pytest.approx(100 * 2 / 4)
    assert found.success_f1 == pytest.approx(100 * 4 / 7)


def test_entities_are_matched_at_the_last_reply_with_a_placeholder():
    found = scores(
        ("right", (["moderate"], "name_slot"), (["moderately", "soup"], "name_slot")),
        ("right", (["moderate"], "goodbye"), (["greek"], "goodbye")),
        ("wrong", (["thai"], "name_slot"), (["thai"], "name_slot")),
        ("wrong", (["thai"], "goodbye"), (["greek"], "phone_slot")),
        ("no offer", (["thai"], "sorry"), (["thai"], "sorry")),
    )
    assert found.entity_match == pytest.approx(100 * 2 / 3)


def test_response_bleu_is_of_the_replies():
    # The precisions of 1- to 4-grams are 4/5, 3/4, 2/3 and 1/2.
    found = scores(("a", ([], "a b c d e"), ([], "a b c d f")))
    assert found.response_bleu == pytest.approx(100 * 0.2**0.25)


def test_the_published_replies_of_tscp_get_their_known_score(public_data):
    with (public_data / "published_predictions/tscp_rl.csv").open(encoding="utf-8") as file:
        turns = [
            ScoredReply(
                row["dial_id"],
                Response([], row["response"].lower()),
                Response([], row["generated_response"].lower()),
            )
            for row in csv.DictReader(file)
        ]
    found = score_replies(turns, read_domain().ontology)
    assert (found.success_f1, found.success_precision, found.success_recall) == pytest.approx(
        (84.14, 88.58, 80.11), abs=0.005
    )
