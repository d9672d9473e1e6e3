"""Users' files: requests in, answers out. docs/data-formats.md describes the formats."""

from ..messages import Message
from .answers import answer_request
from .atomic import atomic_write, check_writable
from .options import ReadOptions
from .reader import read_requests
from .request import BadLine, Request

__all__ = [
    "BadLine",
    "Message",
    "ReadOptions",
    "Request",
    "answer_request",
    "atomic_write",
    "check_writable",
    "read_requests",
]
