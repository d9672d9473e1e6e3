"""`gecor serve`, as a process on loopback."""

import json
import os
import re
import signal
import socket
import subprocess
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from types import SimpleNamespace

import jsonschema
import psutil
import pytest
from command_line import GECOR, error_line, gecor

SECRET = "my-secret-words"
HISTORY = ["What is the Shard?", "A skyscraper in London."]
REQUEST = {"history": HISTORY, "utterance": "How tall is it?"}
REWRITE = "How tall is the Shard?"
BODY = json.dumps(REQUEST).encode()
REQUESTS = [
    REQUEST | {"id": {"any": [1]}},
    REQUEST | {"terms": True, "alternatives": 2, "beam": 5, "min_confidence": 1},
    REQUEST | {"only": "disfluencies"},
    {"messages": [{"role": "user", "content": "😀 Um, call Zoë \ud800."}]},
    {"utterance": None, "id": 7},
    REQUEST | {"beam": 0},
]
NO_KEY = {name: value for name, value in os.environ.items() if name != "GECOR_API_KEY"}


@contextmanager
def serving(*arguments, **variables):
    command = [GECOR, "serve", "--port", "0", *arguments]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, env=NO_KEY | variables, **output) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Listening on http://127.0.0.1:"), line
            yield SimpleNamespace(process=process, port=int(line.rpartition(":")[2]))
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server():
    with serving() as running:
        yield running


def connect(server):
    return closing(HTTPConnection("127.0.0.1", server.port, timeout=60))


def answer_of(connection):
    response = connection.getresponse()
    return response.status, json.loads(response.read())


def call(server, body=BODY, headers=None, method="POST", path="/v1/resolve"):
    with connect(server) as connection:
        connection.request(method, path, body, headers or {})
        return answer_of(connection)


def begin(connection, length, first=b""):
    connection.putrequest("POST", "/v1/resolve")
    connection.putheader("Content-Length", length)
    connection.endheaders(first)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return value


def workers(server):
    return psutil.Process(server.process.pid).children()


def test_the_answers_are_those_of_json_lines_alone_in_a_list_and_in_a_large_list(server):
    lines = "\n".join(map(json.dumps, REQUESTS))
    printed = gecor("resolve", "--input", "-", "--json", stdin=lines).stdout
    expected = [json.loads(line) for line in printed.splitlines()]
    assert expected[0]["text"] == REWRITE
    assert expected[1]["terms"]
    assert [call(server, json.dumps(request)) for request in REQUESTS] == [
        (400, answer | {"line": 1}) if "error" in answer else (200, answer) for answer in expected
    ]
    assert call(server, json.dumps(REQUESTS, indent=1)) == (200, expected)
    assert call(server, json.dumps(REQUESTS) + " " * 2**20) == (200, expected)
    assert call(server, "[]") == (200, [])
    assert call(server, b"\xef\xbb\xbf" + BODY)[1]["text"] == REWRITE


def test_the_description_fits_the_requests_and_the_answers(server):
    _, api = call(server, None, method="GET", path="/openapi.json")

    def check(value, part):
        schema = part["content"]["application/json"]["schema"]
        jsonschema.validate(value, schema | {"components": api["components"]})

    operation = api["paths"]["/v1/resolve"]["post"]
    check(REQUESTS[:4], operation["requestBody"])
    with pytest.raises(jsonschema.ValidationError):
        check(REQUESTS[4], operation["requestBody"])
    for request in REQUESTS, *REQUESTS:
        status, answer = call(server, json.dumps(request))
        check(answer, operation["responses"][str(status)])
    named = api["components"]["schemas"]["Answer"]["properties"]
    assert call(server, json.dumps(REQUESTS[1] | {"id": 1}))[1].keys() == named.keys()
    status, health = call(server, None, method="GET", path="/health")
    check(health, api["paths"]["/health"]["get"]["responses"][str(status)])


