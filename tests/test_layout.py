"""Imports and includes point one way, as docs/architecture.md draws them."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]

# Each may use only itself and those before it.
PACKAGES = ["gecor_infer", "keras_models", "cli"]
ROOMS = """
    credits spec datasets corpus arrays architectures metrics
    layers encoders models export training reports papers
""".split()
ENGINE = "include text format kernels layers encoders decode resolve papers api".split()

WITHOUT_KERAS = ("datasets", "corpus", "arrays", "metrics")
DOORS_TO_THE_PAPERS = ("reproduce", "evaluate_dialogue")


def imports(path):
    """The absolute name of everything that a file imports, inside its functions too."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            yield from (".".join(filter(None, (*base, node.module, a.name))) for a in node.names)


def later(order, name):
    assert name in order, f"give {name} its place here and in docs/architecture.md"
    return order[order.index(name) + 1 :]


def loaded_by(modules):
    script = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    return subprocess.check_output([sys.executable, "-c", script], text=True).split()


def test_a_package_imports_none_above_it():
    for package in PACKAGES:
        for path in (ROOT / package).rglob("*.py"):
            used = {name.split(".")[0].removeprefix("gecor_cli") or "cli" for name in imports(path)}
            assert not used.intersection(later(PACKAGES, package)), path


def test_a_folder_of_keras_models_imports_none_after_it():
    for path in ROOT.glob("keras_models/**/*.py"):
        room = path.relative_to(ROOT).with_suffix("").parts[1]
        used = {name.split(".")[1] for name in imports(path) if name.startswith("keras_models.")}
        assert not used.intersection(ROOMS if room == "__init__" else later(ROOMS, room)), path


def test_a_folder_of_the_engine_includes_none_after_it():
    for path in ROOT.glob("csrc/*/*"):
        used = set(re.findall(r'#include "(\w+)/', path.read_text("utf-8")))
        assert not used.intersection(later(ENGINE, path.parent.name)), path


def test_data_and_metrics_load_no_keras():
    paths = (p for room in WITHOUT_KERAS for p in ROOT.glob(f"keras_models/{room}/**/[!_]*.py"))
    loaded = loaded_by(".".join(path.relative_to(ROOT).with_suffix("").parts) for path in paths)
    assert not {"keras", "jax", "tensorflow"}.intersection(loaded)


def test_the_resolvers_commands_load_none_of_the_papers():
    names = (p.stem for p in ROOT.glob("cli/[!_]*.py") if p.stem not in DOORS_TO_THE_PAPERS)
    assert "keras_models.papers" not in loaded_by(f"gecor_cli.{name}" for name in names)


@pytest.mark.parametrize("package", ["csrc", "keras_models", "gecor_infer"])
def test_the_manual_names_every_folder(package):
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    for folder in (ROOT / package).glob("[!_.]*/"):
        assert f"`{package}/{folder.name}`" in page
