"""`gecor explain`."""

import io
import os
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from command_line import gecor
from gecor_cli.main import main
from tiny_models import ARCHITECTURES, model_path, tiny_model

import gecor_infer
from gecor_infer.example import alternating
from keras_models.export.model_file import to_bytes
from keras_models.reports.heat_map import draw_heat_maps
from keras_models.reports.weights import explain_turn

TURN = "How tall is it?", alternating(["What is the Shard?", "A skyscraper in London."])


def texts_in(svg):
    return [element.text for element in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def drawn(explanation):
    file = io.BytesIO()
    assert draw_heat_maps(explanation, file, "svg")
    return texts_in(file.getvalue())


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_steps_are_those_of_the_engines_answer(architecture):
    explanation = explain_turn(model_path(architecture), *TURN, beam=1)
    result = gecor_infer.load(model_path(architecture)).resolve(*TURN, beam=1)
    assert (
        "".join(explanation.steps).replace(" ", "").lower() == result.text.replace(" ", "").lower()
    )
    assert explanation.probabilities.prod() == pytest.approx(result.confidence, abs=0.02)
    np.testing.assert_allclose(explanation.attention.sum(-1), 1, atol=1e-5)
    texts = drawn(explanation)
    assert result.text in texts
    assert ("Copying" in texts) == (architecture != "seq2seq")
    # A token decoder attends to the turn alone.
    assert texts.count("London") == {"span": 2, "seq2seq": 0}.get(architecture, 1)


@pytest.mark.parametrize("architecture", ["span", "copy", "gated-copy"])
def test_a_copied_name_lights_up_its_source(architecture):
    history = alternating(["What is the Zorb?", "A landmark."])
    explanation = explain_turn(model_path(architecture), "Where is it?", history)
    (step,) = (i for i, words in enumerate(explanation.steps) if "Zorb" in words)
    assert explanation.copying[step, explanation.window.texts.index("Zorb")] > 0.5
    assert explanation.copying[step, explanation.window.texts.index("landmark")] < 0.1


def test_a_long_history_is_wrapped_and_loses_no_token():
    history = alternating([" ".join(f"w{turn}x{i}" for i in range(30)) for turn in range(9)])
    explanation = explain_turn(model_path("span"), "Where is it?", history)
    words = [text for text in explanation.window.texts if text.startswith("w")]
    assert len(words) > 100
    assert [text for text in drawn(explanation) if text in words] == 2 * words


def test_an_answer_that_would_be_withheld_is_drawn_and_marked():
    assert not any("too low" in text for text in drawn(explain_turn(model_path("span"), *TURN)))
    texts = drawn(explain_turn(model_path("span"), *TURN, min_confidence=1))
    assert "How tall is the Shard?" in texts
    assert any("too low" in text for text in texts)


def test_the_users_text_stays_text():
    code = ["`$x^$`", "`<b>&</b>`", r"`\$5`"]
    history = alternating([" ".join(code) + " \x00 \ud800 東"])
    explanation = explain_turn(model_path("span"), "Where is it?", history)
    answer = replace(explanation.answer, text=r"$5 or $\frac{")
    texts = drawn(explanation._replace(answer=answer))
    assert {*code, answer.text, r"\ud800", "東"} <= set(texts)


def explain(*arguments):
    given = ["explain", "--model", model_path("span"), *arguments]
    return CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)


def test_the_command_prints_the_rewrite_and_writes_a_picture(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "KERAS_BACKEND"}
    history = [part for turn in TURN[1] for part in ("-c", turn.content)]
    arguments = ("explain", TURN[0], *history, "--model", model_path("span"))
    done = gecor(*arguments, cwd=tmp_path, env=environment)
    assert (done.stdout, done.stderr) == ("How tall is the Shard?\n", "Wrote explanation.png\n")
    assert (tmp_path / "explanation.png").read_bytes().startswith(b"\x89PNG")


def test_a_character_without_a_font_is_pointed_out(tmp_path):
    done = explain("Where is 𓀀?", "-o", tmp_path / "a.PDF")
    assert "an .svg file keeps them" in done.stderr
    assert (tmp_path / "a.PDF").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ([" "], 1, "empty"),
        (["word " * 500], 1, "limit of 128 tokens"),
        (["Why?", "--model", "hasty.gguf", "--beam", 1], 1, "finishes no answer"),
        (["Why?", "--model", "absent.gguf"], 1, "absent.gguf"),
        (["Why?", "-o", "absent/a.png"], 1, "no folder"),
        (["Why?", "-o", "a.txt"], 2, ".png, .svg or .pdf"),
        (["Why?", "--beam", 0], 2, "--beam"),
    ],
)
def test_what_cannot_be_drawn_is_named(arguments, status, cause, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    spec, tensors = tiny_model("copy")
    # Its one step goes to a word, and none is left for the end marker.
    bias = tensors["decoder.output.generate.bias"].copy()
    bias[-1] = 100
    tensors = tensors | {"decoder.output.generate.bias": bias}
    hasty = tmp_path / "hasty.gguf"
    hasty.write_bytes(
        to_bytes(replace(spec, decoding=spec.decoding._replace(max_steps=1)), tensors)
    )
    done = explain(*arguments)
    assert done.exit_code == status
    assert cause in done.stderr.splitlines()[-1]
    assert list(tmp_path.iterdir()) == [hasty]
