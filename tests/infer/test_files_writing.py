"""`--output` keeps every value of the user's, and harms no file."""

import csv
import gzip
import io
import json
import os
import signal
import stat
import subprocess
import threading
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from command_line import GECOR, MODEL, error_line, gecor
from hypothesis import given, settings
from hypothesis import strategies as st

import gecor_infer
from gecor_infer import InputError
from gecor_infer.files import ReadOptions, atomic_write, check_writable, lines
from gecor_infer.files.answers import answer_source
from gecor_infer.files.reader import InputFile
from gecor_infer.files.request import Format, Record, Request
from gecor_infer.files.writer import write_answers

REQUEST = '{"utterance": "a"}\n'


class Shouter:
    """Stands in for a resolver."""

    def resolve_batch(self, items):
        return [gecor_infer.Result(text.upper(), True, 0.5, [], [], None) for text, _ in items]


shout = partial(answer_source, Shouter())


def rewrite(name, content, answer=shout, output=None, **options):
    """The bytes written over the file, or to `output`."""
    with TemporaryDirectory() as folder:
        path, out = Path(folder, name), Path(folder, output or name)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        write_answers(path, out, answer, ReadOptions(**options))
        return out.read_bytes()


def rows_of(content, **dialect):
    return list(csv.reader(io.StringIO(content.decode(), newline=""), **dialect))


def mode_of(path):
    return stat.S_IMODE(path.stat().st_mode)


def test_a_table_keeps_its_rows_columns_and_form():
    content = '\ufeffMay\r\nChat ID;Speaker;Text;Note\r\n1;user;"é;\r\nb";"x"\r\n\r\n1;bot;c;007\n'
    assert rewrite("log.csv", content).decode() == (
        "\ufeffMay\r\n"
        "Chat ID;Speaker;Text;Note;gecor_text;gecor_changed;gecor_confidence;gecor_skipped;"
        'gecor_edits\r\n1;user;"é;\r\nb";"x";"É;\r\nB";true;0.5;;[]\r\n\r\n1;bot;c;007;;;;;\n'
    )


@pytest.mark.parametrize("text", ['a 27" monitor', '"Up" is a film'])
def test_a_tsv_cell_gains_no_quotes(text):
    written = rewrite("log.tsv", f"speaker\ttext\nuser\t{text}\n").decode()
    assert written.splitlines()[1].split("\t")[:3] == ["user", text, text.upper()]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_table_keeps_its_encoding(encoding):
    written = rewrite("log.csv", "speaker,text\nuser,é\n".encode(encoding), encoding=encoding)
    header, row = written.decode(encoding).splitlines()
    assert header.startswith("speaker,")
    assert row.startswith("user,é,É,")


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(A1)", "＝A1", "\t=A1", " =A1"])
def test_no_added_cell_opens_as_a_formula(text):
    assert rows_of(rewrite("log.csv", f"speaker,text\nuser,{text}\n"))[1][1:3] == [text, "'" + text]


@pytest.mark.parametrize("cell", ["  How tall is it? ", "Well,\r\nhow tall is it?"])
def test_the_edits_fit_the_cell_as_it_is(cell):
    log = f'speaker,text\nuser,"  What is the Shard?"\nbot,A skyscraper.\nuser,"{cell}"\n'
    answer = partial(answer_source, gecor_infer.load(), min_confidence=0)
    _, question, _, last = rows_of(rewrite("log.csv", log, answer))
    (edit,) = json.loads(last[-1])
    assert cell[: edit["start"]] + edit["text"] + cell[edit["end"] :] == last[2]
    assert question[1][edit["source"]["start"] : edit["source"]["end"]] == "the Shard"


def test_a_bad_row_is_kept_with_its_error():
    written = rewrite("log.csv", "speaker,text\nuser,a\nBob,b\n")
    good, bad = csv.DictReader(written.decode().splitlines())
    assert (good["gecor_text"], good["gecor_error"]) == ("A", "")
    assert (bad["text"], bad["gecor_text"]) == ("b", "")
    assert "unknown speaker" in bad["gecor_error"]


