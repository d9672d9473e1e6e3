"""Logs as they are exported: every format finds the same conversations, in the same order."""

import csv
import gzip
import json
import sys
from datetime import datetime, timedelta

import openpyxl
import pyarrow as arrow
import pytest
from command_line import MODEL, gecor
from pyarrow import parquet

import gecor_infer
from gecor_infer import InputError
from gecor_infer.files import ReadOptions, answer_request, read_requests

MEDICINE, SAID = "Tell me about ibuprofen.", "It is a painkiller."
ROOM, COST = "I need a hotel room.", "How much does it cost?"
TURNS = [
    ("A", "user", MEDICINE),
    ("A", "assistant", SAID),
    ("B", "user", ROOM),
    ("B", "user", COST),
]
APART = [((), MEDICINE), ((), ROOM), ((("user", ROOM),), COST)]
CHAT = [{"role": role, "content": text} for _, role, text in TURNS]
ONE = [MEDICINE, SAID, ROOM, COST]


def write_lines(path, rows):
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt") as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)


def write_table(path, rows):
    with (gzip.open if path.suffix == ".gz" else open)(path, "wt", newline="") as file:
        csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])


def write_workbook(path, rows):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet()
    for cells in (["Support log"], [], rows[0], *(row.values() for row in rows)):
        sheet.append(list(cells))
    book.save(path)


WRITERS = {
    "log.csv": write_table,
    "log.csv.gz": write_table,
    "log.jsonl": write_lines,
    "log.jsonl.gz": write_lines,
    "log.json": lambda path, rows: path.write_text(json.dumps(rows, indent=1, default=str)),
    "log.xlsx": write_workbook,
    "log.parquet": lambda path, rows: parquet.write_table(arrow.Table.from_pylist(rows), path),
}


@pytest.fixture(params=WRITERS)
def read_log(request, tmp_path):
    """Reads CHAT, with these columns added, from a file in each format."""

    def read(columns, chat=CHAT, **options):
        rows = [{k: v[i] for k, v in columns.items()} | message for i, message in enumerate(chat)]
        WRITERS[request.param](path := tmp_path / request.param, rows)
        return list(read_requests(path, ReadOptions(**options)))

    return read


@pytest.fixture
def read_lines(tmp_path):
    def read(*values, name="log.jsonl", **options):
        write_lines(tmp_path / name, values)
        return list(read_requests(tmp_path / name, ReadOptions(**options)))

    return read


def turns(items):
    return [(item.history, item.utterance) for item in items]


def longest(items):
    last = max(items, key=lambda item: len(item.history))
    return [*(message.content for message in last.history), last.utterance]


@pytest.mark.parametrize("key", ["conversation_id", "session_id", "chatId", "Dialogue ID"])
def test_a_usual_key_keeps_conversations_apart(read_log, key):
    assert turns(read_log({key: [0, 0, 1, 1]})) == APART


@pytest.mark.parametrize(
    ("key", "values"),
    [("ticket", "AABB"), ("id", "AABB"), ("", "AABB"), ("who", ["A", None, "B", None])],
)
def test_a_field_that_may_be_a_key_is_refused_until_it_is_settled(read_log, key, values):
    with pytest.raises(InputError, match=r"may tell conversations apart.*--conversation-column"):
        read_log({key: values})
    assert longest(read_log({key: values}, conversation_column="")) == ONE


def test_questions_without_replies_are_not_joined_by_their_ids(read_log):
    with pytest.raises(InputError, match='"id" may tell conversations apart'):
        read_log({"id": [1, 2]}, CHAT[2:])


def test_fields_that_cannot_be_keys_are_accepted(read_log):
    columns = {"id": [1, 2, 3, 4], "app": "xxxx", "name": ["Ann", "Bot", "Ann", "Ann"]}
    assert longest(read_log(columns)) == ONE


def test_two_keys_that_disagree_are_refused(read_log):
    columns = {"session_id": "AAAA", "chat_id": "AABB"}
    with pytest.raises(InputError, match='"session_id" and "chat_id" divide the conversations'):
        read_log(columns)
    assert turns(read_log(columns, conversation_column="chat_id")) == APART


def test_options_name_the_fields_and_speakers_of_any_format(read_log):
    rows = [*TURNS[:3], ("B", "note", "Rude."), TURNS[3]]
    chat = [{"ticket": key, "who": who, "body": text} for key, who, text in rows]
    names = {"conversation_column": "ticket", "speaker_column": "who", "text_column": "body"}
    assert turns(read_log({}, chat, skip_names=("Note",), **names)) == APART
    assert "--skip-name" in read_log({}, chat, **names)[2].message


