"""The WebAssembly module against the native engine, on real chat. Run `make web` first.

Each runtime takes the same blocks of turns in turn, and is charged its process's CPU time.
"""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import click
from playwright.sync_api import sync_playwright

import gecor_infer
from keras_models.datasets import load_known

SITE = "http://localhost/"  # Never contacted: each request is answered from the folder.
BLOCK = 100

# Takes a list of turns, and gives their texts and the size of the module's memory.
_RESOLVE = """(resolver, turns) =>
  [turns.map((turn) => resolver.resolve(...turn).text), resolver.memoryBytes]"""
_NODE = f"""
import {{ createInterface }} from "node:readline";
import {{ load }} from "gecor";
const resolver = await load();
for await (const line of createInterface({{ input: process.stdin }})) {{
  const turns = JSON.parse(line), before = process.cpuUsage();
  const answer = ({_RESOLVE})(resolver, turns), {{ user, system }} = process.cpuUsage(before);
  console.log(JSON.stringify([...answer, (user + system) / 1e6]));
}}
"""


class Block(NamedTuple):
    texts: list[str]
    memory: int
    seconds: float


Runtime = Callable[[list[Any]], Block]


def native() -> Runtime:
    resolver = gecor_infer.load()

    def run(turns: list[Any]) -> Block:
        began = time.thread_time()
        texts = [resolver.resolve(*turn).text for turn in turns]
        return Block(texts, 0, time.thread_time() - began)

    return run


@contextmanager
def node(folder: Path) -> Iterator[Runtime]:
    command = ["node", "--input-type=module", "--eval", _NODE]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=folder / "gecor", **pipes) as process:

        def run(turns: list[Any]) -> Block:
            print(json.dumps(turns), file=process.stdin, flush=True)
            return Block(*json.loads(process.stdout.readline()))

        yield run


@contextmanager
def chromium(folder: Path) -> Iterator[Runtime]:
    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.route("**/*", lambda r: r.fulfill(path=folder / r.request.url.removeprefix(SITE)))
        page.goto(f"{SITE}index.html")
        page.evaluate("async () => { self.own = await (await import('./gecor/index.js')).load() }")
        session = page.context.new_cdp_session(page)
        session.send("Performance.enable", {"timeDomain": "threadTicks"})

        def cpu_time() -> float:
            metrics = session.send("Performance.getMetrics")["metrics"]
            return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")

        def run(turns: list[Any]) -> Block:
            page.evaluate("(text) => { self.turns = JSON.parse(text) }", json.dumps(turns))
            began = cpu_time()
            page.evaluate(f"() => {{ self.answer = ({_RESOLVE})(own, turns) }}")
            seconds = cpu_time() - began
            return Block(*page.evaluate("() => answer"), seconds)

        yield run


@click.command(help=__doc__)
@click.option("--folder", type=click.Path(exists=True, path_type=Path), default="build/web")
@click.option("--turns", "total", default=100_000, show_default=True, help="For each runtime.")
def main(folder: Path, total: int) -> None:
    examples = load_known("chat", "validation")
    turns = [(e.utterance, [turn._asdict() for turn in e.history]) for e in examples]
    blocks = [turns[i : i + BLOCK] for i in range(0, len(turns), BLOCK)]
    passes = max(2, -(-total // len(turns)))  # The first warms up.
    with node(folder) as in_node, chromium(folder) as in_chromium:
        runtimes = {"Native, from Python": native(), "Node": in_node, "Chromium": in_chromium}
        rounds = [[run(block) for run in runtimes.values()] for block in passes * blocks]

    files = (path for path in (folder / "gecor").iterdir() if path.suffix != ".gguf")
    print(f"The package without the model: {sum(f.stat().st_size for f in files) / 1e3:.0f} KB")
    print(f"{len(turns):,} turns, {passes} times\n")
    print("| Runtime | CPU a turn (ms) | Against native | Same text | Memory (MB), first, last |")
    print("| --- | ---: | ---: | ---: | ---: |")
    first, timed = rounds[: len(blocks)], rounds[len(blocks) :]
    for i, name in enumerate(runtimes):
        same = sum(a == b for r in first for a, b in zip(r[0].texts, r[i].texts, strict=True))
        each = 1e3 * sum(r[i].seconds for r in timed) / ((passes - 1) * len(turns))
        ratio = median(r[i].seconds / r[0].seconds for r in timed)
        memory = f"{first[-1][i].memory / 1e6:.1f}, {timed[-1][i].memory / 1e6:.1f}" if i else ""
        print(f"| {name} | {each:.2f} | {ratio:.2f} | {same / len(turns):.1%} | {memory} |")


if __name__ == "__main__":
    main()
