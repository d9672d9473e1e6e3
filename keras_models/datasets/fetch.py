"""Downloading the public data sets from pinned commits."""

import csv
import hashlib
import json
import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

import requests
from requests.adapters import HTTPAdapter, Retry
from tqdm import tqdm

from gecor_infer.files import atomic_write
from keras_models.datasets.errors import DataError
from keras_models.datasets.files import FOLDERS, MANIFEST, data_folder
from keras_models.datasets.reduction import REDUCTIONS

SERVER = "https://raw.githubusercontent.com"

# It waits as long as the server asks, or else for 0, 2, 4, 8, 16 and 32 seconds.
_RETRY = Retry(6, connect=1, backoff_factor=1, status_forcelist=(429, 500, 502, 503, 504))
_TIMEOUT_SECONDS = 30


class Download(NamedTuple):
    """A row of the manifest. A derived file has one for each file that it is reduced from."""

    file: str
    sha256: str
    """Empty for MuDoCo's and MTRAG's sources, which only their commit pins."""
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
                sources[row["file"]].append(Download(**row))

    root = data_folder()
    for file in tqdm(sources, desc="Fetching", unit="file", disable=None):
        target = root / file
        try:
            if file not in REDUCTIONS:
                _download(sources[file][0], target, server)
            elif not target.exists():
                _derive(sources[file], target, server)
        except (OSError, ValueError) as error:  # The errors of requests derive from these.
            raise DataError(
                f"{target}: cannot be fetched ({error}); check the connection, and that the "
                "folder is writable"
            ) from error
    return root


def _download(source: Download, target: Path, server: str) -> Path:
    if target.exists() and _is_intact(target.read_bytes(), source):
        return target
    url = f"{server}/{source.repository}/{source.commit}/{quote(source.path)}"
    with requests.Session() as session:
        session.mount(server, HTTPAdapter(max_retries=_RETRY))
        response = session.get(url, timeout=_TIMEOUT_SECONDS)
    response.raise_for_status()
    if not _is_intact(response.content, source):
        raise DataError(f"{url}: does not match its SHA-256 checksum; try again")
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic_write(target) as file:
        file.write(response.content)
    return target


def _is_intact(content: bytes, source: Download) -> bool:
    return not source.sha256 or hashlib.sha256(content).hexdigest() == source.sha256


def _derive(sources: list[Download], target: Path, server: str) -> None:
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
