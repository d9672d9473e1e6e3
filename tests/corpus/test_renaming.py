import re
from random import Random

import pytest

from gecor_infer.example import Example, alternating
from keras_models.corpus.renaming import find_names, swap_names, swap_nouns

SEEDS = range(20)


def example(history, said, meant):
    return Example(alternating(history), said, meant)


@pytest.mark.parametrize(
    ("reply", "names"),
    [
        ("Call Ada Byron on Monday.", ["ada byron"]),
        ("golden wok serves chinese food.", ["golden wok"]),
        ("The address is in the north.", []),
    ],
)
def test_names_are_found(reply, names):
    assert find_names(example([reply], "Thanks.", "Thanks.")) == names


@pytest.mark.parametrize("seed", SEEDS)
def test_a_name_changes_alike_everywhere(seed):
    before = example(["I met Ada Byron today."], "How old is she?", "How old is Ada Byron?")
    after = swap_names(before, Random(seed))
    name = re.fullmatch(r"I met (.+) today\.", after.history[0].content)[1]
    assert "Ada" not in name
    assert (after.utterance, after.rewrite) == ("How old is she?", f"How old is {name}?")


@pytest.mark.parametrize("seed", SEEDS)
def test_ordinary_words_that_occur_in_a_name_stay(seed):
    said = "Play the house music."
    after = swap_names(example(["We heard Quill Play House."], said, said), Random(seed))
    assert "Quill" not in after.history[0].content
    assert after.utterance == after.rewrite == said


@pytest.mark.parametrize("seed", SEEDS)
def test_a_new_noun_keeps_its_number(seed):
    before = example(["The kettles are in.", "A kettle?"], "Send me one.", "Send me a kettle.")
    after = swap_nouns(before, Random(seed))
    noun = re.fullmatch(r"Send me a (\w+)\.", after.rewrite)[1]
    assert noun != "kettle"
    assert [turn.content for turn in after.history] == [f"The {noun}s are in.", f"A {noun}?"]
