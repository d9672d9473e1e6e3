"""A file or a pipe as numbered lines of text, none of them larger than a limit."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .request import LineError

MAX_LINE_BYTES = 64 << 20
BYTE_ORDER_MARK = "\ufeff"
_CHUNK_BYTES = 1 << 20
_TOO_LONG = f"the line is over {MAX_LINE_BYTES >> 20} MiB; put one shorter request on each line"
_UNDECODED = re.compile("[\udc80-\udcff]")


class Line(NamedTuple):
    number: int
    text: str
    """With its ending, as it was."""
    problem: str | None = None

    @property
    def is_blank(self) -> bool:
        return not self.problem and not self.text.removeprefix(BYTE_ORDER_MARK).strip()


def read_lines(stream: io.BufferedIOBase, encoding: str) -> Iterator[list[Line]]:
    """The lines that each read completes. One that is too long is reported before its end."""
    # Bytes that do not decode are kept as surrogates, so that only their own line is lost.
    to_text = codecs.getincrementaldecoder(encoding)("surrogateescape")
    decoder = io.IncrementalNewlineDecoder(to_text, translate=False)
    undecoded = (
        f"the text is not {encoding}; name its encoding with --encoding, such as cp1252 or utf-16"
    )
    number, size = 1, 0
    pieces: list[str] = []
    while True:
        data = stream.read1(_CHUNK_BYTES)
        try:
            texts = io.StringIO(decoder.decode(data, final=not data), newline="").readlines()
        except UnicodeError:
            raise LineError(number, undecoded) from None
        lines = []
        for text in texts if data else [*texts, ""]:
            if size <= MAX_LINE_BYTES:
                pieces.append(text)
                size += utf8_size(text.rstrip("\r\n"))
                if size > MAX_LINE_BYTES:
                    pieces = []
                    lines.append(Line(number, "", _TOO_LONG))
            if not text or text[-1] in "\r\n":
                if whole := "".join(pieces):
                    is_sound = whole.isascii() or not _UNDECODED.search(whole)
                    # UTF-16 without its byte-order mark passes for UTF-8.
                    is_wide = number == 1 and whole.count("\0") > len(whole) // 3
                    lines.append(
                        Line(number, whole, None if is_sound and not is_wide else undecoded)
                    )
                number, size, pieces = number + 1, 0, []
        yield lines
        if not data:
            return


def sound(reads: Iterable[list[Line]]) -> list[str]:
    """All the text, for formats in which one bad line spoils the rest."""
    texts = []
    for lines in reads:
        for line in lines:
            if line.problem:
                raise LineError(line.number, line.problem)
            texts.append(line.text)
    return texts


def utf8_size(text: str) -> int:
    return len(text) if text.isascii() else len(text.encode("utf-8", "surrogatepass"))
