"""The manual's examples run, with the bundled model, and its links lead somewhere."""

import doctest
import json
import os
import re
import shlex
import shutil
from pathlib import Path

import click
import pytest
from command_line import GECOR, gecor
from gecor_cli.main import main

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
FORMATS = ROOT / "docs/data-formats.md"

# These take minutes, a port, a network or a trained agent, so only their options are checked here.
SLOW = re.compile(r"gecor (train|reproduce|serve|data fetch)|.*agent\.gguf")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


def examples(language):
    return [(page.name, block) for page in PAGES for block in blocks(page, language)]


COMMANDS = list(
    dict.fromkeys(
        line
        for _, block in examples("sh")
        for line in block.replace("\\\n", "").splitlines()
        if line.startswith("gecor ")
    )
)


@pytest.fixture
def sample_files(tmp_path, monkeypatch):
    """The files that the examples name, as the page on data formats shows them."""
    (log,) = blocks(FORMATS, "csv")
    for name in "log.csv", "labelled.csv":
        (tmp_path / name).write_text(log)
    (tmp_path / "turns.jsonl").write_text(blocks(FORMATS, "json")[0])
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{Path(GECOR).parent}{os.pathsep}{os.environ['PATH']}")
    return tmp_path


@pytest.mark.parametrize("line", [line for line in COMMANDS if not SLOW.match(line)])
def test_a_command_succeeds(line, sample_files, request):
    if "--data camrest" in line:
        request.getfixturevalue("public_data")
    done = gecor(*shlex.split(line, comments=True)[1:])
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("line", [line for line in COMMANDS if SLOW.match(line)])
def test_a_slow_command_has_the_options_that_it_is_given(line):
    command, words = main, shlex.split(line, comments=True)[1:]
    while isinstance(command, click.Group):
        command = command.get_command(None, words.pop(0))
    known = {name for parameter in command.params for name in parameter.opts}
    assert {word for word in words if word.startswith("-")} <= known


@pytest.mark.parametrize("page", [p for p in PAGES if ">>>" in p.read_text("utf-8")], ids=str)
def test_an_interactive_example_prints_what_it_shows(page):
    outcome = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def test_the_pipe_example_prints_the_rewrite(sample_files, capsys):
    (program,) = blocks(ROOT / "docs/command-line.md", "python")
    exec(program, {})
    assert capsys.readouterr().out == "A table for eight\n"


def test_the_agent_example_prints_a_reply(sample_files, capsys):
    page = ROOT / "docs/dialogue.md"
    shutil.copy(ROOT / "tests/fixtures/v1/multitask.gguf", "agent.gguf")
    Path("CamRestDB.json").write_text(blocks(page, "json")[0])
    exec(blocks(page, "python")[0], {})
    assert capsys.readouterr().out.strip()


def test_the_sample_request_gets_the_sample_answer(sample_files):
    shown = json.loads(blocks(FORMATS, "json")[-1].splitlines()[0])
    got = json.loads(gecor("resolve", "--input", "turns.jsonl", "--json").stdout.splitlines()[0])
    assert got == shown | {"confidence": pytest.approx(shown["confidence"], abs=0.02)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]
