"""`gecor serve` under load from this process, on loopback, against the library on real chat.

Every answer is compared with the library's. The added time is a round trip less the library's
time for the same turn, taken just before, so it counts this client's own work too.
"""

import asyncio
import json
import os
import re
import subprocess
import sys
import sysconfig
import time
from collections.abc import Awaitable, Callable
from itertools import cycle
from pathlib import Path
from statistics import median, quantiles
from typing import Any, NamedTuple

import click
import psutil

import gecor_infer
from gecor_infer.files import answer_request
from keras_models.datasets import load_known


class Case(NamedTuple):
    request: dict[str, Any]
    message: bytes
    answer: dict[str, Any]


def http_message(request: Any) -> bytes:
    body = json.dumps(request).encode()
    head = f"POST /v1/resolve HTTP/1.1\r\nHost: localhost\r\nContent-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


class Client:
    def __init__(self, resolver: gecor_infer.Resolver, cases: list[Case], port: int) -> None:
        self.resolver, self.cases, self.port = resolver, cases, port
        self.answered = self.wrong = 0

    async def connect(self) -> Callable[[bytes], Awaitable[bytes]]:
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)

        async def post(message: bytes) -> bytes:
            writer.write(message)
            head = await reader.readuntil(b"\r\n\r\n")
            return await reader.readexactly(int(re.findall(rb"content-length: (\d+)", head)[0]))

        return post

    def check(self, body: bytes, case: Case) -> None:
        self.answered += 1
        self.wrong += json.loads(body) != case.answer

    async def one_at_a_time(self, seconds: float) -> list[tuple[float, float]]:
        """The seconds of each turn in the library and through the server."""
        post, end, times = await self.connect(), time.monotonic() + seconds, []
        for case in cycle(self.cases):
            began = time.perf_counter()
            self.resolver.resolve(case.request["utterance"], case.request["history"])
            sent = time.perf_counter()
            body = await post(case.message)
            times.append((sent - began, time.perf_counter() - sent))
            self.check(body, case)
            if time.monotonic() > end:
                break
        return times

    async def flat_out(self, seconds: float, connections: int) -> float:
        """Requests a second."""
        cases, began, before = cycle(self.cases), time.monotonic(), self.answered

        async def keep_asking() -> None:
            post = await self.connect()
            while time.monotonic() < began + seconds:
                case = next(cases)
                self.check(await post(case.message), case)

        await asyncio.gather(*(keep_asking() for _ in range(connections)))
        return (self.answered - before) / (time.monotonic() - began)

    async def beside_a_batch(self, seconds: float) -> list[tuple[float, float]]:
        message = http_message(15 * [case.request for case in self.cases])
        post = await self.connect()

        async def keep_sending() -> None:
            while True:
                await post(message)

        batches = asyncio.create_task(keep_sending())
        times = await self.one_at_a_time(seconds)
        batches.cancel()
        return times


def describe(times: list[tuple[float, float]]) -> str:
    library, served = zip(*times, strict=True)
    return (
        f"library {1e3 * median(library):.2f} ms, server {1e3 * median(served):.2f} ms, "
        f"added {1e3 * median(b - a for a, b in times):.2f} ms at the median; "
        f"server {1e3 * quantiles(served, n=100)[-1]:.1f} ms at the 99th percentile"
    )


async def measure(client: Client, server: psutil.Process, seconds: float, connections: int) -> None:
    await client.flat_out(seconds / 6, connections)
    print("One at a time:", describe(await client.one_at_a_time(seconds / 6)))
    memory, cpu, answered = server.memory_info().rss, sum(server.cpu_times()[:2]), client.answered
    rate = await client.flat_out(seconds, connections)
    each = (sum(server.cpu_times()[:2]) - cpu) / (client.answered - answered)
    began = time.thread_time()
    for case in client.cases:
        client.resolver.resolve(case.request["utterance"], case.request["history"])
    alone = (time.thread_time() - began) / len(client.cases)
    print(
        f"{connections} connections for {seconds:g} s: {rate:,.0f} requests a second, "
        f"{1e3 * each:.2f} ms of CPU each against the library's {1e3 * alone:.2f}; "
        f"memory {memory / 1e6:.1f} MB before and {server.memory_info().rss / 1e6:.1f} MB after"
    )
    print("Beside huge batches:", describe(await client.beside_a_batch(seconds / 6)))
    print(f"{client.wrong} of {client.answered:,} answers were errors or not the library's")


@click.command(help=__doc__)
@click.option("--seconds", default=60.0, show_default=True, help="Of full load.")
@click.option("--connections", default=8, show_default=True)
def main(seconds: float, connections: int) -> None:
    resolver = gecor_infer.load()
    requests = [
        {"utterance": e.utterance, "history": [turn._asdict() for turn in e.history]}
        for e in load_known("chat", "validation")
    ]
    cases = [Case(r, http_message(r), answer_request(resolver, r)) for r in requests]
    command = [Path(sysconfig.get_path("scripts"), "gecor"), "serve", "--port", "0"]
    environment = os.environ | {"GECOR_API_KEY": ""}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            client = Client(resolver, cases, int(server.stderr.readline().rpartition(":")[2]))
            asyncio.run(measure(client, psutil.Process(server.pid), seconds, connections))
        finally:
            server.terminate()
    sys.exit(client.wrong > 0)


if __name__ == "__main__":
    main()
