"""The real turns that are timed, downloaded if need be."""

import json
from collections.abc import Sequence

from gecor_infer.example import Example
from gecor_infer.messages import Message
from keras_models.datasets import load_known
from keras_models.datasets.fetch import fetch
from keras_models.datasets.files import read_lines

Pair = tuple[str, list[str]]


def camrest() -> list[Example]:
    """Short turns about restaurants."""
    fetch(["camrest"])
    return load_known("camrest", "test")


def mtrag() -> list[Example]:
    """Chats with a retrieval bot, which fill the window. A turn stands as its own rewrite."""
    fetch(["mtrag"])
    return [
        Example(
            tuple(Message(**said) for said in row["history"]), row["utterance"], row["utterance"]
        )
        for row in map(json.loads, read_lines("mtrag/turns.jsonl"))
    ]


def pairs(examples: Sequence[Example]) -> list[Pair]:
    return [(e.utterance, [turn.content for turn in e.history]) for e in examples]
