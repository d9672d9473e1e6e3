"""`gecor train` from scratch: both back ends, resuming, and what it refuses."""

import json
import logging
import os
import re
import signal
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import keras
import numpy as np
import pytest
from click.testing import CliRunner
from command_line import error_line, gecor
from gecor_cli.main import main
from tiny_models import ARCHITECTURES, EXAMPLES, TURNS, model_path, tiny_model

import gecor_infer
from gecor_infer.example import Example
from keras_models.export.model_file import read_model
from keras_models.models import build_network
from keras_models.training import train
from keras_models.training.loop import Epochs, Validation, fit
from keras_models.training.recipes import Schedule
from keras_models.training.split import hold_out

OTHER_BACK_END = {"jax": "tensorflow", "tensorflow": "jax"}[keras.backend.backend()]
EPOCHS = 8

KILLED_AFTER_AN_EPOCH = """
import logging, os, signal
from gecor_cli.main import main

def kill(record):
    return not record.getMessage().startswith("Epoch 3 ") or os.kill(os.getpid(), signal.SIGKILL)

logging.getLogger("keras_models.training.loop").addFilter(kill)
main()
"""


def arguments(out, architecture="copy", data=TURNS):
    given = ("train", "--data", data, "--out", out, "--arch", architecture, "--epochs", EPOCHS)
    return list(map(str, given))


