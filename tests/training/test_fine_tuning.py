"""`gecor train` from a trained model."""

import json
import re
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from gecor_cli.main import main
from scripted import edited
from tiny_models import ARCHITECTURES, EXAMPLES, tiny_model

import gecor_infer
from gecor_infer.example import Example, alternating
from gecor_infer.resolver import BUNDLED_MODEL
from keras_models.credits import bundled_credits
from keras_models.export.model_file import read_model, to_bytes
from keras_models.training import fine_tuning, recipes

NEW_SUBJECT = [
    Example(alternating([f"What is the {name}?", "A fund."]), turn, rewrite, name)
    for name in map("".join, product("BDKMZ", ["or", "ul", "ax", "em"]))
    for turn, rewrite in [("Fees?", f"Fees for the {name}?"), ("Thanks!", "Thanks!")]
]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_new_words_are_added_and_change_no_answer(architecture):
    spec, tensors = tiny_model(architecture)
    grown_spec, grown = fine_tuning.with_new_words(spec, tensors, NEW_SUBJECT)
    assert grown_spec.vocabulary[: len(spec.vocabulary)] == spec.vocabulary
    assert {"fees", "zor"} <= set(grown_spec.vocabulary) - set(spec.vocabulary)
    assert ("for" in grown_spec.function_words) == (architecture == "span")
    turns = [(e.utterance, e.history) for e in EXAMPLES]
    turns.append(("Where is it?", ["What is the Zor?", "A landmark."]))
    before, after = (
        [result.text for result in gecor_infer.load(to_bytes(*model)).resolve_batch(turns)]
        for model in ((spec, tensors), (grown_spec, grown))
    )
    assert before == after


def test_fine_tuning_teaches_a_new_subject_and_reports_both_scores(tmp_path, monkeypatch):
    # A tiny model needs larger steps than the bundled one.
    schedule = recipes.Schedule(40, 0.02, dropout=0, patience=None)
    monkeypatch.setattr(fine_tuning, "fine_tuning_schedule", lambda _: schedule)
    data, out = tmp_path / "turns.jsonl", tmp_path / "model.gguf"
    lines = [
        {"history": [t.content for t in e.history], "utterance": e.utterance, "rewrite": e.rewrite}
        for e in NEW_SUBJECT
    ]
    data.write_text("\n".join(map(json.dumps, lines)))
    spec, tensors = tiny_model("span")
    base = tmp_path / "base.gguf"
    base.write_bytes(to_bytes(replace(spec, credits=bundled_credits()), tensors))
    given = ["train", "--data", data, "--from", base, "--out", out]
    done = CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    before, after = map(float, re.findall(r"(?:before|after) +EM ([\d.]+)", done.stdout))
    assert before <= 50 < after
    assert "too small to tell" in done.stdout
    answer = gecor_infer.load(out).resolve("Fees?", ["What is the Quib?", "A fund."])
    assert answer.text == "Fees for the Quib?"
    assert read_model(out)[0].calibration != spec.calibration
    assert read_model(out)[0].credits == bundled_credits()


def test_another_language_calls_for_training_from_scratch():
    spec, _ = tiny_model("span")
    assert fine_tuning.language_warning(spec, EXAMPLES) is None
    assert fine_tuning.language_warning(spec, [Example((), "42?", "42?")]) is None
    for turn in ("Wie hoch ist der Turm in London?", "它有多高"):
        assert "--arch span" in fine_tuning.language_warning(spec, [Example((), turn, turn)])


def test_too_few_complete_turns_are_pointed_out():
    assert fine_tuning.balance_warning(NEW_SUBJECT) is None
    lopsided = NEW_SUBJECT[::2] + NEW_SUBJECT[1:2]
    assert "Too few turns are complete (5%)" in fine_tuning.balance_warning(lopsided)


@pytest.mark.parametrize(
    ("mended", "broken", "same", "verdict"),
    [
        (20, 2, 100, "The new model is better"),
        (3, 9, 100, "The new model is no better"),
        (0, 0, 100, "The new model is no better"),
        (6, 4, 100, "The data is too small to tell"),
        (9, 0, 5, "The data is too small to tell"),
    ],
)
def test_the_verdict_says_only_what_the_data_shows(mended, broken, same, verdict):
    before, after = (
        edited(np.repeat(right, [mended, broken, same]), *np.zeros((2, mended + broken + same)))
        for right in ([False, True, True], [True, False, True])
    )
    said = fine_tuning.verdict(before, after)
    assert said.startswith(verdict)
    assert f"mends {mended} of {mended + broken + same} held-out turns and breaks {broken}" in said


def test_only_the_bundled_models_descendants_rehearse_its_corpus():
    spec, _ = read_model(Path(BUNDLED_MODEL))
    grown = replace(spec, function_words=(*spec.function_words, "whence"))
    assert len(fine_tuning.Rehearsal(grown, 30).draw(Random(0))) == 30
    assert fine_tuning.Rehearsal(replace(spec, function_words=("的",)), 30).draw(Random(0)) == []


def test_the_built_in_check_shows_complete_turns_that_are_newly_spoiled():
    good = Path(BUNDLED_MODEL).read_bytes()
    spec, tensors = read_model(Path(BUNDLED_MODEL))
    tensors["decoder.choice.bias"][spec.memory_size] += 8  # for spans of the history
    eager = to_bytes(spec, tensors, int8=True)
    summary, *shown = fine_tuning.losses(good, eager)
    total, after, before, new = map(int, re.findall(r"\d+", summary))
    assert total > 500
    assert after >= new > before
    assert len(shown) == 3
    assert fine_tuning.losses(good, good)[0].endswith("0 are new.")
