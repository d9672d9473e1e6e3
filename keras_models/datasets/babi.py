"""Dialog bAbI task 1 (Bordes et al. 2017) and its disfluent twin (Shalyminov et al. 2017)."""

import re

from gecor_infer.example import Example
from keras_models.datasets.files import read_text

SILENCE = "<SILENCE>"
PARTS = {"train": "trn", "validation": "dev", "test": "tst-OOV"}


def dialogues(folder: str, part: str) -> list[list[tuple[str, str]]]:
    """Each dialogue as pairs of a user's turn and the reply. `folder` is "babi" or "babi_plus"."""
    text = read_text(f"{folder}/dialog-babi-task1-API-calls-{part}.txt")
    return [
        re.findall(r"^\d+ (.*)\t(.*)$", block, re.MULTILINE)
        for block in re.split(r"\n{2,}", text.strip())
    ]


def read_plus(split: str) -> list[Example]:
    """Disfluent turns, each alone. The test split's cuisines and cities are unseen in training."""
    part = PARTS[split]
    twins = zip(dialogues("babi_plus", part), dialogues("babi", part), strict=True)
    return [
        Example((), said, meant, f"babi/{part}/{number}")
        for number, (disfluent, fluent) in enumerate(twins)
        for (said, _), (meant, _) in zip(disfluent, fluent, strict=True)
        if said != SILENCE
    ]
