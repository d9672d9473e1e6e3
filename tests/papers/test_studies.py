"""`gecor reproduce`, on runs that are finished already."""

import json
from types import SimpleNamespace

import pytest
from command_line import error_line, gecor

from keras_models.papers.dialogue import study as dialogue
from keras_models.papers.resolution import study as resolution
from keras_models.papers.results import PREDICTIONS, Figure, write_predictions
from keras_models.papers.runs import reproduce


def finish(study, out):
    """Seed N gets N + 1 turns of 4 right."""
    for name in study.RUNS:
        (out / name).mkdir(parents=True)
        belief = {"constraints": ["thai"], "requests": []}
        lines = [
            {
                "dialogue": turn,
                "utterance": "is it",
                "belief": belief,
                "reference_belief": belief,
                "reply": "phone_slot" if turn <= int(name[-1]) else "address_slot",
                "reference_reply": "phone_slot",
            }
            for turn in range(4)
        ]
        if "tscp" not in name:
            lines = [
                line | {"rewrite": line["reply"], "reference_rewrite": "phone_slot"}
                for line in lines
            ]
        write_predictions(out / name, lines)


def reproduced(name, out):
    assert gecor("reproduce", name, "--out", out).returncode == 0
    entries = json.loads((out / "results.json").read_text())
    figures = {(entry["row"], entry["metric"]): entry for entry in entries}
    assert len(figures) == len(entries)
    return figures


def test_table_3_has_nine_rows_and_means_over_seeds(tmp_path):
    finish(resolution, tmp_path)
    figures = reproduced("resolution", tmp_path)
    assert len(figures) == 9 * 8
    assert Figure(**figures["mixed/copy", "em"]) == ("3", "mixed/copy", "em", 50, 68.52, 25)
    assert Figure(**figures["ellipsis/seq2seq", "em"])[3:] == (25, 49.99, None)


def test_table_4_has_seven_rows_and_rewrites_only_where_there_are_any(tmp_path, public_data):
    finish(dialogue, tmp_path)
    figures = reproduced("dialogue", tmp_path)
    assert len({row for row, _ in figures}) == 7
    assert Figure(**figures["mixed/multitask", "success_f1"])[3:] == (50, 85.97, 25)
    assert figures["mixed/multitask", "em"]["paper"] == 66.47
    assert ("mixed/tscp", "em") not in figures


def test_damaged_predictions_are_named(tmp_path):
    finish(resolution, tmp_path)
    (tmp_path / "mixed/copy/1" / PREDICTIONS).write_text("{")
    done = gecor("reproduce", "resolution", "--out", tmp_path)
    assert f"mixed/copy/1/{PREDICTIONS} is damaged" in error_line(done)


def test_a_study_resumes_at_the_run_that_was_interrupted(tmp_path):
    started = []

    def run(name, folder):
        started.append((name, (folder / "model.checkpoint").exists()))
        (folder / "model.checkpoint").touch()
        if len(started) == 2:
            raise KeyboardInterrupt
        write_predictions(folder, [])

    study = SimpleNamespace(RUNS=("a/0", "b/0", "c/0"), run=run, figures=lambda out: [])
    with pytest.raises(KeyboardInterrupt):
        reproduce(study, tmp_path)
    reproduce(study, tmp_path)
    assert started == [("a/0", False), ("b/0", False), ("b/0", True), ("c/0", False)]
    assert not list(tmp_path.rglob("*.checkpoint"))