@pytest.fixture(scope="module")
def other_back_end(tmp_path_factory):
    """Its processes share what JAX has compiled."""
    return os.environ | {
        "KERAS_BACKEND": OTHER_BACK_END,
        "JAX_COMPILATION_CACHE_DIR": str(tmp_path_factory.mktemp("compiled")),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
    }


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_each_architecture_trains(architecture, tmp_path, caplog):
    out = tmp_path / "model.gguf"
    done = CliRunner().invoke(main, arguments(out, architecture), catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    assert re.search(rf"Using {os.environ['KERAS_BACKEND']} on (cpu|gpu):0", caplog.text)
    losses = [float(loss) for loss in re.findall(r"loss ([\d.]+)", caplog.text)]
    assert len(losses) == EPOCHS
    assert losses[-1] < 0.7 * losses[0]
    assert "The engine agrees with Keras" in caplog.text
    assert read_model(out)[0].architecture == architecture
    assert list(tmp_path.iterdir()) == [out]


def test_the_other_back_end_does_too(other_back_end, tmp_path):
    test = f"{__file__}::{test_each_architecture_trains.__name__}"
    command = [sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--basetemp", tmp_path]
    done = subprocess.run([*command, test], env=other_back_end, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def test_a_killed_run_resumes_and_gives_the_model_of_an_unbroken_one(other_back_end, tmp_path):
    def run(script, out):
        command = [sys.executable, "-c", script, *arguments(out), "--float32"]
        return subprocess.run(command, env=other_back_end, capture_output=True, text=True)

    unbroken, out = tmp_path / "unbroken.gguf", tmp_path / "model.gguf"
    out.write_text("an older model")
    assert run(KILLED_AFTER_AN_EPOCH, out).returncode == -signal.SIGKILL
    assert out.read_text() == "an older model"
    command = "from gecor_cli.main import main; main()"
    assert "Resuming after epoch 3" in run(command, out).stderr
    assert run(command, unbroken).returncode == 0
    assert out.read_bytes() == unbroken.read_bytes()
    assert set(tmp_path.iterdir()) == {out, unbroken}


def test_an_interrupted_run_resumes_on_this_back_end_too(tmp_path, caplog, monkeypatch):
    spec, tensors = tiny_model("span")

    def run(name):
        network = build_network(spec, dropout=0.3)
        network.assign(tensors)
        job = train.Job(EXAMPLES, EXAMPLES[:4], tmp_path / name)
        return train.fit_examples(network, Schedule(3, 0.01, 0.3, patience=None), job, "")

    def interrupt(record):
        if record.getMessage().startswith("Epoch 1 "):
            raise KeyboardInterrupt

    caplog.set_level(logging.INFO, "keras_models")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(logging.getLogger("keras_models.training.loop"), "filters", [interrupt])
        run("broken")
    resumed = run("broken")
    assert "Resuming after epoch 1" in caplog.text
    for name, tensor in run("unbroken").items():
        np.testing.assert_allclose(resumed[name], tensor, atol=1e-5)


def fit_with_stand_ins(tmp_path, scores, loss):
    """Each step adds one to a weight, which thus counts the epochs."""
    network = build_network(tiny_model("seq2seq")[0])
    counter = network.decoder.bridge.bias

    def step(*_):
        counter.assign_add(np.ones(counter.shape, np.float32))
        return loss

    network.train_on_batch = step
    return fit(
        network,
        Schedule(epochs=9, learning_rate=0.1, dropout=0, patience=2),
        Epochs(lambda _: [({}, np.ones(1))], examples=1),
        lambda _: Validation(scores.pop(0), ""),
        train.Checkpoint(tmp_path / "checkpoint", ""),
    )[counter.name][0]


def test_training_stops_when_patience_runs_out_and_keeps_the_best_epoch(tmp_path):
    scores = [10, 5, 30, 20, 29, 99]
    assert fit_with_stand_ins(tmp_path, scores, loss=1) == 3
    assert scores == [99]


def test_training_that_diverges_says_so(tmp_path):
    with pytest.raises(gecor_infer.GecorError, match="diverged"):
        fit_with_stand_ins(tmp_path, [], loss=np.nan)


def conversations(*sizes):
    return [Example((), f"{i}", "", f"c{c}") for c, size in enumerate(sizes) for i in range(size)]


@pytest.mark.parametrize(
    ("sizes", "held"), [([4] * 50, 40), ([10] * 1000, 1000), ([1, 1], 1), ([90, 2, 3], 5)]
)
def test_whole_conversations_are_held_out(sizes, held):
    examples = conversations(*sizes)
    for seed in range(5):
        training, held_out = hold_out(examples, seed)
        assert len(held_out) == held
        assert Counter(training + held_out) == Counter(examples)
        assert not {e.conversation for e in training} & {e.conversation for e in held_out}


def test_the_seed_chooses_the_held_out_conversations():
    examples = conversations(*[2] * 50)
    assert hold_out(examples, 1) == hold_out(examples, 1) != hold_out(examples, 2)


def refusal(*given):
    done = CliRunner().invoke(main, list(map(str, given)), catch_exceptions=False)
    assert done.exit_code == 1
    (line,) = done.stderr.splitlines()
    return line


GOOD_LINE = json.dumps({"utterance": "Hello", "rewrite": "Hello"}) + "\n"
UNREACHABLE = "".join(json.dumps({"utterance": c, "rewrite": c * 2}) + "\n" for c in "abc")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no turns"),
        ("\n\n", "no turns"),
        (GOOD_LINE + '{"utterance": \n', "turns.jsonl line 2"),
        ('{"utterance": "Hello"}\n', 'no "rewrite"'),
        (GOOD_LINE, "two conversations"),
        (UNREACHABLE, "no turn can be learned from"),
        (None, "neither a file nor a known set"),
    ],
)
def test_bad_data_is_named_and_harms_no_file(content, cause, tmp_path):
    data, out = tmp_path / "turns.jsonl", tmp_path / "model.gguf"
    if content is not None:
        data.write_text(content)
    out.write_text("an older model")
    assert cause in refusal(*arguments(out, "span", data))
    assert out.read_text() == "an older model"
    assert set(tmp_path.iterdir()) <= {data, out}


@pytest.mark.parametrize(("damaged", "cause"), [(False, "No such file"), (True, "checksum")])
def test_a_missing_or_damaged_model_to_start_from_is_named(damaged, cause, tmp_path):
    base = tmp_path / "base.gguf"
    if damaged:
        base.write_bytes(model_path("span").read_bytes()[:-100])
    line = refusal("train", "--data", TURNS, "--from", base, "--out", tmp_path / "model.gguf")
    assert "base.gguf" in line
    assert cause in line


@pytest.mark.parametrize(("out", "cause"), [("absent/model.gguf", "no folder"), (".", "a folder")])
def test_the_output_is_checked_before_the_data_is_read(out, cause, tmp_path):
    assert cause in error_line(gecor(*arguments(tmp_path / out, data=tmp_path / "absent.jsonl")))


def test_a_failed_export_keeps_the_older_model(tmp_path):
    spec, tensors = tiny_model("copy")
    out = tmp_path / "model.gguf"
    out.write_text("an older model")
    hasty = replace(spec, decoding=spec.decoding._replace(max_steps=1))
    with pytest.raises(gecor_infer.GecorError, match="finishes no answer"):
        train.export(hasty, tensors, train.Job(EXAMPLES, EXAMPLES, out))
    assert out.read_text() == "an older model"


@pytest.mark.parametrize(
    "extra",
    [("--arch", "span", "--from", "a"), ("--vectors", "a"), ("--epochs", 0), ("--out", "a")],
)
def test_wrong_usage(extra, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a").write_text(GOOD_LINE)
    assert gecor("train", "--data", "a", "--out", "b", *extra).returncode == 2
