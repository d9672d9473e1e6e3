"""Writes a file of requests again, in the same form, with the answers added."""

import gzip
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from typing import Any, BinaryIO, cast

from ..errors import InputError
from . import delimited, json_files
from .answers import Batch
from .atomic import atomic_write, is_same_file
from .columns import added_fields
from .options import ReadOptions
from .reader import InputFile, open_input, suffix_of
from .request import Answer, BadLine

_SUFFIXES = (*delimited.SUFFIXES, *json_files.SUFFIXES, ".parquet", ".xlsx", ".xlsm", ".xls")


def write_answers(
    path: str | os.PathLike[str],
    destination: str | os.PathLike[str],
    answer: Callable[[InputFile], Iterable[Batch]],
    options: ReadOptions,
) -> None:
    """Copy `path` to `destination`, which may be the same file, adding `gecor_` fields."""
    suffix, is_packed = suffix_of(destination)
    is_in_place = is_same_file(path, destination)

    def answered(source: InputFile) -> Iterator[tuple[Any, Answer]]:
        for batch in answer(source):
            for record, answers in batch:
                for item in record.items if is_in_place else ():
                    if isinstance(item, BadLine) and item.is_unread:
                        raise InputError(
                            f"{source.name} is left as it was, since line {item.line} could not "
                            "be read; mend it, or write to another file"
                        )
                yield record.original, added_fields(answers)

    with atomic_write(destination, path) as file, open_input(path, options) as source:
        form = source.format
        if suffix in _SUFFIXES and suffix not in form.suffixes:
            raise InputError(
                f"cannot write {destination}: the output for {source.name} is {form.name}; "
                f"end its name with {' or '.join(form.suffixes[:2])}"
            )
        with (
            gzip.GzipFile("", "wb", fileobj=file, mtime=0)
            if is_packed
            else nullcontext(file) as out
        ):
            form.write(cast(BinaryIO, out), answered(source))
