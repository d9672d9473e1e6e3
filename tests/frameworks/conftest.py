import re
import socket
from pathlib import Path

import pytest

import gecor_infer


@pytest.fixture(autouse=True)
def no_network(monkeypatch):
    """Fails a test that tries a connection, even if the framework swallows the error."""
    tried = []

    def refuse(*arguments, **keywords):
        tried.append(arguments)
        raise OSError("the tests use no network")

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert tried == []


@pytest.fixture(scope="session")
def doubtful():
    """A turn after the Shard's history, and a threshold between it and "How tall is it?"."""
    turn, history = "And the other one, before that?", ["What is the Shard?", "A skyscraper."]
    resolver = gecor_infer.load()
    low, high = (resolver.resolve(text, history).confidence for text in (turn, "How tall is it?"))
    assert low < high
    return turn, (low + high) / 2


@pytest.fixture
def run_manual(capsys):
    """Runs the program under a heading of docs/frameworks.md, which must print what it shows."""

    def run(heading):
        page = (Path(__file__).parents[2] / "docs/frameworks.md").read_text("utf-8")
        program = re.search(rf"^## {heading}$.*?^```python\n(.*?)^```", page, re.M | re.S)[1]
        exec(program, {})
        assert capsys.readouterr().out.splitlines() == re.findall(r"\)  # (.*)", program) != []

    return run
