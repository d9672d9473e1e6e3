"""Model-labelled rewrites of public conversations, kept as edits and without the sets' own text.

A line of labels/<reader>.tsv holds a conversation, a turn's index in it, a split, a checksum of
the text up to that turn, the turn itself if a model wrote it, and the rewrite unless the turn is
complete. The last two are JSON. A rewrite is a list of strings and of spans [turn, start, end]; a
fourth number says that the span's first letter changes case.
"""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from gecor_infer.example import Example
from gecor_infer.messages import Message
from keras_models.datasets.conversations import READERS

FOLDER = Path(__file__).with_name("labels")
FOLLOW_UPS = "oasst_exchanges"


def checksum(turns: Sequence[Message]) -> str:
    return f"{zlib.crc32(json.dumps([turn.content for turn in turns]).encode()):08x}"


def spell(pieces: Sequence[str | list[int]], texts: Sequence[str]) -> str:
    rewrite = ""
    for piece in pieces:
        text = piece if isinstance(piece, str) else texts[piece[0]][piece[1] : piece[2]]
        recased = not isinstance(piece, str) and len(piece) > 3
        rewrite += text[0].swapcase() + text[1:] if recased else text
    return rewrite


def labels(reader: str) -> list[list[str]]:
    lines = (FOLDER / f"{reader}.tsv").read_text(encoding="utf-8").splitlines()
    return [line.split("\t") for line in lines]


def chat(split: str) -> list[Example]:
    """Real turns."""
    return [e for name in READERS if name != FOLLOW_UPS for own, e in _read(name) if own == split]


def follow_ups(split: str) -> list[Example]:
    """Model-written turns after a real question and its long reply."""
    return [example for own, example in _read(FOLLOW_UPS) if own == split]


@cache
def _read(reader: str) -> list[tuple[str, Example]]:
    branches = defaultdict(list)
    for name, turns in READERS[reader]():
        branches[name].append(turns)
    result = []
    for name, index, split, wanted, written, rewrite in labels(reader):
        turn = int(index)
        known = next(_matching(branches[name], turn + (not written), wanted), None)
        if known is None:
            raise ValueError(f"turn {turn} of {name} is not the one that was labelled")
        said = json.loads(written) if written else known[turn].content
        texts = [*(earlier.content for earlier in known[:turn]), said]
        meant = spell(json.loads(rewrite), texts) if rewrite else said
        result.append((split, Example(known[:turn], said, meant, f"{reader}/{name}")))
    return result


def _matching(
    branches: list[tuple[Message, ...]], length: int, wanted: str
) -> Iterator[tuple[Message, ...]]:
    return (turns[:length] for turns in branches if checksum(turns[:length]) == wanted)