def test_a_system_prompt_is_not_the_assistant_even_if_there_is_none(read_log):
    assert turns(read_log({}, [{"role": "system", "content": SAID}, *CHAT[2:]])) == APART[1:]


MOMENTS = [datetime(2024, 5, 30, 23, 58) + timedelta(minutes=i) for i in range(4)]
STAMPS = [
    MOMENTS,
    [int(moment.timestamp() * 1000) for moment in MOMENTS],
    *(
        [moment.strftime(form) for moment in MOMENTS]
        for form in ("%Y-%m-%dT%H:%M:%SZ", "%d.%m.%Y %H:%M", "%b %d, %Y %I:%M %p")
    ),
]


@pytest.mark.parametrize("stamps", STAMPS, ids=lambda stamps: str(stamps[0]))
def test_a_log_that_runs_newest_first_is_put_in_order(read_log, stamps):
    assert longest(read_log({"timestamp": stamps})) == ONE
    backwards = read_log({"timestamp": stamps[::-1]}, CHAT[::-1])
    assert (longest(backwards), backwards[0].utterance) == (ONE, COST)


@pytest.mark.parametrize("stamps", [[MOMENTS[i] for i in (2, 1, 1, 0)], [4, 3, 2, 1]])
def test_an_unclear_order_is_refused_until_it_is_settled(read_log, stamps):
    log = ({"time": stamps}, CHAT[::-1])
    with pytest.raises(InputError, match=r'by "time", .* newest first.*--time-column'):
        read_log(*log)
    assert longest(read_log(*log, time_column="time")) == ONE
    assert longest(read_log(*log, time_column="")) == ONE[::-1]


def test_conversations_may_be_listed_newest_first(read_log):
    stamps = [MOMENTS[i] for i in (2, 3, 0, 0)]
    assert turns(read_log({"chat_id": "AABB", "created_at": stamps})) == APART


def test_a_column_without_a_header_is_named_by_its_number(tmp_path):
    (path := tmp_path / "log.csv").write_text(
        "".join(f"{','.join(row)}\n" for row in [("", "speaker", "text"), *TURNS])
    )
    assert turns(read_requests(path, ReadOptions(conversation_column="column 1"))) == APART


@pytest.mark.parametrize(
    "inside", [lambda k: {"meta": {"session_id": k}}, lambda k: {"chat": {"id": k}}]
)
def test_a_key_inside_an_object_is_found(read_lines, inside):
    assert turns(read_lines(*(m | inside(k) for m, k in zip(CHAT, "AABB", strict=True)))) == APART


def test_a_message_without_its_key_joins_no_conversation(read_lines):
    _, bad = read_lines(CHAT[0] | {"session_id": "A"}, CHAT[3])
    assert "has no conversation" in bad.message


@pytest.mark.parametrize("name", ["log.json", "log.jsonl", "log"])
def test_each_array_is_a_conversation(read_lines, name):
    assert turns(read_lines(CHAT[:2], CHAT[2:], name=name)) == APART


def test_each_array_in_an_array_is_a_conversation(read_lines):
    assert turns(read_lines([CHAT[:2], CHAT[2:]], name="log.json")) == APART


def test_utterances_with_speakers_are_a_log_if_the_assistant_is_one(read_lines):
    rows = [{"dialogue_id": key, "speaker": who, "utterance": text} for key, who, text in TURNS]
    assert turns(read_lines(*rows)) == APART
    assert turns(read_lines(*rows[2:])) == [((), ROOM), ((), COST)]


@pytest.mark.parametrize(
    ("field", "values", "cause"),
    [("chat_id", "AABB", 'several conversations, by "chat_id"'), ("ts", MOMENTS[::-1], "newest")],
)
def test_a_log_wrapped_in_one_request_is_refused(read_lines, field, values, cause):
    (bad,) = read_lines({"messages": [m | {field: v} for m, v in zip(CHAT, values, strict=True)]})
    assert cause in bad.message


SHARD = ["Be brief.", "What is the Shard?", "A skyscraper in London.", "How tall is it?", "310 m."]
OPENAI = [
    {"role": role, "content": text}
    for role, text in zip(["system", *["user", "assistant"] * 2], SHARD, strict=True)
]
SHAREGPT = [
    {"from": role, "value": text}
    for role, text in zip(["system", *["human", "gpt"] * 2], SHARD, strict=True)
]


@pytest.mark.parametrize("value", [{"messages": OPENAI}, {"conversations": SHAREGPT}])
def test_every_user_turn_of_a_whole_conversation_is_answered(value):
    done = gecor("resolve", "-i", "-", "--json", stdin=json.dumps(value | {"id": 7}))
    first, second = map(json.loads, done.stdout.splitlines())
    assert (first["id"], first["turn"], first["text"]) == (7, 1, SHARD[1])
    assert (second["id"], second["turn"], second["text"]) == (7, 3, "How tall is the Shard?")
    assert second["edits"][0]["source"] == {"turn": 1, "start": 8, "end": 17}


