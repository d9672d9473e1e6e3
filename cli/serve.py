"""`gecor serve`: the resolver over HTTP."""

import os
import re
from typing import Any

import click

from .options import decoding_options, load_resolver

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://[^/*\s]+")
_HOST = re.compile(r"[\w.-]+|\[[0-9a-f:.]+\]")


@click.command()
@click.option(
    "--host",
    default="127.0.0.1",
    metavar="ADDRESS",
    show_default=True,
    help="The address to listen on. Any but loopback needs GECOR_API_KEY.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8080,
    metavar="N",
    help="0 picks a free one.  [default: 8080]",
)
@click.option(
    "--allow-host",
    "hosts",
    multiple=True,
    metavar="NAME",
    help="Another name that callers may use, such as a proxy's; repeatable.",
)
@click.option(
    "--allow-origin",
    "origins",
    multiple=True,
    metavar="URL",
    help="A site whose pages may call it, such as https://example.com; repeatable.",
)
@decoding_options
def serve(
    host: str,
    port: int,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
    model: str | None,
    **defaults: Any,
) -> None:
    """Answer POST /v1/resolve with the rewrite of a JSON request, or of each in a list.

    \b
    gecor serve --port 8080
    curl localhost:8080/v1/resolve -d '{"utterance": "A table for six, I mean eight."}'

    If GECOR_API_KEY is set, callers must send it as "Authorization: Bearer KEY".
    """
    from gecor_infer.server.access import KEY_VARIABLE, Access, is_loopback
    from gecor_infer.server.app import create_app
    from gecor_infer.server.listening import listen, run, url_of

    hosts = tuple(name.lower() for name in hosts)
    origins = tuple(origin.lower().removesuffix("/") for origin in origins)
    if not all(map(_HOST.fullmatch, hosts)):
        raise click.UsageError("--allow-host takes a name with no scheme or port")
    if not all(map(_ORIGIN.fullmatch, origins)):
        raise click.UsageError("--allow-origin takes a scheme and a host, as https://example.com")
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise click.UsageError(f"{KEY_VARIABLE} must be printable ASCII, to fit in a header")

    resolver = load_resolver(model, defaults)
    with listen(host, port, bool(key)) as listener:
        access = Access(key, is_loopback(listener.getsockname()[0]), hosts, origins)
        app = create_app(resolver, access, **defaults)
        click.echo(f"Listening on {url_of(listener)}", err=True)
        run(app, listener)