def test_json_keeps_every_character():
    own = '{ "t":1700000000.123456789, "big": 1e400, "n": NaN, "k": 1, "k": -0.0'
    own += ', "utterance": "\\u00e9"'
    added = (
        '"gecor_text": "É", "gecor_changed": true, "gecor_confidence": 0.5, "gecor_skipped": null'
    )
    written = rewrite("a.jsonl", own + " }\r\n").decode()
    assert written == f'{own}, {added}, "gecor_edits": [] }}\r\n'


def test_old_answers_go_wherever_they_stand():
    old = '{"gecor_error": "x", "utterance": "a", "gecor_text": {"b": "}"}, "z": 1}\n'
    assert rewrite("a.jsonl", old).startswith(b'{ "utterance": "a", "z": 1, "gecor_text": "A"')
    old = 'gecor_text,speaker,text\n"x,""y",user,a\n'
    assert rows_of(rewrite("a.csv", old))[1][:3] == ["A", "user", "a"]


def test_json_lines_keep_their_fields_and_bad_lines():
    content = '{"utterance": "a\\ud800", "x": [1]}\noops\n1.10\n{}\n'
    good, broken, number, empty = rewrite("a.jsonl", content, output="b.jsonl").splitlines()
    assert json.loads(good).items() >= {"x": [1], "gecor_text": "A\ud800"}.items()
    assert broken.startswith(b'{"gecor_input": "oops", "gecor_error": "not valid JSON')
    assert number.startswith(b'{"gecor_input": 1.10, "gecor_error"')
    assert list(json.loads(empty)) == ["gecor_error"]


def test_a_transcript_stays_an_array_with_answers_on_the_users_messages():
    chat = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}] * 1500
    written = json.loads(rewrite("a.json", json.dumps(chat)))
    assert [message.get("gecor_text") for message in written] == ["A", None] * 1500


def test_a_whole_conversation_keeps_its_messages_and_gains_a_list():
    chat = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}] * 2
    written = json.loads(rewrite("a.jsonl", json.dumps({"messages": chat})))
    assert written["messages"] == chat
    assert [(turn["turn"], turn["text"]) for turn in written["gecor_turns"]] == [(0, "A"), (2, "A")]


def test_gzip_is_written_if_the_name_asks_for_it():
    plain, packed = rewrite("a.jsonl", REQUEST), gzip.compress(REQUEST.encode())
    assert gzip.decompress(rewrite("a.jsonl.gz", packed)) == plain
    assert rewrite("a.jsonl.gz", packed, output="b.jsonl") == plain


