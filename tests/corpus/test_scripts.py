from random import Random

import pytest

from gecor_infer.example import Slot
from gecor_infer.messages import Message
from keras_models.corpus.check_scripts import problem
from keras_models.corpus.script import ScriptError, all_scripts, read_scripts


@pytest.fixture
def parse(tmp_path):
    def read(text):
        path = tmp_path / "shop.txt"
        path.write_text(text, encoding="utf-8")
        return read_scripts(path)

    return read


@pytest.mark.parametrize(
    ("line", "said", "meant"),
    [
        ("Thanks.", "Thanks.", "Thanks."),
        ("Is [it~the tent] dry?", "Is it dry?", "Is the tent dry?"),
        ("Call [Sam, no,~] Priya[~ now].", "Call Sam, no, Priya.", "Call Priya now."),
        ("And Lima? ~~ Is Lima warm?", "And Lima?", "Is Lima warm?"),
        (r"x\[0\] \| \<b\>\nend", "x[0] | <b>\nend", "x[0] | <b>\nend"),
        ("Get a <fruit>, two <fruit:2>", *["Get an apple, two apples"] * 2),
        ("<Fruit> at <door>a <fruit> Road", *["Apple at 7a apple Road"] * 2),
    ],
)
def test_markup(parse, line, said, meant):
    (script,) = parse(f"@fruit = apple; apples\n@door = 7\nU: {line}")
    (example,) = script.play(Random(0))
    assert (example.utterance, example.rewrite) == (said, meant)


def test_history_holds_turns_as_said(parse):
    (script,) = parse("U: A tent.\nA: Here.\nU: Is [it~the tent] dry?\nU: Thanks.")
    assert script.play(Random(0))[-1].history == (
        Message("user", "A tent."),
        Message("assistant", "Here."),
        Message("user", "Is it dry?"),
    )


def test_slots_keep_their_value_and_numbered_ones_differ(parse):
    (script,) = parse("@c = x | y | z | w\nU: <c> <c2> <c> {p|q}")
    plays = [script.play(Random(seed))[0].utterance.split() for seed in range(30)]
    assert all(first == again != second for first, second, again, _ in plays)
    assert {play[0] for play in plays} == set("xyzw")
    assert {play[3] for play in plays} == set("pq")


def test_subjects_and_lists_have_their_scope(parse):
    scripts = parse("@c = file\n\nU: <c>\n\n# tents\n@c = block\nU: <c>\n\nU: <c>")
    assert [script.subject for script in scripts] == ["shop", "tents", "tents"]
    examples = [script.play(Random(0))[0] for script in scripts]
    assert [example.utterance for example in examples] == ["file", "block", "file"]
    assert examples[0].slots == (Slot("file", "file"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hello", "shop.txt:1: a line starts with"),
        ("U: <nothing_at_all>", "shop.txt:1: no list called @nothing_at_all"),
        ("@c = x\nU: <c:2>", "has no form 2"),
        ("U: Is [it dry?", "stray"),
    ],
)
def test_broken_markup_is_named(parse, text, cause):
    with pytest.raises(ScriptError, match=cause):
        parse(text)[0].play(Random(0))


def test_a_rewrite_with_words_from_nowhere_is_a_problem(parse):
    assert "tent" in problem(parse("U: Is [it~the tent] dry?")[0])


def test_every_script_can_be_learnt_from():
    scripts = all_scripts()
    assert scripts
    assert [found for script in scripts if (found := problem(script))] == []
