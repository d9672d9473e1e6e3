import csv
import io

import pytest

from gecor_infer import InputError
from gecor_infer.files import ReadOptions, read_requests

HEADER = ["conversation_id", "speaker", "text", "rewrite"]
ROWS = [
    ["1", "user", "What is Café Noël?", ""],
    ["1", "assistant", 'A "café", in town;\nsmall.', ""],
    ["1", "user", "Is it open?", "Is Café Noël open?"],
    ["2", "user", "Hello", "Hello"],
    ["2", "user", "=1+1", ""],
]
EXPECTED = [
    ((), "What is Café Noël?", ""),
    ((("user", ROWS[0][2]), ("assistant", ROWS[1][2])), "Is it open?", "Is Café Noël open?"),
    ((), "Hello", "Hello"),
    ((("user", "Hello"),), "=1+1", ""),
]


def saved(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(content, name="log.csv", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_requests(path, ReadOptions(**options)))

    return read


def turns(items):
    return [(item.history, item.utterance, item.rewrite) for item in items]


TABLE = [HEADER, *ROWS]
FORMS = {
    "clean": saved(TABLE),
    "semicolons": saved(TABLE, delimiter=";"),
    "tabs": saved(TABLE, delimiter="\t"),
    "bars": saved(TABLE, delimiter="|"),
    "all quoted": saved(TABLE, quoting=csv.QUOTE_ALL),
    "windows": "\ufeff" + saved(TABLE, lineterminator="\r\n"),
    "delimiter hint": "sep=;\n" + saved(TABLE, delimiter=";"),
    "title": saved([["Support log, May"], [], *TABLE]),
    "empty rows": saved([row for full in TABLE for row in (full, [], [""] * 4)]),
    "empty first column": saved([["", *row] for row in TABLE]),
    "other columns": saved([[f"n{i}", *reversed(row)] for i, row in enumerate(TABLE)]),
    "header's case": saved([["Conversation ID", " SPEAKER", "Text ", "Rewrite"], *ROWS]),
    "usual other names": saved([["session_id", "role", "message", "rewrite"], *ROWS]),
    "speakers' case": saved([HEADER, *([c, s.upper(), *rest] for c, s, *rest in ROWS)]),
    "usual other speakers": saved(TABLE).replace("user", "Customer").replace("assistant", "Agent"),
    "speakers as typed": saved(TABLE)
    .replace("user", "ｕｓｅｒ")
    .replace("assistant", "Assistant:"),
    "system as assistant": saved(TABLE).replace("assistant", "system"),
    "system prompt": saved([HEADER, ["1", "system", "Be brief."], *ROWS]),
    "joined files": saved([HEADER, *ROWS[:3], HEADER, *ROWS[3:]]),
    "short rows": saved([HEADER, *(row if row[3] else row[:3] for row in ROWS)]),
    "footer": saved([*TABLE, ["Exported on 1 May"]]),
    "merged cells": saved(
        [
            HEADER,
            *([name, *row[1:]] for name, row in zip(["1", "", "", "2", ""], ROWS, strict=True)),
        ]
    ),
    "spaces after commas": "".join(
        ", ".join(saved([[cell]]).strip() if cell else "" for cell in row) + "\n" for row in TABLE
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_requests(read, form):
    assert turns(read(FORMS[form])) == EXPECTED


@pytest.mark.parametrize("name", ["log.tsv", "log.txt", "LOG.CSV", "log"])
def test_the_delimiter_does_not_depend_on_the_name(read, name):
    assert turns(read(FORMS["tabs"], name)) == EXPECTED


def test_interleaved_conversations_are_told_apart(read):
    found = read(saved([HEADER, *(ROWS[i] for i in (0, 3, 1, 4, 2))]))
    assert turns(found) == [EXPECTED[i] for i in (0, 2, 3, 1)]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_must_be_named(read, encoding):
    content = FORMS["clean"].encode(encoding)
    assert turns(read(content, encoding=encoding)) == EXPECTED
    with pytest.raises(InputError, match=r"log.csv line \d: the text is not utf-8.*--encoding"):
        read(content)


def test_options_map_columns_and_speakers(read):
    text = saved([["Ticket", "Who", "Body", "Gold"], *ROWS])
    found = read(
        text.replace("user", "Ann").replace("assistant", "Help Desk"),
        conversation_column="ticket",
        speaker_column="who",
        text_column="body",
        rewrite_column="gold",
        user_names=("ann",),
        assistant_names=("help desk",),
    )
    assert turns(found) == EXPECTED


def test_a_list_of_questions_needs_no_other_column(read):
    found = read("text\na\nb\n", speaker_column="")
    assert turns(found) == [((), "a", ""), ((("user", "a"),), "b", "")]


def test_quotes_are_literal_in_a_tsv_that_no_spreadsheet_wrote(read):
    found = read('speaker\ttext\nuser\t"Up" is a film\nuser\t"a 5\n', "log.tsv")
    assert [item.utterance for item in found] == ['"Up" is a film', '"a 5']


def test_tabs_and_line_breaks_are_told_from_stray_quotes_in_a_tsv(read):
    found = read('speaker\ttext\nuser\t"a\nuser\t5"\n', "log.tsv")
    assert [item.utterance for item in found] == ['"a', '5"']
    (found,) = read('speaker\ttext\nuser\t"if a:\n\t\tb"\n', "log.tsv")
    assert found.utterance == "if a:\n\t\tb"


def test_a_long_conversation_keeps_its_opening_and_its_last_question(read):
    rows = [["user", f"u{i}"] for i in range(10)] + [["assistant", f"a{i}"] for i in range(500)]
    last = read(saved([["speaker", "text"], *rows, ["user", "end"]]))[-1]
    expected = ["u0", "u1", "u2", "u3", "u9", *(f"a{i}" for i in range(440, 500))]
    assert [text for _, text in last.history] == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,speaker,txt\n1,user,a\n", r'line 1: no "text" column \(found: id, speaker, txt\)'),
        ("conversation_id,text\n1,a\n", 'no "speaker" column.*--speaker-column'),
        (
            "ticket,speaker,text\n1,user,a\n2,user,b\n",
            'no "conversation_id" column.*--conversation-column',
        ),
        ("speaker,text,Text\nuser,a,b\n", 'two "text" columns'),
        ("speaker,text\nAnn,a\nBob,b\n", r"line 2: no speaker is known .*Ann, Bob.*--user-name"),
        ('speaker,text\nuser,a\nuser,"b\nuser,c\n', "line 3: a quoted cell does not end"),
    ],
)
def test_a_table_that_cannot_be_understood_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,user,yes, please", "the header has 3 cells and this row has 4"),
        ("the rest of a cell", "the header has 3 cells and this row has 1"),
        ("1,Bob,b", 'unknown speaker "Bob"'),
        ("1,,b", "the turn has no speaker"),
        (",user,b", "the turn has no conversation"),
    ],
)
def test_a_bad_row_is_named_and_the_others_go_on(read, row, cause):
    _, bad, after = read(f'conversation_id,speaker,text\n1,user,"a\na"\n{row}\n1,user,c\n')
    assert cause in bad.message
    assert (bad.line, after.line, after.utterance) == (4, 5, "c")


@pytest.mark.parametrize("rest", ["and the rest", "and, well", "\n#2 as well"])
def test_an_unquoted_line_break_in_the_last_row_is_named(read, rest):
    _, bad = read(f"conversation_id,speaker,text\n1,user,one line\n{rest}\n")
    assert "a line break" in bad.message


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"encoding": "klingon"}, "unknown encoding"),
        ({"encoding": "hex"}, "unknown encoding"),
        ({"text_column": ""}, "the text column has no name"),
        ({"user_names": ("Ann",), "assistant_names": ("ann",)}, "given as both"),
    ],
)
def test_impossible_options_are_refused(options, message):
    with pytest.raises(InputError, match=message):
        ReadOptions(**options)