@pytest.mark.parametrize(
    ("given", "status", "cause"),
    [
        ({"body": b""}, 400, "not valid JSON at column 1"),
        ({"body": BODY + b"\n" + BODY}, 400, "line 2: not valid JSON"),
        ({"body": '{"utterance": "é"}'.encode("cp1252")}, 400, "not UTF-8"),
        ({"body": b"[" * 10_000}, 400, "nested too deeply"),
        ({"body": b"7"}, 400, "the request is a number"),
        ({"body": b'{"text": "Hi"}'}, 400, 'no "utterance"'),
        ({"body": json.dumps({"utterance": "a" * (2**20 + 1)})}, 400, "limit of 1 MiB"),
        ({"body": json.dumps([0] * 1_000_001)}, 413, "limit of 1,000,000"),
        ({"headers": {"Content-Encoding": "gzip"}}, 415, "compressed"),
        ({"method": "GET"}, 405, "use POST /v1/resolve"),
        ({"path": "/v1/resolve/"}, 404, "use POST /v1/resolve"),
        ({"headers": {"Host": "example.com"}}, 403, 'Host "example.com"'),
        ({"headers": {"Host": "localhost.example.com"}}, 403, "--allow-host"),
        ({"headers": {"Host": "127.0.0.1.example.com"}, "path": "/health"}, 403, "--allow-host"),
        ({"headers": {"Origin": "https://example.com"}}, 403, "--allow-origin"),
        ({"headers": {"Origin": "null"}, "method": "OPTIONS"}, 403, "--allow-origin"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_request_gets_one_clear_line(server, given, status, cause):
    got, answer = call(server, **given)
    assert got == status
    assert cause in answer["error"]
    assert "\n" not in answer["error"]


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:80", "127.0.0.1:1", "[::1]:8080"])
def test_loopbacks_own_names_are_allowed(server, host):
    assert call(server, headers={"Host": host})[0] == 200


def test_a_body_over_the_limit_is_refused_before_it_is_sent_or_once_it_is_passed(server):
    with connect(server) as connection:
        begin(connection, 2**26 + 1)
        status, answer = answer_of(connection)
    assert status == 413
    assert "64 MiB" in answer["error"]
    assert call(server, (b" " * 2**20 for _ in range(65))) == (status, answer)


def test_headers_that_never_end_are_refused(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as client:
        client.sendall(b"GET /health HTTP/1.1\r\nName: ".ljust(2**20 + 1, b"a"))
        assert re.match(rb"HTTP/1.1 400 .*limit of 1 MiB", client.recv(999), re.S)


def test_slow_clients_and_a_huge_batch_hold_up_nobody_and_an_abandoned_batch_stops(server):
    slow = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(50)]
    for client in slow:
        client.sendall(
            b"POST /v1/resolve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{"
        )
    with connect(server) as connection:
        connection.request("POST", "/v1/resolve", json.dumps([REQUEST | {"beam": 100}] * 100_000))
        (worker,) = wait_for(lambda: workers(server))
        assert call(server)[1]["text"] == REWRITE
        assert call(server, json.dumps([REQUEST]))[1][0]["text"] == REWRITE
        assert worker.is_running()
    wait_for(lambda: not workers(server))
    for client in slow:
        client.close()


def test_sigterm_lets_running_requests_finish_and_nothing_is_logged():
    large = json.dumps([REQUEST] * 2000) + " " * 2**20
    with serving() as server, connect(server) as uploading, connect(server) as batch:
        for body in SECRET, json.dumps({"utterance": SECRET}), json.dumps({SECRET: 1}):
            call(server, body, path=f"/v1/resolve?{SECRET}")
        begin(uploading, len(BODY), BODY[:9])
        batch.request("POST", "/v1/resolve", large)
        wait_for(lambda: workers(server))
        server.process.send_signal(signal.SIGTERM)
        status, answers = answer_of(batch)
        assert (status, [answer["text"] for answer in answers]) == (200, [REWRITE] * 2000)
        uploading.send(BODY[9:])
        assert answer_of(uploading)[1]["text"] == REWRITE
        assert server.process.communicate(timeout=60)[0] == ""
        assert server.process.returncode == 0


def test_the_key_the_allowed_callers_and_the_defaults_are_obeyed():
    site, key = "https://app.example.com", {"Authorization": f"Bearer {SECRET}"}
    options = ["--allow-host", "Proxy", "--allow-origin", f"{site}/", "--min-confidence", "1"]
    with serving(*options, GECOR_API_KEY=SECRET) as server, connect(server) as connection:
        for wrong in "", "Bearer", f"Bearer {SECRET}x", f"Basic {SECRET}", "Bearer é":
            assert call(server, headers={"Authorization": wrong})[0] == 401
        assert call(server, None, method="GET", path="/health") == (200, {"status": "ok"})
        assert call(server, headers=key | {"Host": "proxy:443"})[1]["skipped"] == "low_confidence"
        assert call(server, json.dumps(REQUEST | {"min_confidence": 0}), key)[1]["text"] == REWRITE
        assert call(server, headers=key | {"Origin": f"{site}.org"})[0] == 403
        asking = {"Access-Control-Request-Method": "POST", "Origin": site}
        asking["Access-Control-Request-Headers"] = "authorization"
        for method, headers in ("OPTIONS", asking), ("POST", key | {"Origin": site}):
            connection.request(method, "/v1/resolve", BODY, headers)
            with connection.getresponse() as response:
                response.read()
            assert (response.status, response.headers["Access-Control-Allow-Origin"]) == (200, site)


@pytest.mark.parametrize("host", ["0.0.0.0", "::"])
def test_another_address_needs_a_key(host):
    done = gecor("serve", "--host", host, "--port", 0, env=NO_KEY | {"GECOR_API_KEY": " "})
    assert "set GECOR_API_KEY" in error_line(done)


def test_a_port_in_use_is_one_line(server):
    line = error_line(gecor("serve", "--port", server.port))
    assert line.endswith(f"port {server.port}: Address already in use")


def test_the_manuals_request_gets_the_manuals_answer(server):
    page = (Path(__file__).parents[2] / "docs/server.md").read_text("utf-8")
    shown = json.loads(re.search(r"```json\n(.*)", page)[1])
    _, answer = call(server, re.search(r"-d '(.*)'", page)[1])
    assert answer | {"confidence": None} == shown | {"confidence": None}