CELLS = st.text(' a"é,;\t|\r\n=0\ufeff\u2028\x00', max_size=6)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.tuples(CELLS, st.sampled_from(["user", "bot", "system"]), CELLS, CELLS)),
    st.sampled_from(",;|\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_any_table_gives_back_its_cells(rows, delimiter, quoting):
    rows = [["a", "speaker", "text", "b"], *map(list, rows)]
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    once = rewrite("a.csv", text.getvalue(), conversation_column="")
    written = rows_of(once, delimiter=delimiter)
    assert [row[:4] for row in written] == rows
    for _, speaker, said, _, answer, *_ in written[1:]:
        assert answer.removeprefix("'") == (
            said.upper() if speaker == "user" and said.strip() else ""
        )
    assert rewrite("a.csv", once, conversation_column="") == once


NUMBERS = ["1700000000.123456789", "1e400", "NaN", "-Infinity", "-0", "1.10", "1E+2", "9" * 30]
SPACE = st.sampled_from(["", " ", "\t"])
STRINGS = st.builds(json.dumps, st.text('a"\\}],:é\n', max_size=4), ensure_ascii=st.booleans())


def members(values):
    return st.lists(st.builds("{}:{}{}".format, STRINGS, SPACE, values), max_size=3)


VALUES = st.recursive(
    st.sampled_from([*NUMBERS, "null", "true"]) | STRINGS,
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{','.join(items)}]")
        | members(inner).map(lambda items: f"{{{','.join(items)}}}")
    ),
    max_leaves=5,
)
KINDS = ['"utterance": "a"', '"role": "user", "content": "a"']
LAYOUTS = [
    ("a.jsonl", "{}\n", "\r\n"),
    ("a.json", "[\n{}\n]", " ,\n"),
    ("a.json", "[[{}]]", "], ["),
    ("a.jsonl", "[{}]\n", "]\n["),
]


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    st.lists(st.tuples(members(VALUES), SPACE), min_size=1, max_size=3),
    st.sampled_from(KINDS),
    st.sampled_from(LAYOUTS),
)
def test_any_json_gives_back_its_text(objects, kind, layout):
    name, outside, between = layout
    content = outside.format(between.join(f"{{{','.join([kind, *m])}{end}}}" for m, end in objects))
    once = rewrite(name, content, conversation_column="").decode()
    added = (
        ', "gecor_text": "A", "gecor_changed": true, "gecor_confidence": 0.5, '
        '"gecor_skipped": null, "gecor_edits": []'
    )
    assert (once.replace(added, ""), once.count(added)) == (content, len(objects))
    assert rewrite(name, once, conversation_column="").decode() == once


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", f"{REQUEST}{' ' * 100}{REQUEST}".encode()),
        ("a.jsonl", f"{REQUEST}oops\n".encode()),
        ("a.jsonl", '{"utterance": "é"}\n'.encode("cp1252")),
        ("a.jsonl", REQUEST.encode("utf-16")),
        ("a.jsonl", REQUEST.encode("utf-16-le")),
        ("a.csv", b"speaker,text\nuser,a\nb\n"),
        ("a.csv", b"speaker,text\nuser,a,b\n"),
    ],
)
def test_an_input_that_was_not_all_read_is_not_replaced(name, content, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, "MAX_LINE_BYTES", 100)
    (path := tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=r"is left as it was, since line \d could not be read"):
        write_answers(path, path, shout, ReadOptions())
    assert [found.read_bytes() for found in tmp_path.iterdir()] == [content]


def test_rows_appended_meanwhile_are_not_dropped(tmp_path):
    def answer_while_logging(source):
        yield from shout(source)
        with path.open("a") as log:
            log.write(REQUEST)

    (path := tmp_path / "a.jsonl").write_text(REQUEST)
    with pytest.raises(InputError, match="it changed meanwhile"):
        write_answers(path, path, answer_while_logging, ReadOptions())
    assert [found.read_text() for found in tmp_path.iterdir()] == [REQUEST * 2]


@pytest.mark.parametrize(
    "arguments",
    [
        ("data", "disfluent", "log.csv", "--output", "link"),
        ("resolve", "-i", "log.csv", "--model", "m.gguf", "-o", "./m.gguf"),
    ],
)
def test_no_command_writes_over_another_kind_of_input(arguments, tmp_path):
    files = {"log.csv": b"speaker,text\nuser,a\n", "m.gguf": Path(MODEL).read_bytes()}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "link").symlink_to("log.csv")
    assert "it is an input of this command" in error_line(gecor(*arguments, cwd=tmp_path))
    assert {name: (tmp_path / name).read_bytes() for name in files} == files


def test_standard_output_is_appended_to_as_the_shell_asked(tmp_path):
    (path := tmp_path / "app.log").write_text("old\n")
    with path.open("a") as log:
        gecor("resolve", "-i", "-", "-o", "/dev/stdout", stdin=REQUEST, stdout=log)
    old, new = path.read_text().splitlines()
    assert (old, json.loads(new)["gecor_text"]) == ("old", "a")


