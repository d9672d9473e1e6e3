from random import Random

import pytest

from keras_models.corpus.script import ScriptError
from keras_models.corpus.second_thoughts import reconsidered
from keras_models.corpus.written import read_conversations


def test_a_side_branch_is_labelled_and_stays_out_of_the_history(tmp_path):
    path = tmp_path / "talk.txt"
    path.write_text(
        "# tents\nU: Is the Kea [2] light?\nA: Yes.\\nVery.\nO: Is [it~the Kea] cheap?\n"
        "U: And the Tui? ~~ Is the Tui light?\n\n# other\nO: [um ~]hello\n"
    )
    first, branch, last, alone = read_conversations(path)
    assert first.utterance == first.rewrite == "Is the Kea [2] light?"
    assert (branch.utterance, branch.rewrite) == ("Is it cheap?", "Is the Kea cheap?")
    assert (last.utterance, last.rewrite) == ("And the Tui?", "Is the Tui light?")
    assert [turn.content for turn in last.history] == [first.utterance, "Yes.\nVery."]
    assert (alone.history, alone.rewrite, alone.conversation) == ((), "hello", "talk/other")


def test_a_stray_line_is_refused_by_its_number(tmp_path):
    (tmp_path / "talk.txt").write_text("U: Hello\nHi\n")
    with pytest.raises(ScriptError, match=r"talk\.txt:2"):
        list(read_conversations(tmp_path / "talk.txt"))


def test_a_second_thought_ends_in_what_was_meant():
    for seed in range(30):
        said = reconsidered("Come at four.", Random(seed))
        assert said.endswith("four.")
        assert not said.startswith("Come at four")
    assert reconsidered("Thanks.", Random(0)) is None
