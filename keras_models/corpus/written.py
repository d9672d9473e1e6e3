"""Model-written, model-labelled conversations and dictation. The format is in docs/corpus.md."""

import re
from collections.abc import Iterator
from pathlib import Path

from gecor_infer.example import Example
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.corpus.script import ScriptError
from keras_models.datasets.words import is_reachable

FOLDER = Path(__file__).parent / "conversations"
DICTATION = "dictation_"

_EDIT = re.compile(r"\[([^\[\]~]*)~([^\[\]~]*)\]")


def read_conversations(path: Path) -> Iterator[Example]:
    history: tuple[Message, ...] = ()
    name = path.stem
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        kind, text = line[:2], line[2:].strip().replace("\\n", "\n")
        if kind == "# ":
            history, name = (), f"{path.stem}/{text}"
        elif kind == "A:":
            history += (Message(ASSISTANT, text),)
        elif kind in ("U:", "O:"):
            said, whole, meant = text.partition(" ~~ ")
            said, meant = _EDIT.sub(r"\1", said), meant if whole else _EDIT.sub(r"\2", text)
            yield Example(history, said, meant, name)
            history += (Message(USER, said),) if kind == "U:" else ()
        elif line.strip():
            raise ScriptError(f"{path.name}:{number}: a line starts with U:, O:, A: or #")


def all_written() -> list[Example]:
    """But for the few turns whose rewrite needs a word that nobody said."""
    turns = (e for path in sorted(FOLDER.glob("*.txt")) for e in read_conversations(path))
    return [example for example in turns if example.rewrite.strip() and is_reachable(example)]
