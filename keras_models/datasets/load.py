"""Examples from a known set or from a user's labelled file."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from gecor_infer import InputError
from gecor_infer.example import Example
from gecor_infer.files import BadLine, ReadOptions, read_requests
from gecor_infer.files.request import STANDARD_INPUT
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.credits import Credit, credits_of
from keras_models.datasets import KNOWN_SETS, load_known
from keras_models.datasets.errors import DataError
from keras_models.datasets.files import FOLDERS

_log = logging.getLogger(__name__)


def is_known_set(data: str) -> bool:
    """A known name always means the set; "./camrest" means a file."""
    return data in KNOWN_SETS


def credits_for(data: str) -> tuple[Credit, ...]:
    """Those of a known set. A user's own file has none."""
    return credits_of(FOLDERS[data]) if is_known_set(data) else ()


def load_examples(data: str, split: str, options: ReadOptions | None = None) -> list[Example]:
    """A known set's `split`, or every turn of a file that has a rewrite. Raises `DataError`.

    The list is never empty, and every example names its conversation.
    """
    if is_known_set(data):
        examples = load_known(data, split)
    elif data == STANDARD_INPUT or Path(data).exists():
        examples = list(_read_file(data, options))
    else:
        raise DataError(f"{data} is neither a file nor a known set ({', '.join(KNOWN_SETS)})")
    if not examples:
        raise DataError(f"{data} holds no turns of a user")
    return _with_conversations(examples)


def _read_file(path: str, options: ReadOptions | None) -> Iterator[Example]:
    total, unlabelled = 0, []
    try:
        for item in read_requests(path, options):
            if isinstance(item, BadLine):
                raise InputError(f"{path} line {item.line}: {item.message}")
            total += 1
            if item.rewrite:
                yield item
            else:
                unlabelled.append(item.line)
    except InputError as error:
        raise DataError(str(error)) from None
    if unlabelled and len(unlabelled) == total:
        raise DataError(
            f'{path} line {unlabelled[0]}: no "rewrite", here or on any other turn; add it, or '
            "name a table's column with --rewrite-column"
        )
    if unlabelled:
        _log.warning(
            "%s: left out %d of %d turns that have no rewrite (the first is on line %d). "
            "A complete turn's rewrite is the turn itself.",
            path,
            len(unlabelled),
            total,
            unlabelled[0],
        )


def _with_conversations(examples: list[Example]) -> list[Example]:
    """Turns without a conversation belong together if they share their opening.

    The opening runs to the second user turn, since many conversations start with "hello".
    """
    asked = {
        i: sum(turn.role == USER for turn in example.history)
        for i, example in enumerate(examples)
        if not example.conversation
    }
    names: dict[tuple[Message, ...], str] = {}
    named = list(examples)
    # Second turns go first, as only they know an opening both as typed and as rewritten. First
    # turns go last, to join a conversation that starts with them.
    for i in sorted(asked, key=lambda i: (asked[i] == 0, asked[i])):
        example = examples[i]
        dialogues = [
            (*example.history, Message(USER, text)) for text in (example.utterance, example.rewrite)
        ]
        openings = [_opening(dialogue, 2) for dialogue in dialogues]
        name = next((names[opening] for opening in openings if opening in names), f"opening/{i}")
        for opening in (*openings, _opening(dialogues[0], 1)):
            names.setdefault(opening, name)
        named[i] = replace(example, conversation=name)
    return named


def _opening(dialogue: Sequence[Message], user_turns: int) -> tuple[Message, ...]:
    opening = []
    for turn in dialogue:
        if user_turns and turn.role in (USER, ASSISTANT):
            opening.append(turn)
            user_turns -= turn.role == USER
    return tuple(opening)