@pytest.mark.parametrize("arguments", [("--json",), ("-o", "/dev/stdout")])
def test_answers_are_not_appended_to_the_input(arguments, tmp_path):
    (path := tmp_path / "a.jsonl").write_text(REQUEST)
    with path.open("a") as log:
        error_line(gecor("resolve", "-i", path, *arguments, stdout=log))
    assert path.read_text() == REQUEST


@pytest.mark.parametrize(
    ("source", "old", "new"),
    [
        (0o600, None, 0o600),
        (0o640, None, 0o640),
        (0o444, None, 0o644),
        (0o600, 0o644, 0o600),
        (0o644, 0o600, 0o600),
    ],
)
def test_the_output_is_no_more_public_than_the_input(source, old, new, tmp_path):
    def answer(opened):
        drafts.extend(map(mode_of, tmp_path.glob(".*")))
        return shout(opened)

    path, out, drafts = tmp_path / "a.jsonl", tmp_path / "b.jsonl", []
    path.write_text(REQUEST)
    path.chmod(source)
    if old:
        out.touch()
        out.chmod(old)
    umask = os.umask(0o022)
    try:
        write_answers(path, out, answer, ReadOptions())
    finally:
        os.umask(umask)
    assert (drafts, mode_of(out)) == ([new], new)


def test_sigterm_leaves_no_file(tmp_path):
    command = [GECOR, "resolve", "-i", "-", "-o", tmp_path / "out.jsonl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdin.write(b"oops\n")
        process.stdin.flush()
        assert b"line 1" in process.stderr.readline()
        assert len(list(tmp_path.iterdir())) == 1
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert not list(tmp_path.iterdir())


def test_an_output_of_another_kind_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("speaker,text\nuser,a\n")
    with pytest.raises(InputError, match=r"is a table; end its name with \.csv"):
        write_answers(tmp_path / "a.csv", tmp_path / "a.json", shout, ReadOptions())
    assert [path.name for path in tmp_path.iterdir()] == ["a.csv"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
def test_a_failure_leaves_the_old_file_and_nothing_else(tmp_path, failure):
    path = tmp_path / "out"
    path.write_text("old")
    with pytest.raises((KeyboardInterrupt, InputError)), atomic_write(path) as file:
        file.write(b"new")
        raise failure
    assert [(found, found.read_text()) for found in tmp_path.iterdir()] == [(path, "old")]


def test_a_link_and_its_targets_permissions_survive(tmp_path):
    target, link = tmp_path / "target", tmp_path / "link"
    target.touch(0o600)
    link.symlink_to(target)
    with atomic_write(link) as file:
        file.write(b"new")
    assert link.is_symlink()
    assert (target.read_text(), stat.S_IMODE(target.stat().st_mode)) == ("new", 0o600)


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    with atomic_write(pipe) as file:
        file.write(b"new")
    assert os.read(reader, 9) == b"new"
    os.close(reader)


@pytest.mark.parametrize(
    ("name", "cause"), [("", "it is a folder"), ("a/b", "no folder"), ("a" * 300, "too long")]
)
def test_an_unwritable_path_is_found_beforehand(tmp_path, name, cause):
    with pytest.raises(InputError, match=f"cannot write .*{cause}"):
        check_writable(tmp_path / name)


def test_on_two_threads_reading_goes_on_while_the_engine_works(monkeypatch):
    class Waiting(Shouter):
        def resolve_batch(self, items):
            assert has_read_on.wait(60)
            return super().resolve_batch(items)

    def reads():
        yield [Record(None, [Request((), "a")])]
        has_read_on.set()
        yield [Record(None, [Request((), "b")])]

    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    has_read_on = threading.Event()
    source = InputFile("log", Format("JSON", (), reads(), None), None)
    batches = answer_source(Waiting(), source, threads=2)
    assert [answers[0]["text"] for batch in batches for _, answers in batch] == ["A", "B"]
