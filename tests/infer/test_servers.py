"""One resolver among threads, processes and a cluster's workers, for a long time."""

import json
import multiprocessing
import pickle
import runpy
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import pytest
from command_line import MODEL
from dask.distributed import Client, LocalCluster
from tiny_models import TURNS

import gecor_infer

ITEMS = [
    (turn["utterance"], turn["history"])
    for turn in map(json.loads, TURNS.read_text("utf-8").splitlines())
]


@pytest.fixture(scope="module")
def resolver():
    return gecor_infer.load(MODEL)


@pytest.fixture(scope="module")
def expected(resolver):
    results = [resolver.resolve(*item) for item in ITEMS]
    assert {result.changed for result in results} == {True, False}
    return results


def test_one_resolver_serves_many_threads(resolver, expected):
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda item: resolver.resolve(*item), ITEMS * 10)) == expected * 10
        batches = pool.map(lambda n: resolver.resolve_batch(ITEMS, threads=n), range(1, 9))
        assert list(batches) == [expected] * 8


def test_a_pickle_holds_the_model_itself(tmp_path, expected):
    path = Path(shutil.copy(MODEL, tmp_path))
    pickled = pickle.dumps(gecor_infer.load(path))
    path.unlink()
    assert pickle.loads(pickled).resolve_batch(ITEMS) == expected


@pytest.mark.parametrize("method", ["spawn", "forkserver"])
def test_results_and_errors_come_back_from_other_processes(resolver, expected, method):
    with ProcessPoolExecutor(1, multiprocessing.get_context(method)) as pool:
        assert pool.submit(resolver.resolve_batch, ITEMS, threads=2).result(120) == expected
        with pytest.raises(gecor_infer.InputError, match="beam"):
            pool.submit(resolver.resolve, "Hello", beam=0).result(120)


def run_python(script):
    """In a process of its own, without the threads and the memory of the other tests."""
    command = [sys.executable, "-c", script, MODEL]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, timeout=600).stdout


FORK_WHILE_BUSY = """
import os, sys, threading, gecor_infer
resolver = gecor_infer.load(sys.argv[1])
items = [("How tall is it?", ["What is the Shard?", "A skyscraper in London."])] * 200
expected = resolver.resolve_batch(items, threads=2)
def serve():
    while not done.is_set():
        resolver.resolve_batch(items, threads=2)
done = threading.Event()
threading.Thread(target=serve).start()
for _ in range(20):
    if os.fork() == 0:
        os._exit(resolver.resolve_batch(items, threads=2) != expected)
    print(os.wait()[1])
done.set()
"""


def test_a_child_forked_in_the_middle_of_a_batch_works():
    assert run_python(FORK_WHILE_BUSY).split() == [b"0"] * 20


EXIT_WHILE_BUSY = """
import sys, threading, time, gecor_infer
resolver = gecor_infer.load(sys.argv[1])
agent = gecor_infer._engine.DialogueModel.from_file(sys.argv[1].replace("span", "multitask"))
class Slow:
    role = "user"
    @property
    def content(self):
        time.sleep(0.001)
        return "What is the Shard?"
def repeat(call):
    call()
    started.release()
    while True:
        call()
calls = [
    lambda: resolver.resolve("How tall is it?", ["What is the Shard?", "A skyscraper."]),
    lambda: resolver.resolve("How tall is it?", [Slow()]),
    lambda: resolver.resolve_batch([("How tall is it?", [])] * 20, threads=2),
    lambda: agent.decode(["cheap", "food"], ["hello"], lambda belief: Slow().content and 1, 1),
]
started = threading.Semaphore(0)
for call in calls:
    threading.Thread(target=repeat, args=[call], daemon=True).start()
for call in calls:
    assert started.acquire(timeout=60)
class Lingering:
    def __del__(self, sleep=time.sleep):
        sleep(0.2)  # So that the threads ask for the GIL while Python shuts down.
sys.modules["lingering"] = Lingering()
print("ending")
"""


def test_a_program_ends_cleanly_while_daemon_threads_resolve():
    assert run_python(EXIT_WHILE_BUSY) == b"ending\n"


A_MILLION_TURNS = """
import re, sys, gecor_infer
resolver = gecor_infer.load(sys.argv[1])
for round in range(1000):
    # New strings each time, so that a reference which is never dropped costs memory.
    items = [(f"Is it {round} é?", [{"role": "user", "content": f"Zoë {i}"}]) for i in range(990)]
    resolver.resolve_batch(items, threads=2, beam=1)
    for item in items[:10]:
        resolver.resolve(*item, alternatives=2)
    try:
        resolver.resolve_batch([items[0], None])
    except gecor_infer.InputError:
        pass
    if round in (50, 999):
        print(re.search(r"VmRSS:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_million_turns_leave_memory_flat():
    early, late = map(int, run_python(A_MILLION_TURNS).split())
    assert late - early < 2048  # KiB: a leak of three bytes a turn would pass it.


def test_the_dask_example_rewrites_a_log_in_order(resolver, expected, tmp_path):
    example = runpy.run_path(str(Path(__file__).parents[2] / "examples/dask_log.py"))
    lines = [json.dumps({"utterance": utterance, "history": turns}) for utterance, turns in ITEMS]
    log = tmp_path / "log.jsonl"
    log.write_text(
        "\n".join([*lines * 10, "", "{broken", '{"utterance": "é"}', '{"utterance": 7}']), "cp1252"
    )
    with LocalCluster(n_workers=2, dashboard_address=None) as cluster, Client(cluster):
        parts = example["rewrite_log"](str(log), tmp_path / "out", resolver, blocksize="16KiB")
    written = [json.loads(line) for part in parts for line in Path(part).read_text().splitlines()]
    assert len(parts) > 2
    assert [row["text"] for row in written[:-3]] == [result.text for result in expected] * 10
    assert all("error" in row for row in written[-3:])
    assert "UnicodeDecodeError" in written[-2]["error"]
