"""Downloading the public data sets from pinned commits."""

import csv
import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import pooch
from tqdm import tqdm

from keras_models.datasets.errors import DataError
from keras_models.datasets.files import FOLDERS, MANIFEST, data_folder
from keras_models.datasets.reduction import REDUCTIONS

SERVER = "https://raw.githubusercontent.com"


class Source(NamedTuple):
    """A row of the manifest. A derived file has one for each file that it is reduced from."""

    file: str
    sha256: str
    """Empty for MuDoCo's sources, which only their commit pins."""
    repository: str
    commit: str
    path: str


def fetch(names: Iterable[str], *, server: str = SERVER, manifest: Path = MANIFEST) -> Path:
    """Download the named sets (keys of `FOLDERS`), and return the folder that holds them.

    A published file is downloaded if it is missing or fails its checksum, a derived file if it
    is missing.
    """
    folders: set[str] = set()
    for name in names:
        if name not in FOLDERS:
            raise DataError(f'"{name}" cannot be fetched (choose from: {", ".join(FOLDERS)})')
        folders.update(FOLDERS[name])

    sources = defaultdict(list)
    with manifest.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines, delimiter="\t"):
            if row["file"].partition("/")[0] in folders:
                sources[row["file"]].append(Source(**row))

    pooch.get_logger().setLevel("WARNING")
    root = data_folder()
    for file in tqdm(sources, desc="Fetching", unit="file", disable=None):
        target = root / file
        try:
            if file not in REDUCTIONS:
                _download(sources[file][0], target, server)
            elif not target.exists():
                _derive(sources[file], target, server)
        except OSError as error:  # The errors of requests derive from it too.
            raise DataError(
                f"{target}: cannot be fetched ({error}); check the connection, and that the "
                "folder is writable"
            ) from error
    return root


def _download(source: Source, target: Path, server: str) -> Path:
    url = f"{server}/{source.repository}/{source.commit}/{quote(source.path)}"
    try:
        pooch.retrieve(url, source.sha256 or None, fname=target.name, path=target.parent)
    except ValueError as error:
        raise DataError(f"{url}: does not match its SHA-256 checksum; try again") from error
    return target


def _derive(sources: list[Source], target: Path, server: str) -> None:
    """The sources stay until the target is whole, so that an interrupted run resumes."""
    scratch = target.parent / "sources"
    scratch.mkdir(parents=True, exist_ok=True)
    partial = scratch / target.name
    with partial.open("w", encoding="utf-8", newline="\n") as out:
        for source in tqdm(sources, desc=target.name, unit="file", leave=False, disable=None):
            path = _download(source, scratch / Path(source.path).name, server)
            try:
                rows = list(REDUCTIONS[source.file](json.loads(path.read_bytes())))
            except (ValueError, LookupError, TypeError) as error:
                path.unlink()
                raise DataError(f"{source.path}: not as published ({error}); try again") from error
            out.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)
    partial.replace(target)
    shutil.rmtree(scratch)
