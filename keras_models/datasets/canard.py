"""CANARD (Elgohary et al. 2019): questions about sections of Wikipedia articles."""

from collections import defaultdict
from typing import NamedTuple

from gecor_infer.example import Example, alternating
from gecor_infer.messages import USER, Message
from keras_models.datasets.files import read_json, read_lines
from keras_models.datasets.words import is_reachable


class Question(NamedTuple):
    asked: str
    rewrite: str
    keywords: list[str]
    """The lower-cased nouns of the rewrite, then those of the answer."""


def training_dialogues() -> dict[str, list[Question]]:
    """The training questions by conversation name. Their source has no titles or answers."""
    asked, rewrites, keywords = (
        dict(line.split("\t", 1) for line in read_lines(f"canard/train.{part}.tsv"))
        for part in ("question", "rewrite", "answer.tokens")
    )
    dialogues = defaultdict(list)
    for key, question in asked.items():
        nouns = [word for word in keywords.get(key, "").split(" | ") if word]
        name = "canard/" + key.partition("_q#")[0]
        dialogues[name].append(Question(question.strip(), rewrites[key].strip(), nouns))
    return dict(dialogues)


def read(split: str) -> list[Example]:
    return {"train": _train, "validation": _validation, "test": _test}[split]()


def _train() -> list[Example]:
    examples = []
    for name, questions in training_dialogues().items():
        history: tuple[Message, ...] = ()
        for question in questions:
            examples.append(Example(history, question.asked, question.rewrite, name))
            # With no titles, only the first rewrite can introduce the subject.
            history += (Message(USER, question.asked if history else question.rewrite),)
    return [example for example in examples if is_reachable(example)]


def _validation() -> list[Example]:
    return [
        Example(
            alternating(row["History"]),
            row["Question"],
            row["Rewrite"],
            f"canard/{row['QuAC_dialog_id']}",
        )
        for row in read_json("canard/dev.json")
    ]


def _test() -> list[Example]:
    rows = (line.split("\t") for line in read_lines("canard/test.txt"))
    return [
        Example(alternating(history), utterance, rewrite, "/".join(["canard", *history[:2]]))
        for *history, utterance, rewrite in rows
    ]
