import json
import random
from operator import attrgetter

import pytest

from gecor_infer.files import ReadOptions
from gecor_infer.messages import Message
from keras_models.datasets.errors import DataError
from keras_models.datasets.load import load_examples


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return str(path)


def groups(names):
    """Who is with whom, whatever the groups are called."""
    return {frozenset(i for i, name in enumerate(names) if name == one) for one in set(names)}


def test_unlabelled_turns_stay_in_the_history_and_are_counted(tmp_path, caplog):
    path = tmp_path / "log.csv"
    path.write_text("chat_id,speaker,text,gold\n7,user,a,\n7,bot,b,\n7,user,c,a c\n")
    (example,) = load_examples(str(path), "train", ReadOptions(rewrite_column="gold"))
    assert example.history == (Message("user", "a"), Message("assistant", "b"))
    assert (example.utterance, example.rewrite, example.conversation) == ("c", "a c", "7")
    assert "left out 1 of 2 turns that have no rewrite (the first is on line 2)" in caplog.text


@pytest.mark.parametrize("kept", ["as typed", "as rewritten"])
def test_conversations_are_inferred_from_their_openings(tmp_path, kept):
    rows = []
    for name in "abc":
        history = []
        for turn in range(4):
            said, meant = f"{name}{turn}", f"{name}{turn} in full"
            rows.append({"history": history, "utterance": said, "rewrite": meant, "truth": name})
            history = [*history, said if kept == "as typed" else meant, "OK."]
    random.Random(0).shuffle(rows)
    examples = load_examples(write_lines(tmp_path / "a.jsonl", rows), "train")
    assert groups([e.conversation for e in examples]) == groups([row["truth"] for row in rows])


def test_a_shared_greeting_does_not_join_conversations(tmp_path):
    rows = [{"history": ["Hi", "Hello!"], "utterance": text, "rewrite": text} for text in "ab"]
    first, second = load_examples(write_lines(tmp_path / "a.jsonl", rows), "train")
    assert first.conversation != second.conversation


def test_inferred_conversations_are_nearly_camrests_own(public_data, tmp_path):
    known = load_examples("camrest", "train")
    rows = [
        {"history": [text for _, text in e.history], "utterance": e.utterance, "rewrite": e.rewrite}
        for e in known
    ]
    read = load_examples(write_lines(tmp_path / "a.jsonl", rows), "train")
    turn = attrgetter("history", "utterance", "rewrite")
    assert list(map(turn, read)) == list(map(turn, known))
    true, inferred = (groups([e.conversation for e in examples]) for examples in (known, read))
    assert len(true & inferred) > 0.8 * len(true)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "holds no turns"),
        ("\n\n", "holds no turns"),
        ('{"utterance": "a"}\n', 'line 1: no "rewrite"'),
        ('{"utterance": "a", "rewrite": "a"}\n{oops\n', "a.jsonl line 2: not valid JSON"),
    ],
)
def test_unusable_data_is_refused(tmp_path, content, message):
    (tmp_path / "a.jsonl").write_text(content)
    with pytest.raises(DataError, match=message):
        load_examples(str(tmp_path / "a.jsonl"), "train")


def test_an_unknown_name_lists_the_known_sets():
    with pytest.raises(DataError, match=r"camrst is neither a file nor a known set \(.*camrest, "):
        load_examples("camrst", "train")
