"""The ASGI application: its routes, its limits and its errors."""

import asyncio
import logging
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp, Receive, Scope, Send

from ..resolver import Resolver
from .access import Access
from .replies import Reply, refusal
from .workers import Workers

MAX_BODY_BYTES = 64 << 20
MAX_SILENCE_SECONDS = 30.0

_log = logging.getLogger("uvicorn.error")


def create_app(resolver: Resolver, access: Access, **defaults: Any) -> ASGIApp:
    """`defaults` are keywords for `resolve`, which a request's own replace."""
    workers = Workers(resolver, defaults)
    description = files(__package__).joinpath("openapi.json").read_bytes()

    async def resolve(request: Request) -> Response:
        if refused := access.refuse_key(request.headers):
            return _response(refused, {"WWW-Authenticate": "Bearer"})
        try:
            return _response(await workers.reply(await _body(request), request.receive))
        except ClientDisconnect:
            return _response(refusal(400, "the client left"))
        except HTTPException:
            raise
        except Exception as error:  # Its message and traceback might quote a user.
            _log.error("a request failed with %s", type(error).__name__)
            return _response(refusal(500, "the server failed; if the body is large, split it"))

    async def health(request: Request) -> Response:
        return _response((200, b'{"status": "ok"}'))

    async def openapi(request: Request) -> Response:
        return _response((200, description))

    routes = [
        Route("/v1/resolve", resolve, methods=["POST"]),
        Route("/health", health),
        Route("/openapi.json", openapi),
    ]
    application = Starlette(routes=routes, exception_handlers={HTTPException: _http_error})
    application.router.redirect_slashes = False
    shared = CORSMiddleware(
        application, access.origins, ["GET", "POST"], ["Authorization", "Content-Type"]
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        refused = access.refuse_caller(Headers(scope=scope)) if scope["type"] == "http" else None
        await (_response(refused) if refused else shared)(scope, receive, send)

    return guarded


async def _body(request: Request) -> bytes:
    too_large = "the body is over the limit of 64 MiB; split it"
    if int(request.headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise HTTPException(413, too_large)
    if request.headers.get("content-encoding", "identity").lower() != "identity":
        raise HTTPException(415, "the body is compressed; send it without a Content-Encoding")
    chunks, size = [], 0
    try:
        async with asyncio.timeout(MAX_SILENCE_SECONDS) as silence:
            async for chunk in request.stream():
                if (size := size + len(chunk)) > MAX_BODY_BYTES:
                    raise HTTPException(413, too_large)
                chunks.append(chunk)
                silence.reschedule(asyncio.get_running_loop().time() + MAX_SILENCE_SECONDS)
    except TimeoutError:
        message = f"no more of the body came for {MAX_SILENCE_SECONDS:g} seconds"
        raise HTTPException(408, message, {"Connection": "close"}) from None
    return b"".join(chunks)


async def _http_error(request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException), "it is registered for no other"
    routes = "use POST /v1/resolve, GET /health or GET /openapi.json"
    messages = {404: f"no such path; {routes}", 405: f"wrong method; {routes}"}
    message = messages.get(error.status_code, error.detail)
    return _response(refusal(error.status_code, message), error.headers)


def _response(reply: Reply, headers: Mapping[str, str] | None = None) -> Response:
    status, content = reply
    return Response(content + b"\n", status, headers, "application/json")
