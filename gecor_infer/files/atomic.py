"""Writing a file so that it is either whole or as it was."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError


def check_writable(path: str | os.PathLike[str]) -> None:
    """Raise InputError if `atomic_write` could not write here. Call it before long work."""
    try:
        problem = _problem(Path(path))
    except OSError as error:
        problem = f"{error.strerror}; choose another path"
    if problem:
        raise InputError(f"cannot write {path}: {problem}")


@contextmanager
def atomic_write(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` once the block has ended without an error."""
    check_writable(path)
    try:
        with Path(path).open("wb") if _is_stream(Path(path)) else _replacing(Path(path)) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def _is_stream(path: Path) -> bool:
    """Pipes and devices are written in place: renaming over one would destroy it."""
    return path.exists() and not path.is_file()


def _problem(path: Path) -> str | None:
    if path.is_dir():
        return "it is a folder; name a file inside it"
    if path.exists() and not os.access(path, os.W_OK):
        return "it is read-only; choose another name"
    if _is_stream(path):
        return None
    folder = Path(os.path.realpath(path)).parent
    if not folder.is_dir():
        return f"there is no folder {folder}; create it first"
    if not os.access(folder, os.W_OK | os.X_OK):
        return f"the folder {folder} is read-only; choose another"
    return None


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".gecor-{os.urandom(8).hex()}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
