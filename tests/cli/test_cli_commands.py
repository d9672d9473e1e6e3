import json
import os
import re
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import click
import pytest
from click.testing import CliRunner
from command_line import MODEL, error_line, gecor
from gecor_cli.chat import describe
from gecor_cli.main import COMMANDS, main

import gecor_infer
from gecor_infer import Alternative, Edit, Result, Source
from gecor_infer.files import Message
from keras_models.datasets import fetch

TRAINING_STACK = ("keras", "tensorflow", "jax", "gguf", "sklearn", "scipy", "safetensors")
EXTRA = (*TRAINING_STACK, "numpy", "pooch", "sacrebleu", "tqdm", "matplotlib", "jinja2")


def without(modules, *arguments):
    """Run the command as if these were not installed."""
    block = f"import sys; sys.modules.update(dict.fromkeys({modules}))"
    script = f"{block}; from gecor_cli.main import main; main()"
    command = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(command, input="", capture_output=True, text=True)


@pytest.mark.parametrize("name", COMMANDS)
def test_every_listed_command_has_help(name):
    assert re.search(f"^  {name} ", CliRunner().invoke(main, ["--help"]).stdout, re.MULTILINE)
    assert CliRunner().invoke(main, [name, "--help"]).exit_code == 0


def test_an_unknown_command_is_wrong_usage():
    assert gecor("terminal").returncode == 2


@pytest.mark.parametrize("arguments", [("resolve", "Hello"), ("info",), ("chat",)])
def test_inference_needs_no_extra(arguments):
    done = without((*EXTRA, "keras_models"), *arguments, "--model", MODEL)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("extra", "arguments"),
    [
        ("evaluate", ("evaluate", "--data", "camrest")),
        ("train", ("train", "--data", "camrest", "--out", "model.gguf")),
        ("evaluate", ("data", "fetch", "--help")),
    ],
)
def test_a_missing_extra_is_named(extra, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert f"pip install '.[{extra}]'" in error_line(without(EXTRA, *arguments))


def test_evaluate_runs_without_keras(tmp_path):
    (data := tmp_path / "a.jsonl").write_text('{"utterance": "a", "rewrite": "a"}')
    arguments = ("--data", data, "--model", MODEL, "--report", tmp_path / "a.html")
    done = without(TRAINING_STACK, "evaluate", *arguments)
    assert done.returncode == 0, done.stderr


def test_info_describes_the_model_and_the_instruction_set():
    portable = os.environ | {"GECOR_ISA": "portable"}
    facts = json.loads(gecor("info", "--model", MODEL, "--json", env=portable).stdout)
    assert (facts["architecture"], facts["instruction_set"]) == ("span", "portable")
    assert facts["bytes"] == Path(MODEL).stat().st_size
    assert re.search("instruction set +portable", gecor("info", env=portable).stdout)
    assert "GECOR_ISA" in error_line(gecor("info", env=os.environ | {"GECOR_ISA": "abacus"}))


def test_the_json_answer_holds_every_field_of_a_result(monkeypatch):
    edits = [Edit(0, 2, "", None), Edit(3, 5, "the Shard", Source(1, 7, 16))]
    result = Result("the Shard", True, 0.75, edits, [Alternative("London", 0.125)], None)
    monkeypatch.setattr(gecor_infer.Resolver, "resolve", lambda *_, **options: result)
    arguments = ["resolve", "um it", "--json", "--alternatives=1", "--terms", "--model", MODEL]
    assert json.loads(CliRunner().invoke(main, arguments).stdout) == asdict(result)


def test_fetch_passes_on_the_names_and_prints_the_folder(monkeypatch):
    asked = []
    monkeypatch.setattr(fetch, "fetch", lambda names: asked.append(list(names)) or "folder")
    assert CliRunner().invoke(main, ["data", "fetch", "cast"]).stdout == "folder\n"
    CliRunner().invoke(main, ["data", "fetch"])
    assert CliRunner().invoke(main, ["data", "fetch", "casts"]).exit_code == 2
    assert asked == [["cast"], list(fetch.FOLDERS)]


def test_chat_keeps_the_history_until_told_to_forget_it(monkeypatch):
    histories = []

    def resolve(self, utterance, history, **options):
        histories.append(list(history))
        return Result(utterance, False, 1.0, [], [], None)

    monkeypatch.setattr(gecor_infer.Resolver, "resolve", resolve)
    typed = "a\nb\nc\n\nd\n/new\ne\n/quit\nf\n"
    assert CliRunner().invoke(main, ["chat", "--model", MODEL], input=typed).exit_code == 0
    earlier = [("user", "a"), ("assistant", "b"), ("user", "c")]
    assert histories == [[], earlier[:2], earlier, []]


def test_chat_prints_the_librarys_rewrite_and_survives_bad_input():
    typed = "a" * (2**20 + 1) + "\n\ncaf\udce9\n/new\nThe Shard?\nA tower.\nHow tall is it?\n"
    done = gecor("chat", "--model", MODEL, "--min-confidence", 0, stdin=typed)
    resolver = gecor_infer.load(MODEL)
    result = resolver.resolve("How tall is it?", ["The Shard?", "A tower."], min_confidence=0)
    assert f"rewrite: {result.text}  (" in done.stdout
    assert (done.returncode, done.stderr) == (
        0,
        "Error: the utterance is over the limit of 1 MiB\n",
    )


def test_chat_colours_an_edit_like_its_source_and_disarms_escapes():
    history = [Message("user", "\x1b]0;x\x07 the Shard?")]
    result = Result("", True, 0.9, [Edit(3, 5, "the Shard", Source(0, 7, 16))], [], None)
    lines = list(describe("Is it\x9b2J\u202e", history, result))
    assert [click.unstyle(line).strip() for line in lines] == [
        "rewrite: Is the Shard\\x9b2J\\u202e  (confidence 0.90)",
        "- it",
        "+ the Shard  from turn 1 (user): \\x1b]0;x\\x07 [the Shard]?",
    ]
    assert click.style("the Shard", fg="green", bold=True) in lines[0]
    assert click.style("[the Shard]", fg="green", bold=True) in lines[2]
