import csv
import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

import pytest
from command_line import GECOR, MODEL, error_line, gecor

import gecor_infer

HISTORY = ["What is the Shard?", "A skyscraper in London."]
UTTERANCES = ["How tall is it?", "", "é 😀 \ud800 it\x00", "a\nb\u2028c\x1b[2J\x9b", "word " * 5000]
PIPE = ("resolve", "--model", MODEL, "--input", "-", "--json")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and /proc")


def request(utterance="How tall is it?", **fields):
    return json.dumps({"history": HISTORY, "utterance": utterance, **fields}) + "\n"


def expected(utterance, **options):
    answer = asdict(gecor_infer.load(MODEL).resolve(utterance, HISTORY, **options))
    for extra in {"alternatives", "terms"} - set(options):
        del answer[extra]
    return answer


def answers(done):
    return [json.loads(line) for line in done.stdout.splitlines()]


@contextmanager
def open_pipe(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A shell starts a background job with Ctrl-C ignored, and children inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen([GECOR, *PIPE, *arguments], text=True, **pipes) as process:
        # A command that holds an answer back is killed, so that the test fails and does not hang.
        before = signal.signal(signal.SIGALRM, lambda *_: process.kill())
        signal.alarm(120)
        try:
            yield process
        finally:
            signal.alarm(0)
            signal.signal(signal.SIGALRM, before)
            process.kill()


def ask(process, text):
    process.stdin.write(text)
    process.stdin.flush()
    return json.loads(process.stdout.readline())


def test_one_turn_prints_the_librarys_answer():
    arguments = ("resolve", UTTERANCES[0], "-c", HISTORY[0], "-c", HISTORY[1], "--model", MODEL)
    assert gecor(*arguments).stdout == expected(UTTERANCES[0])["text"] + "\n"
    assert answers(gecor(*arguments, "--json")) == [expected(UTTERANCES[0])]
    others = expected(UTTERANCES[0], alternatives=2)["alternatives"]
    printed = gecor(*arguments, "--alternatives", 2).stdout.splitlines()
    assert printed[1:] == [f"{other['confidence']:.2f}  {other['text']}" for other in others]


def test_a_turn_left_alone_comes_back_byte_for_byte():
    utterance = " caf\udce9  é\t" + "word " * 5000
    done = gecor("resolve", utterance, "--model", MODEL)
    assert (done.returncode, done.stdout) == (0, utterance + "\n")
    assert "too_long" in done.stderr


@pytest.mark.parametrize(
    "options", [{}, {"beam": 1, "min_confidence": 0}, {"alternatives": 3}, {"min_confidence": 1}]
)
def test_each_line_gets_the_librarys_answer_and_its_id(options):
    flags = [f"--{name.replace('_', '-')}={value}" for name, value in options.items()]
    lines = "".join(request(text, id=i) for i, text in enumerate(UTTERANCES))
    done = gecor(*PIPE, *flags, stdin=lines, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, "")
    assert answers(done) == [
        {"id": i, **expected(text, **options)} for i, text in enumerate(UTTERANCES)
    ]
    assert not set("\x1b\x9b") & set(done.stdout)


@pytest.mark.parametrize("only", ["references", "disfluencies"])
def test_terms_and_only_come_from_the_command_or_the_request(only, tmp_path):
    answer = expected(UTTERANCES[0], terms=True, only=only)
    assert answer["terms"]
    assert answer["changed"] == (only == "references")
    flags = ("--terms", "--only", only)
    assert answers(gecor(*PIPE, *flags, stdin=request())) == [answer]
    own, bad = answers(gecor(*PIPE, stdin=request(terms=True, only=only) + request(only="x")))
    assert own == answer
    assert bad["error"].startswith("only must be")

    (log := tmp_path / "log.csv").write_text(
        f"speaker,text\nuser,{HISTORY[0]}\nbot,{HISTORY[1]}\nuser,{UTTERANCES[0]}\n"
    )
    gecor("resolve", "--model", MODEL, "-i", log, "-o", log, *flags)
    *_, last = csv.DictReader(log.read_text().splitlines())
    assert json.loads(last["gecor_terms"]) == answer["terms"]


def test_one_turn_prints_its_terms_under_its_text():
    done = gecor("resolve", "Weather in Oslo", "--terms", "--model", MODEL)
    assert {"Weather^1", "Oslo^1"} <= set(done.stdout.splitlines()[1].split())


def test_threads_change_nothing(tmp_path):
    path = tmp_path / "turns.jsonl"
    path.write_text("".join(request(f"Is it {i} metres?", id=i) for i in range(2100)))
    one, four = (
        gecor("resolve", "--model", MODEL, "-i", path, "--json", "--threads", n) for n in (1, 4)
    )
    assert [answer["id"] for answer in answers(four)] == list(range(2100))
    assert one.stdout == four.stdout


def test_bad_lines_are_answered_and_the_others_go_on():
    done = gecor(*PIPE, stdin="oops\n\n" + request("a" * (2**20 + 1), id="big") + request())
    broken, big, good = answers(done)
    assert (broken["line"], set(broken)) == (1, {"error", "line"})
    assert big == {"error": "the utterance is over the limit of 1 MiB", "line": 3, "id": "big"}
    assert good == expected("How tall is it?")
    assert done.returncode == 1
    assert "stdin line 3: the utterance is over" in done.stderr


def test_an_id_nested_to_any_depth_is_answered():
    lines = (f'{{"utterance": "a", "id": {"[" * n}{"]" * n}}}\n' for n in range(1, 1100))
    assert gecor(*PIPE, stdin="".join(lines)).stdout.count("\n") == 1099


def test_plain_output_keeps_one_line_for_each_request():
    lines = request("a\nb\x1b" + " c" * 5000) + "oops\n" * 30
    done = gecor("resolve", "--model", MODEL, "-i", "-", stdin=lines)
    assert done.stdout.splitlines() == ["a\\nb\\x1b" + " c" * 5000] + [""] * 30
    assert done.stderr.splitlines()[10:] == ["Error: 30 bad lines in all"]


def test_an_open_pipe_gets_each_answer_before_the_next_request_is_whole():
    second = request(id=2)
    with open_pipe("--threads", "2") as process:
        assert ask(process, request(id=1) + "\n" + second[:20])["id"] == 1
        assert ask(process, second[20:])["id"] == 2
        assert ask(process, "oops\n")["line"] == 4
        process.stdin.close()
        assert process.wait() == 1


@linux_only
def test_memory_stays_flat_on_a_long_pipe():
    def peak_kib_after(requests):
        for _ in range(requests):
            ask(process, request("ok", padding="x" * 50_000))
        status = Path(f"/proc/{process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0])

    with open_pipe() as process:
        warm = peak_kib_after(100)
        assert peak_kib_after(1000) - warm < 5000


def test_ctrl_c_ends_cleanly():
    with open_pipe() as process:
        ask(process, request())
        process.send_signal(signal.SIGINT)
        assert (process.wait(), process.stderr.read().strip()) == (130, "Interrupted.")


@pytest.mark.parametrize("arguments", [PIPE, ("info", "--model", MODEL), ("--help",)])
def test_a_closed_pipe_ends_quietly(arguments):
    reader, writer = os.pipe()
    os.close(reader)
    done = gecor(*arguments, stdin=request(), stdout=writer)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, "")


@linux_only
@pytest.mark.parametrize(
    "arguments", [PIPE, (*PIPE, "-o", "/dev/full"), ("info", "--model", MODEL)]
)
def test_a_full_disk_gets_one_line(arguments):
    with Path("/dev/full").open("w") as full:
        assert "No space left" in error_line(gecor(*arguments, stdin=request(), stdout=full))


def test_streams_that_are_closed_from_the_start_are_empty():
    done = gecor(*PIPE, preexec_fn=lambda: os.closerange(0, 2))
    assert (done.returncode, done.stderr) == (0, "stdin holds no turns of a user.\n")


def test_output_adds_the_answers_to_a_log(tmp_path):
    log, out = tmp_path / "log.csv", tmp_path / "out.csv"
    log.write_text(f"who,text\nAnn,{HISTORY[0]}\nbot,{HISTORY[1]}\nAnn,How tall is it?\n")
    options = ("--speaker-column", "who", "--user-name", "Ann", "--model", MODEL)
    done = gecor("resolve", "-i", log, "-o", out, *options)
    assert (done.returncode, done.stdout) == (0, "")
    _, reply, last = csv.DictReader(out.read_text().splitlines())
    answer = expected("How tall is it?")
    assert (reply["text"], reply["gecor_text"]) == (HISTORY[1], "")
    assert last["gecor_text"] == answer["text"]
    assert float(last["gecor_confidence"]) == answer["confidence"]
    assert json.loads(last["gecor_edits"]) == answer["edits"]


def test_a_failure_leaves_the_output_as_it_was(tmp_path):
    log, out = tmp_path / "log.csv", tmp_path / "out.csv"
    log.write_text("speaker,\x1b[2Jtxt\nuser,a\n")
    out.write_text("old")
    line = error_line(gecor("resolve", "-i", log, "-o", out, "--model", MODEL))
    assert 'line 1: no "text" column (found: speaker, \\x1b[2Jtxt)' in line
    assert out.read_text() == "old"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "give either a turn"),
        (("a", "-i", "-"), "give either a turn"),
        (("-i", "-", "-c", "a"), "-c goes with a single turn"),
        (("a", "-o", "out"), "needs --input"),
        (("-i", "-", "--alternatives", 2), "needs --json or --output"),
        (("a", "--beam", 10**30), "--beam must be from 1 to 100"),
        (("a", "--threads", 0), "--threads must be from 1 to 256"),
        (("a", "--alternatives", -1), "--alternatives must be from 0 to 20"),
        (("a", "--min-confidence", "nan"), "--min-confidence must be from 0 to 1"),
        (("a", "--encoding", "klingon"), "unknown encoding"),
    ],
)
def test_wrong_usage_exits_with_2(arguments, message):
    done = gecor("resolve", "--model", MODEL, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_missing_and_damaged_files_get_one_line(tmp_path):
    absent, damaged = tmp_path / "absent", tmp_path / "damaged.gguf"
    damaged.write_bytes(Path(MODEL).read_bytes()[:-9])
    assert "No such file" in error_line(gecor("resolve", "a", "--model", absent))
    assert "damaged.gguf" in error_line(gecor("resolve", "a", "--model", damaged))
    assert "No such file" in error_line(gecor("resolve", "-i", absent, "--model", MODEL))
    assert "no folder" in error_line(gecor(*PIPE, "-o", absent / "out.jsonl"))
