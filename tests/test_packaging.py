"""Each package installs in an empty environment, away from the checkout. pip needs its index."""

import os
import platform
import shutil
import subprocess
import sys
import tarfile
import venv
import zipfile
from pathlib import Path

import pytest

import gecor_infer
from keras_models.credits import bundled_credits, licence_of

ROOT = Path(__file__).parents[1]
UTTERANCE, HISTORY = "How tall is it?", ["What is the Shard?", "A skyscraper in London."]
RESOLVE = f"import gecor_infer; print(gecor_infer.load().resolve({UTTERANCE!r}, {HISTORY}).text)"


def run(*command, cwd, **variables):
    environment = os.environ | {"PYTHONPATH": ""} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.strip()


def install(package, folder, **variables):
    """Returns the new environment's Python."""
    venv.create(folder, symlinks=True)
    python = folder / "bin/python"
    run(
        sys.executable, "-m", "pip", "--python", python, "install", package, cwd=folder, **variables
    )
    return python


@pytest.fixture(scope="module")
def expected():
    return gecor_infer.load().resolve(UTTERANCE, HISTORY).text


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sdist")
    run(sys.executable, "-m", "build", "--sdist", "--outdir", folder, ROOT, cwd=folder)
    return next(folder.glob("*.tar.gz"))


@pytest.fixture(scope="module")
def wheel(sdist):
    """pip installs an sdist by building this, so one build tests both."""
    run(
        sys.executable, "-m", "pip", "wheel", "--no-deps", "--no-cache-dir", sdist, cwd=sdist.parent
    )
    return next(sdist.parent.glob("*.whl"))


@pytest.fixture(scope="module")
def python(wheel, tmp_path_factory):
    return install(wheel, tmp_path_factory.mktemp("environment"))


def test_the_sdist_holds_the_c_library_and_nothing_built(sdist):
    with tarfile.open(sdist) as archive:
        names = {name.partition("/")[2] for name in archive.getnames()}
    assert {"csrc/include/gecor.h", "cmake/gecor.pc.in", "LICENSE", "Makefile"} <= names
    assert not [name for name in names if name.startswith((".", "build/")) or ".so" in name]


def test_the_wheel_holds_only_its_packages(wheel):
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
    folders = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert folders == {"gecor_cli", "gecor_infer", "keras_models"}
    assert {"gecor_infer/py.typed", "keras_models/datasets/manifest.tsv"} <= set(names)


def test_the_wheel_carries_the_credits_and_licences_of_its_weights(wheel):
    info = next(path for path in zipfile.Path(wheel).iterdir() if path.name.endswith(".dist-info"))
    stated = f"License-Expression: {licence_of(bundled_credits())}\n"
    assert stated in (info / "METADATA").read_text("utf-8")
    assert "CANARD" in (info / "licenses/gecor_infer/CREDITS.md").read_text("utf-8")


def test_the_wheel_resolves_a_turn_without_the_training_stack(python, expected, tmp_path):
    installed = run(sys.executable, "-m", "pip", "--python", python, "freeze", cwd=tmp_path)
    assert [line[:5] for line in installed.splitlines()] == ["click", "gecor"]
    assert run(python, "-c", RESOLVE, cwd=tmp_path) == expected
    command = [python.with_name("gecor"), "resolve", UTTERANCE, "-c", HISTORY[0], "-c", HISTORY[1]]
    assert run(*command, cwd=tmp_path) == expected


def test_the_installed_engine_is_found_from_inside_the_checkout(python, expected):
    assert run(python, "-c", RESOLVE, cwd=ROOT) == expected


@pytest.mark.skipif(
    platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"),
    reason="needs qemu-user on x86-64",
)
def test_the_wheel_runs_on_a_cpu_without_avx(python, expected, tmp_path):
    nehalem = ["qemu-x86_64", "-cpu", "Nehalem", python]
    assert run(*nehalem, "-c", RESOLVE, cwd=tmp_path) == expected
    sets = "from gecor_infer import _engine; print(*_engine.instruction_sets())"
    assert run(*nehalem, "-c", sets, cwd=tmp_path) == "portable"


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="needs a git checkout")
def test_the_latest_commit_installs_from_a_git_url(tmp_path):
    # Unoptimised, since what is in doubt here is whether every file was committed.
    quickly = "-DCMAKE_CXX_FLAGS_RELEASE=-O0"
    python = install(f"git+{ROOT.as_uri()}", tmp_path, CMAKE_ARGS=quickly)
    assert run(python, "-c", RESOLVE, cwd=tmp_path).startswith("How tall is ")
