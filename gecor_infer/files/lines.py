"""A file or a pipe as numbered lines of text, none of them larger than a limit."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import NamedTuple

from ..errors import InputError

MAX_LINE_BYTES = 64 << 20
BYTE_ORDER_MARK = "\ufeff"
_CHUNK_BYTES = 1 << 20
_TOO_LONG = f"the line is over {MAX_LINE_BYTES >> 20} MiB; put one shorter request on each line"
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str
    problem: str | None = None

    @property
    def is_blank(self) -> bool:
        return not self.problem and (not self.text or self.text.isspace())


class LineReader:
    """Yields each line as soon as its end has arrived. Every kind of line ending becomes "\\n"."""

    def __init__(self, stream: io.BufferedIOBase, name: str, encoding: str) -> None:
        self.name = name
        self.has_byte_order_mark = False
        self.may_wait = False
        """Whether the next line with text has yet to be read, which on a pipe can take for ever."""
        self._stream = stream
        self._encoding = encoding
        # Bytes that do not decode are kept as surrogates, so that only their own line is lost.
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        self._decoder = io.IncrementalNewlineDecoder(decoder, translate=True)

    @property
    def line_ending(self) -> str:
        return "\r\n" if "\r\n" in (self._decoder.newlines or "") else "\n"

    def __iter__(self) -> Iterator[Line]:
        for lines in self._arrivals():
            last = next((line.number for line in reversed(lines) if not line.is_blank), 0)
            for line in lines:
                self.may_wait = line.number >= last
                yield line
        self.may_wait = False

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

    def _arrivals(self) -> Iterator[list[Line]]:
        """The lines that each read completes. One that is too long is reported before its end."""
        number, size = 1, 0
        pieces: list[str] = []
        for chunk in self._chunks():
            lines = []
            texts = chunk.split("\n")
            for i, text in enumerate(texts, 1):
                if size <= MAX_LINE_BYTES:
                    pieces.append(text)
                    size += utf8_size(text)
                    if size > MAX_LINE_BYTES:
                        pieces = []
                        lines.append(Line(number, "", _TOO_LONG))
                if i < len(texts):
                    if pieces:
                        lines.append(self._line(number, "".join([*pieces, "\n"])))
                    number, size, pieces = number + 1, 0, []
            yield lines
        if any(pieces):
            yield [self._line(number, "".join(pieces))]

    def _chunks(self) -> Iterator[str]:
        try:
            while data := self._stream.read1(_CHUNK_BYTES):
                yield self._decoder.decode(data)
            yield self._decoder.decode(b"", final=True)
        except UnicodeError:
            raise InputError(f"{self.name}: {self._wrong_encoding()}") from None
        except OSError as error:
            raise InputError(f"cannot read {self.name}: {error.strerror}") from error

    def _line(self, number: int, text: str) -> Line:
        if text.startswith(BYTE_ORDER_MARK):
            self.has_byte_order_mark = True
            text = text[1:]
        if not text.isascii() and _UNDECODED.search(text):
            return Line(number, text, self._wrong_encoding())
        return Line(number, text)

    def _wrong_encoding(self) -> str:
        return (
            f"the text is not {self._encoding}; "
            "name its encoding with --encoding, such as cp1252 or utf-16"
        )


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))
