"""Input past each limit, and a machine out of memory, in a process with caps on memory and time."""

import subprocess
import sys

import pytest
from command_line import MODEL

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs RLIMIT_AS and /proc")

CAPPED = """
import mmap, resource, sys, gecor_infer
from collections.abc import Sequence
resolver = gecor_infer.load(sys.argv[1])
{setup}
used = int(open("/proc/self/statm").read().split()[0]) * mmap.PAGESIZE
resource.setrlimit(resource.RLIMIT_AS, (used + {spare} * 2**20, resource.RLIM_INFINITY))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
try:
    print({call})
except (gecor_infer.GecorError, MemoryError) as error:
    print(f"{{type(error).__name__}}: {{error}}")
resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
assert resolver.resolve("How tall is it?", ["What is the Shard?", "A skyscraper."]).changed
"""


def capped(call, setup="", spare=64):
    """What `call` gives or raises with `spare` MiB left. The resolver must work afterwards."""
    script = CAPPED.format(call=call, setup=setup, spare=spare)
    done = subprocess.run([sys.executable, "-c", script, MODEL], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.strip()


def sparse_file(folder, size):
    path = folder / "large.gguf"
    with path.open("wb") as file:
        file.truncate(size)
    return str(path)


@pytest.mark.parametrize("text", ["'a' * (2**20 + 1)", "'é' * (2**19 + 1)", "'é' * 2**27"])
def test_an_utterance_over_1_mib_is_refused(text):
    answer = capped("resolver.resolve(text)", f"text = {text}")
    assert answer == "InputError: the utterance is over the limit of 1 MiB"


@pytest.mark.parametrize("unit", ["a", " ", "`a", "``a`", "a.", "111 ", "www.a(", "\u0301", "\n-"])
def test_an_utterance_just_under_the_limit_is_answered(unit):
    setup = f"text = {unit!a} * (2**20 // {len(unit.encode())})"
    assert capped("len(resolver.resolve(text, [text] * 9).text) > 0", setup) == "True"


def test_a_model_over_1_gib_is_refused(tmp_path):
    path = sparse_file(tmp_path, 2**30 + 1)
    refusal = "the model is over the limit of 1 GiB"
    assert capped(f"gecor_infer.load({path!r})") == f"ModelError: {path}: {refusal}"
    for data in ("bytes(2**30 + 1)", "memoryview(mmap.mmap(-1, 2**30 + 1))"):
        assert capped("gecor_infer.load(data)", f"data = {data}") == f"ModelError: {refusal}"


@pytest.mark.parametrize("option", ["beam", "alternatives", "threads", "min_confidence"])
@pytest.mark.parametrize("value", ["10**9", "2**32 + 1", "-(10**400)"])
def test_an_absurd_option_is_refused_by_name(option, value):
    answer = capped(f"resolver.resolve_batch([('Hello', [])], {option}={value})")
    assert answer.startswith(f"InputError: {option} must be from ")


ENDLESS = """
class History(Sequence):
    def __len__(self):
        return 10**15
    def __getitem__(self, index):
        return "A skyscraper in London." if index % 2 else "What is the Shard?"
"""


def test_history_of_any_length_is_not_read_through():
    assert (
        capped("resolver.resolve('Thanks!', History(), min_confidence=0).skipped", ENDLESS)
        == "None"
    )


def test_a_model_too_large_for_the_memory_left_is_an_error(tmp_path):
    answer = capped(f"gecor_infer.load({sparse_file(tmp_path, 2**29)!r})")
    assert answer.startswith("MemoryError")


@pytest.mark.parametrize("spare", [0, 1, 4, 8, 9, 10, 12, 20])
def test_threads_short_of_memory_give_answers_or_an_error(spare):
    setup = "items = [('How tall is it? ' * 5, ['What is the Shard? ' * 9] * 4)] * 20"
    answer = capped("len(resolver.resolve_batch(items, threads=256, beam=100))", setup, spare)
    assert answer == "20" or answer.startswith("MemoryError")
