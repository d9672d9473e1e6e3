"""Writing a file so that it is either whole or as it was, and no more public than its source."""

import os
import re
import signal
import stat
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from ..errors import InputError
from .request import STANDARD_INPUT

Name = str | os.PathLike[str]

_DESCRIPTOR = re.compile(r"(?:/dev|/proc/\d+)/fd/(\d+)")
_MAX_LINKS = 40


def check_writable(path: Name, *inputs: Name | None) -> None:
    """Raise InputError if `atomic_write` could not write here, or would destroy one of `inputs`.

    Call it before long work.
    """
    try:
        problem = _problem(Path(path))
    except OSError as error:
        problem = f"{error.strerror}; choose another path"
    if any(name is not None and is_same_file(name, path) for name in inputs):
        problem = "it is an input of this command; choose another name"
    if problem:
        raise InputError(f"cannot write {path}: {problem}")


@contextmanager
def atomic_write(path: Name, source: Name | None = None) -> Iterator[BinaryIO]:
    """A binary file that replaces `path` once the block has ended without an error.

    Nobody can read it who cannot read the file `source`, which may be the same one.
    """
    check_writable(path, None if _descriptor(Path(path)) is None else source)
    try:
        with _opened(Path(path), source) as file:
            yield file
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror or error}") from error


def status_of(path: Name) -> os.stat_result | None:
    """None if there is no such file. "-" is standard input."""
    with suppress(OSError, ValueError):
        return os.fstat(sys.stdin.fileno()) if path == STANDARD_INPUT else Path(path).stat()
    return None


def is_same_file(first: Name, second: Name) -> bool:
    """Whether both name one file on a disk, by any link."""
    one, other = status_of(first), status_of(second)
    return bool(one and other and stat.S_ISREG(one.st_mode) and os.path.samestat(one, other))


def _opened(path: Path, source: Name | None) -> AbstractContextManager[BinaryIO]:
    if (descriptor := _descriptor(path)) is not None:
        # Opening /dev/stdout anew would empty the file that a shell is appending to.
        return os.fdopen(os.dup(descriptor), "wb")
    return path.open("wb") if _is_stream(path) else _replacing(path, source)


def _descriptor(path: Path) -> int | None:
    """The open file that a name such as /dev/stdout stands for."""
    with suppress(OSError):
        for _ in range(_MAX_LINKS):
            path = Path(os.path.realpath(path.parent), path.name)
            if (found := _DESCRIPTOR.fullmatch(str(path))) and path.parent.samefile("/dev/fd"):
                return int(found[1])
            path = path.parent / path.readlink()
    return None


def _is_stream(path: Path) -> bool:
    """Pipes and devices are written in place: renaming over one would destroy it."""
    return path.exists() and not path.is_file()


def _problem(path: Path) -> str | None:
    if _descriptor(path) is not None:
        return None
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
def _replacing(path: Path, source: Name | None) -> Iterator[BinaryIO]:
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".gecor-{os.urandom(8).hex()}.tmp")
    old, origin = status_of(target), None if source is None else status_of(source)
    if origin and not stat.S_ISREG(origin.st_mode):
        origin = None
    opener = partial(
        os.open, mode=0o600 if old else origin.st_mode & 0o66 | 0o600 if origin else 0o666
    )
    with _removed_on_exit(draft), open(draft, "xb", opener=opener) as file:
        _copy_access(file.fileno(), old, origin)
        yield file
        file.flush()
        os.fsync(file.fileno())
        if old and source is not None and _version(status_of(target)) != _version(old):
            raise OSError("it changed meanwhile, and is left as it is; write to another file")
        draft.replace(target)


def _copy_access(draft: int, old: os.stat_result | None, origin: os.stat_result | None) -> None:
    """Keep the old file's owners and mode, less whatever the source's would not allow."""
    if not (like := old or origin):
        return
    with suppress(OSError):  # Only root can give a file away, and some disks have no owners.
        os.fchown(draft, -1, like.st_gid)
        os.fchown(draft, old.st_uid if old else -1, -1)
    own = os.fstat(draft)
    mode = stat.S_IMODE((old or own).st_mode)
    for other in filter(None, (old, origin)):
        public = other.st_mode & 0o007
        group = other.st_mode & 0o070 if own.st_gid == other.st_gid else public << 3
        mode &= 0o7700 | group | public
    if mode != stat.S_IMODE(own.st_mode):
        os.fchmod(draft, mode)


def _version(status: os.stat_result | None) -> tuple[int, ...] | None:
    return status and (status.st_ino, status.st_size, status.st_mtime_ns)


@contextmanager
def _removed_on_exit(draft: Path) -> Iterator[None]:
    """Even if a signal ends the program, which by default runs no clean-up."""

    def end(number: int, _: object) -> None:
        draft.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    is_main = threading.current_thread() is threading.main_thread()
    signals = (signal.SIGTERM, signal.SIGHUP) if is_main else ()
    unhandled = [number for number in signals if signal.getsignal(number) == signal.SIG_DFL]
    for number in unhandled:
        signal.signal(number, end)
    try:
        yield
    finally:
        draft.unlink(missing_ok=True)
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
