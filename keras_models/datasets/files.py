"""Where the public data sets are kept."""

import csv
import io
import json
import os
from pathlib import Path
from typing import Any

import pooch

from keras_models.datasets.errors import DataError

_CHAT = tuple("pragmaticqa doqa oasst convquestions ccpe dstc10_spoken taskmaster star".split())

FOLDERS = {
    "babi": ("babi",),
    "babi-plus": ("babi_plus", "babi"),
    "camrest": ("camrest",),
    "camrest-coreference": ("camrest",),
    "camrest-ellipsis": ("camrest",),
    "canard": ("canard",),
    "cast": ("cast",),
    "cqr": ("cqr",),
    "disfl-qa": ("disfl_qa",),
    "ikat": ("ikat",),
    "mtrag": ("mtrag",),
    "mudoco": ("mudoco_qr",),
    "rewrite-zh": ("rewrite_zh",),
    "sgd": ("sgd",),
    **{name.replace("_", "-"): (name,) for name in (*_CHAT, "followup", "qrecc", "topical_chat")},
    "chat": _CHAT,
    "follow-ups": ("oasst",),
}
"""Each set that can be downloaded, and the folders that it needs, its own first."""

MANIFEST = Path(__file__).with_name("manifest.tsv")


def data_folder() -> Path:
    """$GECOR_DATA, else the user's cache."""
    return Path(os.environ.get("GECOR_DATA") or pooch.os_cache("gecor"))


def files_in(folder: str, suffix: str = "") -> list[str]:
    with MANIFEST.open(encoding="utf-8", newline="") as lines:
        files = {row["file"] for row in csv.DictReader(lines, delimiter="\t")}
    return sorted(f for f in files if f.startswith(f"{folder}/") and f.endswith(suffix))


def open_bytes(file: str) -> io.BytesIO:
    """Read a file named as in the manifest, such as "canard/dev.json"."""
    path = data_folder() / file
    name = next(name for name, folders in FOLDERS.items() if file.startswith(f"{folders[0]}/"))
    remedy = f"run `gecor data fetch {name}`, or set GECOR_DATA to a folder that holds it"
    try:
        return io.BytesIO(path.read_bytes())
    except FileNotFoundError:
        raise DataError(f"{path}: not downloaded; {remedy}") from None
    except OSError as error:
        raise DataError(f"{path}: cannot be read ({error}); {remedy}") from error


def read_text(file: str) -> str:
    return io.TextIOWrapper(open_bytes(file), encoding="utf-8").read()


def read_lines(file: str) -> list[str]:
    return read_text(file).removesuffix("\n").split("\n")


def read_json(file: str) -> Any:
    return json.loads(read_text(file))
