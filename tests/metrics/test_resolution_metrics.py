import csv

import pytest

from gecor_infer.example import Example
from keras_models.datasets.words import tokens
from keras_models.metrics.resolution import ScoredTurn, score, score_tokens

PUBLISHED = {
    "gecor1_mixed": (68.09, 91.90, 41.57, 83.81, 95.84, 65.60),
    "gecor2_mixed": (65.49, 91.55, 36.47, 82.91, 96.46, 66.06),
    "gecor1_ellipsis": (67.35, 92.28, 36.51, 83.68, 96.24, 70.59),
    "gecor2_ellipsis": (67.72, 91.61, 38.17, 82.95, 96.61, 70.73),
    "gecor1_coreference": (71.43, 92.04, 47.60, 85.98, 96.48, 65.29),
    "gecor2_coreference": (70.69, 94.12, 43.60, 85.97, 97.13, 70.45),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_authors_predictions_get_their_known_scores(public_data, name):
    path = public_data / "published_predictions" / f"{name}.csv"
    if not path.exists():
        pytest.skip("the authors' predictions are not in GECOR_DATA")
    rows = csv.DictReader(path.read_text(encoding="utf-8").splitlines())
    s = score_tokens(
        [
            ScoredTurn(
                r["dial_id"],
                r["user"].split(),
                [r["user_complete"].split()],
                r["generated_user"].split(),
            )
            for r in rows
        ]
    )
    assert (s.em, s.em1, s.em2, s.bleu, s.f1, s.resolution_f1) == pytest.approx(
        PUBLISHED[name], abs=0.005
    )


def test_scores_match_a_count_by_hand():
    examples = [
        Example((), "Is it red?", "Is Mars red?"),
        Example((), "Why?", "Why Mars?"),
        Example((), "Thanks", "Thanks"),
    ]
    s = score(examples, ["is mars red ?", "Why?", "Thanks Venus Pluto"])
    assert (s.em, s.em1, s.em2, s.false_edits) == pytest.approx((100 / 3, 0, 50, 100))
    assert (s.precision, s.recall, s.f1) == pytest.approx((700 / 9, 700 / 8, 1400 / 17))
    assert s.resolution_f1 == pytest.approx(40)


def test_any_of_several_references_is_right():
    where = Example(
        (), "Where is it?", "Where is the Shard?", other_rewrites=("Where is the tower?",)
    )
    optional = Example((), "Yes, do that.", "Yes, book a table.", other_rewrites=("Yes, do that.",))
    single = Example((), "And why is that?", "And why is Mars red?")
    examples = [where, optional, optional, single]
    outputs = ["Where is the tower?", "Yes, book a table.", "Yes, do that.", single.rewrite]
    s = score(examples, outputs)
    assert (s.em, s.bleu, s.f1, s.resolution_f1, s.false_edits) == pytest.approx((100,) * 4 + (0,))
    s = score(examples, [where.utterance, "Yes, do a table.", *outputs[2:]])
    assert (s.em1, s.em2, s.false_edits) == (50, 50, 50)


def test_a_score_with_nothing_to_count_is_none():
    s = score([Example((), "Hello", "Hello")], ["Hello"])
    assert (s.em, s.em2, s.resolution_f1) == (100, None, None)
    assert set(vars(score([], [])).values()) == {None}


def test_cjk_characters_are_single_tokens():
    assert tokens("iPhoneX好用吗? Café's") == ["iphonex", "好", "用", "吗", "?", "café", "'", "s"]
