"""A checkpoint continues its own run and no other."""

import shutil
from dataclasses import replace

import numpy as np
import pytest
from fixtures.make_fixtures import checkpointed_run
from tiny_models import FIXTURES

from gecor_infer import InputError
from keras_models.training import checkpoint
from keras_models.training.loop import prepare
from keras_models.training.train import fit_examples


@pytest.fixture
def run(tmp_path):
    shutil.copy(FIXTURES / "v1/training.checkpoint", tmp_path)
    return checkpointed_run(FIXTURES / "v1", tmp_path / "training")


@pytest.fixture
def saved(run):
    network, schedule, job, _ = run
    prepare(network, schedule)
    saved = checkpoint.Checkpoint(job.checkpoint, "run")
    saved.save(network, checkpoint.Progress(3, 2, 50.0, network.tensors()))
    return network, saved


@pytest.mark.parametrize("change", ["rewrite", "turns", "seed", "epochs", "origin"])
def test_a_checkpoint_of_another_run_is_refused_and_kept(run, change):
    network, schedule, job, origin = run
    first, *rest = job.examples
    changed = {
        "rewrite": {"job": replace(job, examples=[replace(first, rewrite="What?"), *rest])},
        "turns": {"job": replace(job, examples=rest)},
        "seed": {"schedule": replace(schedule, seed=1)},
        "epochs": {"schedule": replace(schedule, epochs=99)},
        "origin": {"origin": "another model"},
    }[change]
    with pytest.raises(InputError, match="other data or settings"):
        fit_examples(network, **{"schedule": schedule, "job": job, "origin": origin} | changed)
    assert job.checkpoint.read_bytes() == (FIXTURES / "v1/training.checkpoint").read_bytes()


def test_a_damaged_checkpoint_is_named_or_reads_as_it_was_written(saved):
    network, saved = saved
    whole, tensors = saved.path.read_bytes(), network.tensors()
    # An archive's index is at its end, and has no checksum.
    places = [*range(0, len(whole), 997), *range(len(whole) - 200, len(whole))]
    damaged = [whole[:at] + bytes([whole[at] ^ 0x41]) + whole[at + 1 :] for at in places]
    for content in [b"", b"some text", whole[: len(whole) // 2], *damaged]:
        saved.path.write_bytes(content)
        try:
            progress = saved.restore(network)
        except InputError as error:
            assert "training.checkpoint is damaged; delete it" in str(error)
        else:
            np.testing.assert_equal(vars(progress), vars(checkpoint.Progress(3, 2, 50.0, tensors)))
            np.testing.assert_equal(network.tensors(), tensors)


def test_a_checkpoint_from_a_newer_release_says_to_upgrade(saved, monkeypatch):
    network, saved = saved
    monkeypatch.setattr(checkpoint, "FORMAT_VERSION", checkpoint.FORMAT_VERSION - 1)
    with pytest.raises(InputError, match="upgrade"):
        saved.restore(network)
