"""Showing users' text on a terminal, where some characters would be taken as commands."""

import json
import re
from typing import Any

_ENCODER = json.JSONEncoder(ensure_ascii=False)

_UNSAFE = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f"  # controls, but for the tab
    "\u2028\u2029"  # line and paragraph separators
    "\u202a-\u202e\u2066-\u2069"  # overrides of the writing direction
    "\ud800-\udfff]"  # lone surrogates
)


def printable(text: str) -> str:
    """The text on one line, with each control character spelled out, as in "\\x1b"."""
    return _UNSAFE.sub(lambda found: ascii(found.group())[1:-1], text)


def json_line(value: Any) -> str:
    """JSON that keeps every script readable, and escapes what a terminal would act on."""
    return _UNSAFE.sub(lambda found: f"\\u{ord(found.group()):04x}", _ENCODER.encode(value))
