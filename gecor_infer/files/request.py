"""What a file is read into."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, NamedTuple

from ..errors import InputError
from ..example import Example

STANDARD_INPUT = "-"

Answer = dict[str, Any]


@dataclass(frozen=True, slots=True, kw_only=True)
class Request(Example):
    """A user's turn as a file gives it."""

    id: Any = field(default=None, hash=False)
    line: int = 0
    """Where it starts in its file, counting from 1."""
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)
    """Its own keywords for `resolve`, unchecked."""
    places: tuple[int, ...] = ()
    """In a whole conversation: which messages the history's turns are, and then the utterance."""


@dataclass(frozen=True, slots=True)
class BadLine:
    """A line that cannot be used. The lines after it still can."""

    line: int
    message: str
    id: Any = None
    is_unread: bool = False
    """Whether it could not even be split into fields."""

    def answer(self) -> Answer:
        """What stands in the place of its answer."""
        return {"error": self.message, "line": self.line} | (
            {} if self.id is None else {"id": self.id}
        )


class LineError(InputError):
    """A fault that spoils a whole file or log. `open_input` adds the file's name."""

    def __init__(self, line: int, problem: str) -> None:
        super().__init__(problem)
        self.line = line


Item = Request | BadLine


class Record(NamedTuple):
    """A JSON value or a table's row as it was read, and what it asks for."""

    original: Any
    items: Sequence[Item] = ()


Answered = Iterable[tuple[Any, Answer]]
"""Each record's original, and the fields to add to it."""


class Format(NamedTuple):
    """A file's records, and how to write another file like it."""

    name: str
    suffixes: tuple[str, ...]
    """Those that suit the output."""
    batches: Iterator[list[Record]]
    """One for each read, so that none is held back to wait for more input."""
    write: Callable[[BinaryIO, Answered], None]
