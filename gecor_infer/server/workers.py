"""Where a request is worked on, so that long work is never in the way of short."""

import asyncio
import os
import pickle
import sys
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, cast

from starlette.requests import ClientDisconnect
from starlette.types import Receive

from ..resolver import Resolver
from ..results import Result
from . import replies
from .replies import Reply, reply

# An ordinary turn takes little longer than handing it to a thread, so the event loop answers it.
_ORDINARY_BODY_BYTES = 64 << 10
_ORDINARY_CHARACTERS = 500
# Parsing JSON holds the GIL, for some milliseconds at this size. A larger body gets a process.
_LARGE_BODY_BYTES = 1 << 20
_THREADS = 16


class _NotOrdinaryError(Exception):
    pass


class _OrdinaryTurns:
    """A resolver that declines a long turn or a wide search."""

    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver

    def resolve(self, utterance: str, history: Any, **options: Any) -> Result:
        wide = options.get("beam") or options.get("alternatives")
        if wide or len(utterance) > _ORDINARY_CHARACTERS:
            raise _NotOrdinaryError
        return self._resolver.resolve(utterance, history, **options)


class Workers:
    def __init__(self, resolver: Resolver, defaults: Mapping[str, Any]) -> None:
        self._setup = (resolver, defaults)
        self._ordinary = (cast(Resolver, _OrdinaryTurns(resolver)), defaults)
        # A list may take seconds, so it never has a thread that a single request is waiting for.
        self._for_singles = ThreadPoolExecutor(_THREADS)
        self._for_lists = ThreadPoolExecutor(_THREADS)
        self._processes = asyncio.Semaphore(max(2, os.cpu_count() or 1))

    async def reply(self, body: bytes, receive: Receive) -> Reply:
        """`receive` has given the whole body, so it returns again only if the client leaves."""
        if len(body) > _LARGE_BODY_BYTES:
            return await self._reply_unless_left(body, receive)
        is_single = body.lstrip().startswith(b"{")
        if is_single and len(body) <= _ORDINARY_BODY_BYTES:
            with suppress(_NotOrdinaryError):
                return reply(*self._ordinary, body)
        pool = self._for_singles if is_single else self._for_lists
        return await asyncio.get_running_loop().run_in_executor(pool, reply, *self._setup, body)

    async def _reply_unless_left(self, body: bytes, receive: Receive) -> Reply:
        work = asyncio.create_task(self._reply_in_process(body))
        left = asyncio.ensure_future(receive())
        try:
            await asyncio.wait([work, left], return_when=asyncio.FIRST_COMPLETED)
            if not work.done():
                raise ClientDisconnect
            return work.result()
        finally:
            work.cancel()
            left.cancel()

    async def _reply_in_process(self, body: bytes) -> Reply:
        async with self._processes:
            # In a session of its own, the process does not see a Ctrl-C that is for the server.
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-P", "-m", replies.__name__),
                stdin=PIPE,
                stdout=PIPE,
                stderr=DEVNULL,
                start_new_session=True,
            )
            try:
                output, _ = await process.communicate(pickle.dumps((*self._setup, body)))
            finally:
                with suppress(ProcessLookupError):
                    process.kill()
        if process.returncode:
            raise ChildProcessError
        return int(output[:3]), output[3:]
