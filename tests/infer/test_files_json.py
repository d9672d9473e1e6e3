import io
import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_messages import SAVED

from gecor_infer import InputError
from gecor_infer.files import BadLine, ReadOptions, lines, read_requests
from gecor_infer.messages import read_history

HISTORY = ["What is Café Noël?", "A café."]
TURNS = (("user", HISTORY[0]), ("assistant", HISTORY[1]))
REQUEST = {"history": HISTORY, "utterance": "Is it open?"}
MESSAGES = [{"role": role, "content": text} for role, text in (*TURNS, ("user", "Is it open?"))]
LINE = json.dumps(REQUEST, ensure_ascii=False)


@pytest.fixture
def read(tmp_path):
    def read(content, name="turns.jsonl", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_requests(path, ReadOptions(**options)))

    return read


FORMS = {
    "lines": ("a.jsonl", f"{LINE}\n{LINE}\n"),
    "no final line break": ("a.jsonl", f"{LINE}\n{LINE}"),
    "windows": ("a.jsonl", f"\ufeff{LINE}\r\n{LINE}\r\n"),
    "old mac": ("a.jsonl", f"{LINE}\r{LINE}\r"),
    "joined files": ("a.jsonl", f"\ufeff{LINE}\n\ufeff{LINE}\n"),
    "blank lines": ("a.jsonl", f"\n \n{LINE}\n\n\t\n{LINE}\n\n"),
    "lines named .json": ("a.json", f"{LINE}\n{LINE}\n"),
    "lines without an extension": ("a", f"{LINE}\n{LINE}\n"),
    "array": ("a.json", f"[{LINE}, {LINE}]"),
    "array named .txt": ("a.txt", f"[{LINE}, {LINE}]"),
    "indented array": ("a.json", json.dumps([REQUEST] * 2, indent=2)),
    "indented array named .jsonl": ("a.jsonl", json.dumps([REQUEST] * 2, indent=2)),
    "indented objects": ("a.json", json.dumps(REQUEST, indent=2) * 2),
    "messages": ("a.jsonl", (json.dumps({"messages": MESSAGES}) + "\n") * 2),
    "history of messages": ("a.json", json.dumps([REQUEST | {"history": MESSAGES[:2]}] * 2)),
    "other letter case": ("a.json", json.dumps([{k.title(): v for k, v in REQUEST.items()}] * 2)),
    "pandas": ("a.json", json.dumps([REQUEST | {"rewrite": float("nan"), "messages": None}] * 2)),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_requests(read, form):
    name, content = FORMS[form]
    found = [(item.history, item.utterance, item.rewrite) for item in read(content, name)]
    assert found == [(TURNS, "Is it open?", "")] * 2


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "cp1252"])
def test_a_named_encoding_is_used(read, encoding):
    assert read(f"{LINE}\n".encode(encoding), encoding=encoding)[0].history == TURNS


def test_a_history_of_strings_ends_with_the_assistant(read):
    (item,) = read('{"history": ["a", "b", "c"], "utterance": "d"}')
    assert [role for role, _ in item.history] == ["assistant", "user", "assistant"]


def test_messages_keep_their_places_so_that_sources_index_them(read):
    messages = [
        {"role": "system", "content": "Be brief."},
        {"role": "Human", "content": [{"text": "a"}, {"type": "image"}, {"text": "b"}]},
        {"role": "assistant", "tool_calls": []},
        {"role": "tool", "content": {"height": 310}},
        {"role": "user", "content": "c"},
    ]
    (item,) = read(json.dumps({"messages": messages}))
    assert item.history == (
        ("system", "Be brief."),
        ("user", "a\nb"),
        ("assistant", ""),
        ("tool", ""),
    )


@pytest.mark.parametrize("shape", SAVED)
def test_a_file_understands_every_shape_that_python_does(read, shape):
    (request,) = read(json.dumps({"history": SAVED[shape], "utterance": "a"}))
    assert request.history == read_history(SAVED[shape])
    if all(isinstance(message, dict) for message in SAVED[shape]):
        *_, last = read(json.dumps([*SAVED[shape], {"role": "user", "content": "a"}]), "a.json")
        assert last.history == tuple(message for message in request.history if message.is_spoken)


