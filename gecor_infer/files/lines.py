"""A file or a pipe as numbered lines of text, none of them larger than a limit."""

import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError

MAX_LINE_BYTES = 64 << 20
BYTE_ORDER_MARK = "\ufeff"
_PIECE = 1 << 20
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str
    problem: str | None = None


class LineReader:
    """Yields each line as soon as its end has arrived. Every kind of line ending becomes "\\n"."""

    def __init__(self, stream: io.TextIOWrapper, name: str) -> None:
        self.name = name
        self.has_byte_order_mark = False
        self._stream = stream

    @property
    def line_ending(self) -> str:
        return "\r\n" if "\r\n" in (self._stream.newlines or "") else "\n"

    def __iter__(self) -> Iterator[Line]:
        number = 0
        while text := self._piece():
            number += 1
            pieces, size = [text], _size(text)
            while size <= MAX_LINE_BYTES and not text.endswith("\n") and (text := self._piece()):
                pieces.append(text)
                size += _size(text)
            if size - text.endswith("\n") <= MAX_LINE_BYTES:
                yield self._line(number, "".join(pieces))
                continue
            pieces.clear()
            limit = f"{MAX_LINE_BYTES >> 20} MiB"
            yield Line(
                number, "", f"the line is over {limit}; put one shorter request on each line"
            )
            while text and not text.endswith("\n"):
                text = self._piece()

    def error(self, line: int, problem: str) -> InputError:
        return InputError(f"{self.name} line {line}: {problem}")

    def sound(self, lines: Iterator[Line]) -> list[str]:
        """All the text, for formats in which one bad line spoils the rest."""
        texts = []
        for line in lines:
            if line.problem:
                raise self.error(line.number, line.problem)
            texts.append(line.text)
        return texts

    def _line(self, number: int, text: str) -> Line:
        if text.startswith(BYTE_ORDER_MARK):
            self.has_byte_order_mark = True
            text = text[1:]
        if not text.isascii() and _UNDECODED.search(text):
            return Line(number, text, self._wrong_encoding())
        return Line(number, text)

    def _piece(self) -> str:
        try:
            return self._stream.readline(_PIECE)
        except UnicodeError:
            raise InputError(f"{self.name}: {self._wrong_encoding()}") from None
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}") from error

    def _wrong_encoding(self) -> str:
        return (
            f"the text is not {self._stream.encoding}; "
            "name its encoding with --encoding, such as cp1252 or utf-16"
        )


def _size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "replace"))
