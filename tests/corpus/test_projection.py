import pytest

from gecor_infer.example import Example, alternating
from keras_models.corpus.projection import project

HISTORY = alternating(["Is the Trailmax 2 good for Iceland?", "Ines Okafor used one in winter."])


@pytest.mark.parametrize(
    ("said", "loose", "tight"),
    [
        ("is it heavy", "What is the weight of the Trailmax 2?", "is the Trailmax 2 heavy"),
        ("What's her job?", "What is Ines Okafor's profession?", "What's Ines Okafor's job?"),
        ("Is it windy there?", "Is it often gusty in Iceland?", "Is it windy in Iceland?"),
        ("Price?", "Could you provide the price of the Trailmax 2?", "Price of the Trailmax 2?"),
        (
            "Any cheap flights?",
            "List cheap Iceland flights available.",
            "Any cheap Iceland flights?",
        ),
        ("how do tides work", "Explain the mechanism behind tides.", "how do tides work"),
    ],
)
def test_the_turn_keeps_its_wording_and_gains_the_historys_phrases(said, loose, tight):
    assert project(Example(HISTORY, said, loose)).rewrite == tight


@pytest.mark.parametrize(
    ("said", "loose"),
    [
        ("Is it heavy?", "Is the tent heavy?"),
        ("book 6, no, 8 seats", "Reserve eight seats."),
    ],
)
def test_a_rewrite_that_edits_cannot_follow_is_refused(said, loose):
    assert project(Example(HISTORY, said, loose)) is None
