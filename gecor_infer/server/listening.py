"""The socket, and the server that runs on it."""

import signal
import socket
import sys

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from ..errors import InputError
from .access import KEY_VARIABLE, is_loopback

_MAX_HEADER_BYTES = 1 << 20


class _BoundedHeaders(HttpToolsProtocol):
    """httptools is much quicker than Uvicorn's other parser, but keeps headers of any size."""

    _outside_a_body = 0

    def data_received(self, data: bytes) -> None:
        self._outside_a_body += len(data)
        super().data_received(data)
        if self._outside_a_body > _MAX_HEADER_BYTES and not self.transport.is_closing():
            self.send_400_response("The headers are over the limit of 1 MiB.")

    def on_body(self, body: bytes) -> None:
        self._outside_a_body = 0
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._outside_a_body = 0
        super().on_message_complete()


def listen(host: str, port: int, has_key: bool) -> socket.socket:
    """Without a key, refuses any address but loopback before it is bound."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        # For a name that has both, such as localhost, every client can reach IPv4.
        family, *_, address = min(found, key=lambda entry: entry[0] != socket.AF_INET)
        if not has_key and not is_loopback(str(address[0])):
            raise InputError(
                f"other machines could reach {host}; set {KEY_VARIABLE} to a secret that they send"
            )
        listener = socket.create_server(address, family=family)
    except (OSError, UnicodeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host} port {port}: {cause}") from None
    # Its connections inherit this. Without it, each reply's body waits 40 ms behind its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    address, port, *_ = listener.getsockname()
    return f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}"


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Until SIGTERM or Ctrl-C, and then until the running requests have their answers."""
    # Uvicorn raises the signal again once it has finished, which is a success.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    config = uvicorn.Config(
        app,
        http=_BoundedHeaders,
        ws="none",
        lifespan="off",
        interface="asgi3",
        log_level="warning",
        access_log=False,  # A path or a query might hold a user's text.
        proxy_headers=False,
        server_header=False,
    )
    uvicorn.Server(config).run([listener])
