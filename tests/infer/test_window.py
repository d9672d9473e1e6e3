"""What a selective window reads of a conversation that does not fit."""

from gecor_infer import _engine
from keras_models.spec import WindowLimits

LIMITS = WindowLimits(history=120, turns=24, last_reply=70, selective=1)
FILLER = "and then there is rather a lot of talk which goes on for some time "
NAMES = "Alder Birch Cedar Damson Elder Fir Gorse Hazel Ivy Juniper".split()


def read(utterance, history):
    return " ".join(_engine.read_window(utterance, history, LIMITS, 1)[0])


def test_it_finds_a_name_and_a_word_of_the_turn_deep_in_a_reply():
    reply = f"{FILLER * 9}near Lake Ohrid {FILLER * 9}a wooden cable car {FILLER * 9}"
    text = read("Is the cable safe?", ["Where should I go?", reply])
    assert "Lake Ohrid" in text
    assert "wooden cable car" in text


def test_it_reads_the_head_of_each_item_and_more_of_the_one_that_is_named():
    items = [
        f"{n}. {name} is a tree with {name.lower()}ish bark {FILLER}"
        for n, name in enumerate(NAMES, 1)
    ]
    history = ["Name some trees.", "\n".join(items)]
    assert all(name in read("Why?", history) for name in NAMES[:9])
    assert "hazelish bark" in read("Tell me about the eighth.", history)
    assert "hazelish bark" not in read("Tell me about the second.", history)


def test_it_reads_the_users_turns_before_old_replies():
    history = [text for name in NAMES for text in (f"Try {name}?", "Yes.")]
    history[1:10:2] = [FILLER * 5] * 5
    assert all(name in read("Which is best?", history) for name in NAMES)
