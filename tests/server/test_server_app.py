"""What cannot be seen or brought about from outside a server on loopback."""

import asyncio
import json
import threading
from types import SimpleNamespace

import pytest
from command_line import MODEL

import gecor_infer
from gecor_infer.server import app
from gecor_infer.server.access import Access


def post(application, body=b'{"utterance": "Hello"}', more=False, **headers):
    """Calls the application with no socket. With `more`, the rest of the body never comes."""
    sent = []

    async def run():
        incoming = asyncio.Queue()
        incoming.put_nowait({"type": "http.request", "body": body, "more_body": more})
        pairs = [(k.encode(), v.encode()) for k, v in ({"host": "localhost"} | headers).items()]
        scope = {"type": "http", "method": "POST", "path": "/v1/resolve", "headers": pairs}

        async def send(message):
            sent.append(message)

        await application(scope, incoming.get, send)

    asyncio.run(run())
    return sent[0]["status"], json.loads(sent[1]["body"])


@pytest.fixture(scope="module")
def resolver():
    return gecor_infer.load(MODEL)


def test_on_another_address_any_host_will_do_unless_some_are_named(resolver):
    caller = {"host": "gecor.internal:8080", "authorization": "Bearer key"}
    assert post(app.create_app(resolver, Access("key", loopback=False)), **caller)[0] == 200
    assert post(app.create_app(resolver, Access("key", False, ("other",))), **caller)[0] == 403


def test_a_body_that_stops_coming_is_given_up(resolver, monkeypatch):
    monkeypatch.setattr(app, "MAX_SILENCE_SECONDS", 0.01)
    assert post(app.create_app(resolver, Access()), b"{", more=True)[0] == 408


@pytest.mark.parametrize(
    ("body", "in_a_thread"),
    [
        ({"utterance": "a"}, False),
        ({"utterance": "a " * 1000}, True),
        ({"utterance": "a", "Beam": 100}, True),
        ({"utterance": "a", "alternatives": 20}, True),
        ([{"utterance": "a"}], True),
    ],
)
def test_only_an_ordinary_turn_occupies_the_event_loop(resolver, body, in_a_thread):
    threads, loop_thread = [], threading.current_thread()

    def resolve(*turn, **options):
        threads.append(threading.current_thread() is not loop_thread)
        return resolver.resolve(*turn, **options)

    application = app.create_app(SimpleNamespace(resolve=resolve), Access())
    assert post(application, json.dumps(body).encode())[0] == 200
    assert threads == [in_a_thread]


def test_a_failure_is_logged_without_the_users_text(caplog):
    def fail(utterance, *arguments, **options):
        raise RuntimeError(utterance)

    status, answer = post(app.create_app(SimpleNamespace(resolve=fail), Access()))
    assert status == 500
    assert "RuntimeError" in caplog.text
    assert "Hello" not in caplog.text + answer["error"]