@pytest.mark.parametrize(
    "result",
    [
        {"role": "tool", "content": "310"},
        {"role": "user", "content": [{"type": "tool_result", "content": "310"}]},
        {"role": "user", "parts": [{"functionResponse": {"name": "height"}}]},
        {"type": "function_call_output", "output": "310"},
    ],
)
def test_messages_that_end_in_a_tools_result_ask_for_the_users_last_turn(read_lines, result):
    (item,) = read_lines({"messages": [*OPENAI[:4], OPENAI[2], result]})
    assert longest([item]) == SHARD[:4]


def test_a_last_message_with_only_a_picture_is_refused(read_lines):
    (bad,) = read_lines({"messages": [*CHAT, {"role": "user", "content": [{"type": "image"}]}]})
    assert "has no text to resolve" in bad.message


def test_a_requests_own_options_replace_the_commands():
    turn = {"history": SHARD[1:3], "utterance": SHARD[3]}
    own = [{}, {"min_confidence": 0, "alternatives": 2}, {"beam": 0, "id": 3}, {"beam": None}]
    lines = "".join(json.dumps(turn | options) + "\n" for options in own)
    done = gecor(
        "resolve", "-i", "-", "--json", "--model", MODEL, "--min-confidence=1", stdin=lines
    )
    usual, bold, bad, unset = map(json.loads, done.stdout.splitlines())
    assert (usual["skipped"], "alternatives" in usual, unset) == ("low_confidence", False, usual)
    assert (bold["skipped"], len(bold["alternatives"])) == (None, 2)
    assert bad == {"error": "beam must be from 1 to 100", "line": 3, "id": 3}
    assert done.returncode == 1

    resolver = gecor_infer.load(MODEL)
    assert answer_request(resolver, turn | own[1], min_confidence=1) == bold
    with pytest.raises(InputError, match="beam must be"):
        answer_request(resolver, turn | own[2])
    with pytest.raises(InputError, match="does not end with the user's"):
        answer_request(resolver, {"messages": OPENAI})


def test_parquet_is_written_with_its_own_columns_untouched(tmp_path):
    times = arrow.array([1700000000123456789 + i for i in range(4)], arrow.timestamp("ns", "UTC"))
    table = arrow.Table.from_pylist(OPENAI[1:]).append_column("ts", times)
    parquet.write_table(table, path := tmp_path / "log.parquet")
    assert gecor("resolve", "-i", path, "-o", path).returncode == 0
    written = parquet.read_table(path)
    assert written.select(table.column_names).equals(table)
    assert written["gecor_text"].to_pylist() == [SHARD[1], None, "How tall is the Shard?", None]


def test_a_workbook_is_written_as_csv_and_never_over(tmp_path):
    rows = [message | {"n": -1.5, "note": "=1+1"} for message in OPENAI[1:4]]
    write_workbook(path := tmp_path / "log.xlsx", rows)
    assert "end its name with .csv" in gecor("resolve", "-i", path, "-o", path).stderr
    gecor("resolve", "-i", path, "-o", out := tmp_path / "out.csv")
    title, _, header, *_, last = csv.reader(out.read_text("utf-8-sig").splitlines())
    assert (title[0], header[4]) == ("Support log", "gecor_text")
    assert last[:5] == ["user", SHARD[3], "-1.5", "'=1+1", "How tall is the Shard?"]


def test_a_second_log_in_a_workbook_is_not_ignored(tmp_path):
    write_workbook(path := tmp_path / "log.xlsx", CHAT)
    book = openpyxl.load_workbook(path)
    book.copy_worksheet(book.worksheets[1])
    book.save(path)
    with pytest.raises(InputError, match="are both logs"):
        list(read_requests(path))


@pytest.mark.parametrize("name", ["log.jsonl.gz", "log.xlsx", "log.parquet"])
def test_a_packed_file_that_is_misnamed_or_cut_short_is_told_so(name, tmp_path):
    WRITERS[name](path := tmp_path / name, CHAT)
    (misnamed := tmp_path / "log.csv").write_bytes(path.read_bytes())
    with pytest.raises(InputError, match=f"cannot read .*with {path.suffix}"):
        list(read_requests(misnamed))
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=f"cannot read .*{name}: .*(damaged|ended before)"):
        list(read_requests(path))


def test_a_missing_library_is_named_with_its_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "openpyxl", None)
    (path := tmp_path / "log.xlsx").touch()
    with pytest.raises(InputError, match="needs the tables extra"):
        list(read_requests(path))
