"""From the bytes of a request to the status and bytes of its reply.

Run as a program, it reads the arguments of `reply` as a pickle, and writes its result.
"""

import json
import pickle
import signal
import sys
from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..files import BadLine, answer_request
from ..files.json_text import decode_json
from ..resolver import Resolver

MAX_LIST = 1_000_000

Reply = tuple[int, bytes]


def reply(resolver: Resolver, defaults: Mapping[str, Any], body: bytes) -> Reply:
    try:
        value = decode_json(body.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        return refusal(400, f"the body is not UTF-8, at byte {error.start}; send it as UTF-8")
    except InputError as error:
        return refusal(400, f"{error}; send one request, or a list of them")
    if not isinstance(value, list):
        answer = _answer(resolver, defaults, value, 1)
        return 400 if "error" in answer else 200, _encoded(answer)
    if len(value) > MAX_LIST:
        return refusal(413, f"the list is over the limit of {MAX_LIST:,} requests; split it")
    answers = (_answer(resolver, defaults, item, i) for i, item in enumerate(value, 1))
    return 200, b"[" + b", ".join(map(_encoded, answers)) + b"]"


def refusal(status: int, message: str) -> Reply:
    return status, _encoded({"error": message})


def _answer(
    resolver: Resolver, defaults: Mapping[str, Any], request: Any, number: int
) -> dict[str, Any]:
    try:
        return answer_request(resolver, request, **defaults)
    except InputError as error:
        identity = request.get("id") if isinstance(request, dict) else None
        return BadLine(number, str(error), identity).answer()


def _encoded(answer: Mapping[str, Any]) -> bytes:
    # A lone surrogate is written as its JSON escape.
    return json.dumps(answer, ensure_ascii=False).encode("utf-8", "backslashreplace")


if __name__ == "__main__":
    # A service manager sends it to every process, and the server waits for this one.
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    status, content = reply(*pickle.load(sys.stdin.buffer))
    sys.stdout.buffer.writelines([b"%3d" % status, content])
