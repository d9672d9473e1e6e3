"""Reducing large published files to the JSON Lines that the readers use."""

import re
from collections.abc import Callable, Iterator
from typing import Any

Row = dict[str, Any]


def sgd(dialogues: list[Row]) -> Iterator[Row]:
    """One row a dialogue, in which a turn is [speaker, text, [[slot, start, end], ...]]."""
    for dialogue in dialogues:
        turns = [
            [
                turn["speaker"][0],
                turn["utterance"],
                [
                    [span["slot"], span["start"], span["exclusive_end"]]
                    for frame in turn["frames"]
                    for span in frame["slots"]
                ],
            ]
            for turn in dialogue["turns"]
        ]
        yield {"id": dialogue["dialogue_id"], "services": dialogue["services"], "turns": turns}


def mudoco(corpus: Row) -> Iterator[Row]:
    """One row for each user's turn in the development split, as Tseng et al. 2021 select them."""
    for index, dialogue in enumerate(corpus["dialogs"].values()):
        if dialogue["split"] != "eval":
            continue
        context: list[str] = []
        for position, turn in enumerate(dialogue["turns"]):
            if turn["number"] != position + 1 or not turn["utterance"]:
                break  # What follows a missing turn has an incomplete history.
            said = _spaced(turn["utterance"])
            if position % 2 == 0:
                meant = _spaced(turn["rewritten_utterance"]) if turn["graded"] else said
                yield {
                    "id": f"{corpus['domain']}-dial{index}-turn{position}",
                    "context": list(context),
                    "utterance": said,
                    "rewrite": meant,
                    "rewrite_required": meant != said,
                }
            context.append(f"{'<SYS>' if position % 2 else '<USR>'} {said}")


def mtrag(conversations: list[Row]) -> Iterator[Row]:
    """One row for each follow-up that MTRAG's passages answer, as in its retrieval task."""
    for conversation in conversations:
        history: list[Row] = []
        for message in conversation["messages"]:
            role = "user" if message["speaker"] == "user" else "assistant"
            answerability = message.get("enrichments", {}).get("Answerability", [])
            if history and role == "user" and {"ANSWERABLE", "PARTIAL"} & set(answerability):
                yield {"history": list(history), "utterance": message["text"]}
            history.append({"role": role, "content": message["text"]})


def _spaced(text: str) -> str:
    """Set off punctuation and clitics, as MuDoCo's turns do and its rewrites may not."""
    marks = r"(?<=\w)(?:n't|'(?:s|m|d|ll|re|ve))\b|[?!;]|[,:](?!\d)|(?<!\.)\.$"
    text = " ".join(re.sub(marks, r" \g<0> ", text.strip()).split())
    return text if text.endswith((".", "!", "?")) else f"{text} ."


REDUCTIONS: dict[str, Callable[[Any], Iterator[Row]]] = {
    "sgd/train.slim.jsonl": sgd,
    "mudoco_qr/dev.jsonl": mudoco,
    "mtrag/turns.jsonl": mtrag,
}
"""Each derived file, and what turns one of its parsed sources into rows."""
