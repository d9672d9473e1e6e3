import hashlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gecor_infer.example import Example
from gecor_infer.messages import Message
from keras_models.datasets import load_known, reduction
from keras_models.datasets.errors import DataError
from keras_models.datasets.fetch import MANIFEST, fetch
from keras_models.datasets.files import FOLDERS


class Mirror:
    """A server on loopback, and a manifest of what it publishes."""

    def __init__(self, manifest):
        self.files, self.requests = files, requests = {}, []
        self.refusals = refusals = []
        self.manifest = manifest
        manifest.write_text("file\tsha256\trepository\tcommit\tpath\n")

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                requests.append(self.path)
                self.send_response(
                    refusals.pop() if refusals else 200 if self.path in files else 404
                )
                self.end_headers()
                self.wfile.write(files.get(self.path, b""))

        self.server = HTTPServer(("127.0.0.1", 0), Handler)

    def publish(self, file, path, content):
        body = json.dumps(content).encode()
        self.files[f"/lab/set/abc/{path}"] = body
        with self.manifest.open("a") as out:
            out.write(f"{file}\t{hashlib.sha256(body).hexdigest()}\tlab/set\tabc\t{path}\n")

    def fetch(self, *names):
        url = f"http://127.0.0.1:{self.server.server_port}"
        return fetch(names, server=url, manifest=self.manifest)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    monkeypatch.setenv("GECOR_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    mirror = Mirror(tmp_path / "manifest.tsv")
    pair = {"disfluent": "Who, no, why?", "original": "Why?"}
    mirror.publish("disfl_qa/dev.json", "dev.json", {"1": pair})
    threading.Thread(target=mirror.server.serve_forever, args=(0.01,)).start()
    yield mirror
    mirror.server.shutdown()
    mirror.server.server_close()


def test_only_the_named_set_is_downloaded_and_only_once(mirror):
    mirror.publish("cast/topics.json", "topics.json", [])
    mirror.fetch("disfl-qa")
    mirror.fetch("disfl-qa")
    assert mirror.requests == ["/lab/set/abc/dev.json"]
    assert load_known("disfl-qa", "validation")[0].rewrite == "Why?"


def test_a_damaged_file_is_downloaded_again(mirror):
    (mirror.fetch("disfl-qa") / "disfl_qa/dev.json").write_text("{")
    mirror.fetch("disfl-qa")
    assert len(load_known("disfl-qa", "validation")) == 1


def test_a_download_that_fails_its_checksum_is_not_kept(mirror, tmp_path):
    mirror.files["/lab/set/abc/dev.json"] = b"{}"
    with pytest.raises(DataError, match=r"dev\.json: does not match its SHA-256"):
        mirror.fetch("disfl-qa")
    assert not list(tmp_path.glob("data/disfl_qa/*"))


def test_a_busy_server_is_asked_again(mirror):
    mirror.refusals.append(429)
    mirror.fetch("disfl-qa")
    assert len(mirror.requests) == 2
    assert len(load_known("disfl-qa", "validation")) == 1


def test_only_a_bad_checksum_is_called_one(mirror):
    with pytest.raises(DataError, match=r"cannot be fetched \(Invalid URL"):
        fetch(["disfl-qa"], server="", manifest=mirror.manifest)


def test_a_download_is_as_readable_as_any_new_file(mirror, tmp_path):
    (plain := tmp_path / "plain").touch()
    assert (mirror.fetch("disfl-qa") / "disfl_qa/dev.json").stat().st_mode == plain.stat().st_mode


def test_an_unknown_name_is_refused_before_any_download(mirror):
    with pytest.raises(DataError, match='"sdg" cannot be fetched'):
        mirror.fetch("disfl-qa", "sdg")
    assert not mirror.requests


def test_an_interrupted_reduction_leaves_no_file_and_resumes(mirror, tmp_path):
    frame = {"slots": [{"slot": "city", "start": 3, "exclusive_end": 7}]}
    turn = {"speaker": "USER", "utterance": "In Oslo", "frames": [frame]}
    for name in "ab":
        dialogue = {"dialogue_id": name, "services": [], "turns": [turn]}
        mirror.publish("sgd/train.slim.jsonl", f"{name}.json", [dialogue])
    second = mirror.files.pop("/lab/set/abc/b.json")
    target = tmp_path / "data/sgd/train.slim.jsonl"
    with pytest.raises(DataError, match="404"):
        mirror.fetch("sgd")
    assert not target.exists()

    mirror.files["/lab/set/abc/b.json"] = second
    mirror.fetch("sgd")
    assert mirror.requests.count("/lab/set/abc/a.json") == 1
    assert list(target.parent.iterdir()) == [target]
    assert list(map(json.loads, target.read_text().splitlines())) == [
        {"id": name, "services": [], "turns": [["U", "In Oslo", [["city", 3, 7]]]]} for name in "ab"
    ]


def test_mudoco_keeps_development_turns_up_to_a_gap(mirror):
    def turn(number, said, meant=""):
        return {
            "number": number,
            "utterance": said,
            "rewritten_utterance": meant,
            "graded": bool(meant),
        }

    turns = [turn(1, "Ring Bo ."), turn(2, "Busy"), turn(3, "His desk ?", "Bo's desk?")]
    dialogs = {
        "x": {"split": "train", "turns": turns},
        "y": {"split": "eval", "turns": [*turns, turn(5, "Ringing ."), turn(6, "Stop .")]},
    }
    mirror.publish("mudoco_qr/dev.jsonl", "calling.json", {"domain": "calling", "dialogs": dialogs})
    mirror.fetch("mudoco")
    history = (Message("user", "Ring Bo ."), Message("assistant", "Busy ."))
    assert load_known("mudoco", "validation") == [
        Example((), "Ring Bo .", "Ring Bo .", "mudoco/calling-dial1"),
        Example(history, "His desk ?", "Bo 's desk ?", "mudoco/calling-dial1"),
    ]


def test_mtrag_keeps_the_follow_ups_that_have_an_answer(mirror):
    def asked(text, answerability):
        return {"speaker": "user", "text": text, "enrichments": {"Answerability": [answerability]}}

    reply = {"speaker": "agent", "text": "A tower."}
    messages = [asked("Shard?", "ANSWERABLE"), reply, asked("Why?", "UNANSWERABLE"), reply]
    messages += [asked("How tall?", "PARTIAL"), reply]
    mirror.publish("mtrag/turns.jsonl", "conversations.json", [{"messages": messages}])
    row = json.loads((mirror.fetch("mtrag") / "mtrag/turns.jsonl").read_text())
    assert row["utterance"] == "How tall?"
    assert [Message(**message) for message in row["history"]] == [
        ("user", "Shard?"),
        ("assistant", "A tower."),
        ("user", "Why?"),
        ("assistant", "A tower."),
    ]


def test_the_manifest_covers_every_set():
    listed = {line.partition("/")[0] for line in MANIFEST.read_text().splitlines()[1:]}
    assert listed == {folder for folders in FOLDERS.values() for folder in folders}


def test_a_published_sgd_file_reduces_to_its_rows(public_data):
    source = public_data / "sgd/dialogues_033.json"
    if not source.exists():
        pytest.skip("no published SGD file is in GECOR_DATA")
    rows = map(json.loads, (public_data / "sgd/train.slim.jsonl").read_text().splitlines())
    expected = [row for row in rows if row["id"].startswith("33_")]
    assert list(reduction.sgd(json.loads(source.read_bytes()))) == expected
