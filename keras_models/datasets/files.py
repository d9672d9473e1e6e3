"""Where the public data sets are kept."""

import json
import os
from pathlib import Path
from typing import Any

import pooch

from keras_models.datasets.errors import DataError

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
    "mudoco": ("mudoco_qr",),
    "rewrite-zh": ("rewrite_zh",),
    "sgd": ("sgd",),
}
"""Each set that can be downloaded, and the folders that it needs, its own first."""


def data_folder() -> Path:
    """$GECOR_DATA, else the user's cache."""
    return Path(os.environ.get("GECOR_DATA") or pooch.os_cache("gecor"))


def read_text(file: str) -> str:
    """Read a file named as in the manifest, such as "canard/dev.json"."""
    path = data_folder() / file
    name = next(name for name, folders in FOLDERS.items() if file.startswith(f"{folders[0]}/"))
    remedy = f"run `gecor data fetch {name}`, or set GECOR_DATA to a folder that holds it"
    try:
        return path.read_text(encoding="utf-8")
    except FileNotFoundError:
        raise DataError(f"{path}: not downloaded; {remedy}") from None
    except (OSError, UnicodeDecodeError) as error:
        raise DataError(f"{path}: cannot be read ({error}); {remedy}") from error


def read_lines(file: str) -> list[str]:
    return read_text(file).removesuffix("\n").split("\n")


def read_json(file: str) -> Any:
    return json.loads(read_text(file))
