"""Opens a file in any format, for `resolve`, `evaluate` and `train`."""

import gzip
import io
import os
import select
import stat
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from typing import BinaryIO, NamedTuple, cast

from ..errors import InputError
from . import delimited, json_files
from .atomic import status_of
from .json_text import line_value, write_json
from .lines import BYTE_ORDER_MARK, read_lines, sound, utf8_size
from .options import ReadOptions
from .parquet import read_parquet
from .request import STANDARD_INPUT, BadLine, Format, Item, LineError, Record, Request
from .workbook import read_workbook

_MAX_UTTERANCE_BYTES = 1 << 20
_BINARY_READERS = {".xlsx": read_workbook, ".xlsm": read_workbook, ".parquet": read_parquet}
_OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")
_SIGNATURES = {
    "\x1f\udc8b": "it is compressed; unpack it, or end its name with .gz",
    "PAR1\x15": "it is Parquet; give it as a file whose name ends with .parquet",
    "PK\x03\x04": "it is a workbook or a ZIP archive; end its name with .xlsx, or unpack it",
    "BZh91AY": "it is compressed with bzip2; unpack it",
    "\udcfd7zXZ": "it is compressed with xz; unpack it",
    "(\udcb5/\udcfd": "it is compressed with Zstandard; unpack it",
}


class InputFile(NamedTuple):
    """An open file."""

    name: str
    format: Format
    pipe: BinaryIO | None

    def batches(self) -> Iterator[list[Record]]:
        with _naming(self.name):
            for batch in self.format.batches:
                yield [
                    Record(original, list(map(within_limit, items))) for original, items in batch
                ]

    def would_wait(self) -> bool:
        """Whether the next batch has yet to arrive, which on a pipe can take for ever."""
        return self.pipe is not None and not select.select([self.pipe], [], [], 0)[0]


def read_requests(
    path: str | os.PathLike[str], options: ReadOptions | None = None
) -> Iterator[Item]:
    """Each request of a file in order, or of JSON Lines on standard input if `path` is "-".

    A fault in one line yields a BadLine. A fault in the whole file raises InputError.
    """
    with open_input(path, options or ReadOptions()) as source:
        for batch in source.batches():
            for record in batch:
                yield from record.items


@contextmanager
def open_input(path: str | os.PathLike[str], options: ReadOptions) -> Iterator[InputFile]:
    name, is_piped = file_name(path), os.fspath(path) == STANDARD_INPUT
    suffix, is_packed = suffix_of(path)
    with ExitStack() as stack:
        with _naming(name):
            if suffix in _OTHER_WORKBOOKS:
                raise OSError("save this workbook as .xlsx, or its sheet as CSV (UTF-8)")
            raw = sys.stdin.buffer if is_piped else stack.enter_context(Path(path).open("rb"))
            file = cast(BinaryIO, gzip.GzipFile(fileobj=raw)) if is_packed else raw
            if suffix in _BINARY_READERS:
                found = _BINARY_READERS[suffix](file, options)
            else:
                found = _read_text(cast(io.BufferedIOBase, file), suffix, is_piped, options)
        status = status_of(path)
        yield InputFile(name, found, raw if status and not stat.S_ISREG(status.st_mode) else None)


def file_name(path: str | os.PathLike[str]) -> str:
    """What messages call the file."""
    return "stdin" if os.fspath(path) == STANDARD_INPUT else os.fspath(path)


def suffix_of(path: str | os.PathLike[str]) -> tuple[str, bool]:
    """The extension under any ".gz", and whether there is one."""
    name = Path(path).name.lower()
    return Path(name.removesuffix(".gz")).suffix, name.endswith(".gz")


def within_limit(item: Item) -> Item:
    """The engine has this limit too, but there one turn would fail its whole batch."""
    if isinstance(item, Request) and utf8_size(item.utterance) > _MAX_UTTERANCE_BYTES:
        return BadLine(item.line, "the utterance is over the limit of 1 MiB", item.id)
    return item


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except LineError as error:
        raise InputError(f"{name} line {error.line}: {error}") from None
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', 0) or error}") from error
    except ModuleNotFoundError as error:
        raise InputError(
            f"reading {name} needs the tables extra ({error}); "
            "run `pip install '.[tables]'` in GECOR's source folder"
        ) from None


def _read_text(
    file: io.BufferedIOBase, suffix: str, is_piped: bool, options: ReadOptions
) -> Format:
    later, top = read_lines(file, options.encoding), []
    for lines in later:
        top += lines
        if first := next((line for line in lines if not line.is_blank), None):
            break
    else:
        return Format("empty", (*delimited.SUFFIXES, *json_files.SUFFIXES), iter(()), write_json)
    for signature, cause in _SIGNATURES.items():
        if top[0].text.startswith(signature):
            raise OSError(cause)
    reads = chain([top], later)
    start = first.text.removeprefix(BYTE_ORDER_MARK).strip()
    opening = "" if suffix in delimited.SUFFIXES else start[:1]
    is_named_lines = is_piped or (suffix in (".jsonl", ".ndjson") and start != "[")
    if is_named_lines or (opening == "{" and not line_value(first).problem):
        values = ([line_value(line) for line in lines if not line.is_blank] for lines in reads)
        batches = json_files.read_values(values, options, is_piped)
    elif suffix == ".json" or opening in ("[", "{"):
        text = "".join(sound(reads)).removeprefix(BYTE_ORDER_MARK)
        batches = iter([json_files.read_document(text, options)])
    else:
        return delimited.read_delimited(sound(reads), options)
    return Format("JSON", json_files.SUFFIXES, batches, write_json)
