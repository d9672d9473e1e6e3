import json
from collections import Counter

import pytest
from command_line import error_line, gecor

from keras_models.datasets.load import load_examples

# Half of these have nothing to correct.
TURNS = ["book a table for six in the north", "thank you so much"] * 200


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "log.csv"
    rows = (f"c{i},agent,How can I help?\nc{i},user,{turn}\n" for i, turn in enumerate(TURNS))
    path.write_text("conversation_id,speaker,text\n" + "".join(rows))
    return path


def disfluent(*arguments, **keywords):
    done = gecor("data", "disfluent", *arguments, **keywords)
    assert done.returncode == 0
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def test_rates_are_shares_of_the_file_and_the_labels_give_back_the_turn(log):
    lines, _ = disfluent(log, "--hesitation", 0.21, "--restart", 0.4, "--correction", 0.3)
    kinds = Counter(kind for line in lines for kind in {word["kind"] for word in line["words"]})
    assert (kinds["hesitation"], kinds["restart"], kinds["correction"]) == (84, 160, 120)
    for line, turn in zip(lines, TURNS, strict=True):
        assert [word["text"] for word in line["words"]] == line["utterance"].split()
        kept = [word["text"] for word in line["words"] if word["label"] in ("fluent", "repair")]
        assert " ".join(kept) == line["rewrite"] == turn


def test_a_rate_that_cannot_be_reached_is_reported(log):
    lines, said = disfluent(log, "--hesitation", 0, "--correction", 0.9, "--editing-term", 0)
    assert "restart 20.0%, correction 50.0% (no more can take one)" in said
    assert "editing_term" not in {word["label"] for line in lines for word in line["words"]}


def test_the_seed_decides_a_file_that_can_be_trained_on(log, tmp_path):
    out = tmp_path / "disfluent.jsonl"
    assert disfluent(log, "--seed", 3, "--output", out)[0] == []
    written = [json.loads(line) for line in out.read_text().splitlines()]
    assert written == disfluent(log, "--seed", 3)[0] != disfluent(log, "--seed", 4)[0]
    example = load_examples(str(out), "train")[2]
    assert example.history == (("assistant", "How can I help?"),)
    assert (example.rewrite, example.conversation) == (TURNS[2], "c2")


def test_a_known_rewrite_and_an_id_are_kept():
    request = {"id": 7, "utterance": "How tall is it? \ud83d", "rewrite": "How tall is the Shard?"}
    (line,), _ = disfluent("-", "--hesitation", 1, stdin=json.dumps(request))
    assert (line["id"], line["rewrite"]) == (7, request["rewrite"])
    assert len(line["utterance"]) > len(request["utterance"])


def test_bad_input_is_named_and_writes_nothing(tmp_path):
    out = tmp_path / "out.jsonl"
    done = gecor("data", "disfluent", "-", "-o", out, stdin='{"utterance": "hi"}\n{"history": []}')
    assert "stdin line 2" in error_line(done)
    assert not out.exists()
    assert "no turns" in error_line(gecor("data", "disfluent", "-"))
    done = gecor("data", "disfluent", "-", "--editing-term", "nan")
    assert (done.returncode, "editing-term rate" in done.stderr) == (2, True)