def test_each_user_message_of_a_transcript_is_a_request(read):
    transcript = [{"role": "system", "content": "Be brief."}, *MESSAGES]
    found = read(json.dumps(transcript), "chat.json")
    assert [(item.history, item.utterance) for item in found] == [
        ((), HISTORY[0]),
        (TURNS, "Is it open?"),
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"utterance": "a"', "not valid JSON at column"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"id": ' + b"[" * 100 + b"]" * 100 + b"}", "nested too deeply"),
        (b'"' + b"[" * 200 + b'"', "the request is a string"),
        (b'{"id": ' + b"1" * 10_000 + b"}", "too long a number"),
        (b'"hello"', "the request is a string"),
        (b'{"text": "a"}', 'no "utterance" or "messages" (found: text)'),
        (b'{"utterance": "a", "speaker": "bot"}', "the assistant's turn, as in a log"),
        (b'{"utterance": 3}', '"utterance" is a number'),
        (b'{"utterance": "a", "history": "b"}', '"history" is a string'),
        (b'{"utterance": "a", "history": [null]}', "history[0] is null"),
        (b'{"utterance": "a", "history": [{"content": "b"}]}', 'history[0] has no "role"'),
        (b'{"utterance": "a", "context": ["b"]}', 'no "history", but "context"'),
        (b'{"utterance": "a", "rewrite": true}', '"rewrite" is true'),
        (b'{"utterance": "a", "messages": []}', '"messages" comes with "utterance"'),
        (b'{"messages": [{"role": null}]}', "the role of messages[0] is empty"),
        (b'{"messages": []}', "holds no turn of a user"),
        (b'{"messages": [{"role": "assistant", "content": "a"}]}', "holds no turn of a user"),
        (b'{"messages": [{"role": "user", "body": "a"}]}', 'has no "content"'),
        (b'{"messages": [{"role": "user", "content": 1}]}', "content of messages[0] is a number"),
        (b'{"utterance": "caf\xe9"}', "not utf-8; name its encoding with --encoding"),
        (b'{"utterance": "' + "é".encode() * (2**19 + 1) + b'"}', "over the limit of 1 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named_and_the_others_go_on(read, line, cause):
    before, bad, after = read(b"\n".join([LINE.encode(), b"", line, LINE.encode()]))
    assert cause in bad.message
    assert (before.line, bad.line, after.line) == (1, 3, 4)
    assert before.utterance == after.utterance == "Is it open?"


def test_a_bad_line_keeps_its_id(read):
    (bad,) = read('{"id": 0, "utterance": null}')
    assert bad.answer() == {"error": '"utterance" is null; give a string', "line": 1, "id": 0}


def test_a_number_that_json_cannot_hold_reads_as_missing(read):
    assert read('{"id": 1e999, "utterance": "a"}')[0].id is None


@pytest.mark.parametrize(("extra", "is_refused"), [(0, False), (1, True)])
def test_a_line_may_hold_64_mib(read, extra, is_refused):
    line = b'{"utterance": "a"}'.ljust(64 * 2**20 + extra)
    first, second = read(line + b'\n{"utterance": "b"}\n')
    assert isinstance(first, BadLine) == is_refused
    assert (second.line, second.utterance) == (2, "b")


def test_an_endless_line_is_refused_at_the_limit():
    with Path("/dev/zero").open("rb") as zeros:
        assert "over 64 MiB" in next(filter(None, lines.read_lines(zeros, "utf-8")))[0].problem


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"[\n{LINE},\n{{oops}}]", "a.json line 3: not valid JSON"),
        (f"[\n{LINE}\n{LINE}]", 'a.json line 3: not valid JSON: expected ","'),
        (f"[\n{LINE},", "a.json line 2: not valid JSON"),
        ('[{"role": "Ann", "content": "a"}]', r"no speaker is known as the user \(found: Ann\)"),
    ],
)
def test_a_broken_array_is_refused_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, "a.json")


def test_files_that_cannot_be_read_are_named(read, tmp_path):
    with pytest.raises(InputError, match=r"cannot read .*absent: No such file"):
        list(read_requests(tmp_path / "absent"))
    with pytest.raises(InputError, match="Is a directory"):
        list(read_requests(tmp_path))
    with pytest.raises(InputError, match="its sheet as CSV"):
        read("PK", "log.ods")
    with pytest.raises(InputError, match="the text is not utf-16"):
        read(b"\xff\xfe{\x00\x00", encoding="utf-16")


@settings(derandomize=True, deadline=None)
@given(st.text("aé😀 \r\n\u2028"), st.integers(1, 5), st.sampled_from(["utf-8", "utf-16"]))
def test_lines_are_those_of_a_text_file_however_the_bytes_arrive(text, size, encoding):
    data = text.encode(encoding)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lines, "_CHUNK_BYTES", size)
        found = [line[:2] for read in lines.read_lines(io.BytesIO(data), encoding) for line in read]
    assert found == list(enumerate(io.TextIOWrapper(io.BytesIO(data), encoding, newline=""), 1))
