"""Who may call the server."""

import hmac
import re
from dataclasses import dataclass, field
from ipaddress import ip_address

from starlette.datastructures import Headers

from ..messages import listed
from .replies import Reply, refusal

KEY_VARIABLE = "GECOR_API_KEY"

_PORT = re.compile(r":\d*$")


@dataclass(frozen=True)
class Access:
    key: str = field(default="", repr=False)
    loopback: bool = True
    """Whether it listens on loopback, where a web page could reach it by rebinding a name."""
    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()

    def refuse_caller(self, headers: Headers) -> Reply | None:
        host = headers.get("host", "").lower()
        if (self.loopback or self.hosts) and not self._knows(_PORT.sub("", host)):
            message = f'the Host "{listed([host])}" is not allowed; use localhost, or --allow-host'
            return refusal(403, message)
        # Browsers send a form's POST without asking first, so a missing CORS header is not enough.
        origin = headers.get("origin")
        if origin not in (None, f"http://{host}", f"https://{host}", *self.origins):
            message = f'the Origin "{listed([origin])}" is not allowed; see --allow-origin'
            return refusal(403, message)
        return None

    def refuse_key(self, headers: Headers) -> Reply | None:
        scheme, _, key = headers.get("authorization", "").partition(" ")
        matches = hmac.compare_digest(key.strip().encode("latin-1"), self.key.encode())
        if not self.key or (scheme.lower() == "bearer" and matches):
            return None
        return refusal(401, 'the key is missing or wrong; send "Authorization: Bearer KEY"')

    def _knows(self, name: str) -> bool:
        return name == "localhost" or name in self.hosts or is_loopback(name.strip("[]"))


def is_loopback(address: str) -> bool:
    try:
        return ip_address(address).is_loopback
    except ValueError:
        return False
