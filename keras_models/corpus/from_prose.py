"""Real sentences as complete turns, so that a dash or a "no" in prose is not taken for a slip."""

import re
from collections.abc import Iterator
from random import Random

from gecor_infer.example import Example
from gecor_infer.messages import ASSISTANT
from keras_models.datasets import conversations, labelled

_SENTENCE_BREAK = re.compile(r"(?<=[a-z)][.?!]) +(?=[A-Z])")
_UNFIT = re.compile(
    r"\b(u[hm]+|erm?|hm+|i mean|you know|(\w+),? \2)\b|```|[{}|]"
    r"|\b(porn|sex|erotic|nude|naked|fuck|shit|bitch|nigg|rape|suicid|viagra|casino)",
    re.IGNORECASE,
)
"""Disfluent text, program text, adult text and spam."""

_TREE_SIZE = 40
"""Messages this near to a validation question may answer it too."""


def examples(rng: Random) -> list[Example]:
    """Passages of one to three sentences."""
    passages = {}
    for name, text in _texts():
        for line in text.splitlines():
            sentences = _SENTENCE_BREAK.split(line.strip())
            while sentences:
                count = rng.choice((1, 1, 1, 2, 3))
                passage, sentences = " ".join(sentences[:count]), sentences[count:]
                if 20 <= len(passage) <= 420 and not _UNFIT.search(passage):
                    passages[passage] = name
    return [Example((), passage, passage, name) for passage, name in passages.items()]


def _texts() -> Iterator[tuple[str, str]]:
    held_out = {
        position
        for name in _validation(labelled.FOLLOW_UPS)
        for first in [int(name.removeprefix("train_"))]
        for position in range(first - _TREE_SIZE, first + _TREE_SIZE)
    }
    for position, text in enumerate(conversations.oasst_messages()):
        if position not in held_out:
            yield f"prose/oasst/{position}", text
    for reader in ("pragmaticqa", "doqa"):
        names = _validation(reader)
        for name, turns in conversations.READERS[reader]():
            replies = (t.content for t in turns if t.role == ASSISTANT and name not in names)
            yield from ((f"prose/{reader}/{name}", reply) for reply in replies)
    for name, turns in conversations.topical_chat():
        yield from ((f"prose/topical-chat/{name}", turn.content) for turn in turns)


def _validation(reader: str) -> set[str]:
    return {row[0] for row in labelled.labels(reader) if row[2] == "validation"}
