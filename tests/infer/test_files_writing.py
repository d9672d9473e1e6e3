import csv
import json
import os
import stat

import pytest

from gecor_infer import InputError
from gecor_infer.files import BadLine, ReadOptions, atomic_write, check_writable, write_answers


def shout(batch):
    return [
        item.answer()
        if isinstance(item, BadLine)
        else {"text": item.utterance.upper(), "changed": True, "confidence": 0.5, "edits": []}
        for item in batch
    ]


@pytest.fixture
def rewrite(tmp_path):
    def rewrite(name, content, answer=shout, **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        write_answers(path, path, answer, ReadOptions(**options))
        return path.read_bytes()

    return rewrite


def test_a_table_keeps_its_rows_columns_and_form(rewrite):
    content = '\ufeffMay\r\nChat ID;Speaker;Text;Note\r\n1;user;"é;b";x\r\n\r\n1;bot;c;007\r\n'
    assert rewrite("log.csv", content).decode() == (
        "\ufeffMay\r\n"
        "Chat ID;Speaker;Text;Note;gecor_text;gecor_changed;gecor_confidence;gecor_skipped;"
        'gecor_edits\r\n1;user;"é;b";x;"É;B";true;0.5;;[]\r\n\r\n1;bot;c;007;;;;;\r\n'
    )


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_a_table_keeps_its_encoding(rewrite, encoding):
    written = rewrite("log.csv", "speaker,text\nuser,é\n".encode(encoding), encoding=encoding)
    header, row = written.decode(encoding).splitlines()
    assert header.startswith("speaker,")
    assert row.startswith("user,é,É,")


@pytest.mark.parametrize("text", ["=A1", "+1", "-1", "@SUM(A1)", "＝A1", "\t=A1", " =A1"])
def test_no_added_cell_opens_as_a_formula(rewrite, text):
    written = rewrite("log.csv", "speaker,text\nuser,a\n", lambda batch: [{"text": text}])
    (row,) = csv.DictReader(written.decode().split("\n"))
    assert row["gecor_text"] == "'" + text


def test_a_bad_row_is_kept_with_its_error(rewrite):
    written = rewrite("log.csv", "speaker,text\nuser,a\nBob,b\n")
    good, bad = csv.DictReader(written.decode().splitlines())
    assert (good["gecor_text"], good["gecor_error"]) == ("A", "")
    assert (bad["text"], bad["gecor_text"]) == ("b", "")
    assert "unknown speaker" in bad["gecor_error"]


@pytest.mark.parametrize(
    ("name", "content"), [("a.csv", "speaker,text\nuser,a\n"), ("a.jsonl", '{"utterance": "a"}')]
)
def test_a_second_run_replaces_the_answers_of_the_first(rewrite, name, content):
    once = rewrite(name, content)
    assert rewrite(name, once) == once


def test_json_lines_keep_their_fields_and_bad_lines(rewrite):
    written = rewrite("a.jsonl", '{"utterance": "a\\ud800", "x": [1]}\noops\n')
    good, bad = map(json.loads, written.splitlines())
    assert (good["utterance"], good["x"], good["gecor_text"]) == ("a\ud800", [1], "A\ud800")
    assert bad["gecor_input"] == "oops"
    assert "not valid JSON" in bad["gecor_error"]


def test_a_transcript_stays_an_array_with_answers_on_the_users_messages(rewrite):
    chat = [{"role": "user", "content": "a"}, {"role": "assistant", "content": "b"}] * 1500
    written = json.loads(rewrite("a.json", json.dumps(chat)))
    assert [message.get("gecor_text") for message in written] == ["A", None] * 1500


def test_an_output_of_another_kind_is_refused(tmp_path):
    (tmp_path / "a.csv").write_text("speaker,text\nuser,a\n")
    with pytest.raises(InputError, match="the output is a table, like the input"):
        write_answers(tmp_path / "a.csv", tmp_path / "a.json", shout)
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
