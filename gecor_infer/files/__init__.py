"""Users' files: requests in, answers out. docs/data-formats.md describes the formats."""

from .atomic import atomic_write, check_writable
from .options import ReadOptions
from .reader import read_batches, read_requests
from .request import BadLine, Message, Request
from .writer import write_answers

__all__ = [
    "BadLine",
    "Message",
    "ReadOptions",
    "Request",
    "atomic_write",
    "check_writable",
    "read_batches",
    "read_requests",
    "write_answers",
]
