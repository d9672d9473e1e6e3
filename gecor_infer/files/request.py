"""What a file is read into."""

from dataclasses import dataclass
from typing import Any, NamedTuple

USER = "user"
ASSISTANT = "assistant"


class Message(NamedTuple):
    """A turn of a history. The resolver skips other roles than user and assistant, and no text."""

    role: str
    content: str


@dataclass(frozen=True, slots=True)
class Request:
    """A user's turn to resolve."""

    history: tuple[Message, ...]
    utterance: str
    rewrite: str | None = None
    id: Any = None
    conversation: str | None = None
    line: int = 0
    """Where it starts in its file, counting from 1."""


@dataclass(frozen=True, slots=True)
class BadLine:
    """A line that cannot be used. The lines after it still can."""

    line: int
    message: str
    id: Any = None

    def answer(self) -> dict[str, Any]:
        """What stands in the place of its answer."""
        return {"error": self.message, "line": self.line} | (
            {} if self.id is None else {"id": self.id}
        )


class Record(NamedTuple):
    """A JSON value or a table's row as it was read, and what it asks for, if anything."""

    original: Any
    item: Request | BadLine | None
