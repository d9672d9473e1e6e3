"""Readers for the sets that are already a list of turns and rewrites."""

import json

from keras_models.datasets.example import ASSISTANT, USER, Example, Turn, alternating
from keras_models.datasets.files import read_json, read_lines


def disfl_qa(split: str) -> list[Example]:
    rows = read_json(f"disfl_qa/{'dev' if split == 'validation' else split}.json")
    return [
        Example((), row["disfluent"], row["original"], f"disfl-qa/{key}")
        for key, row in rows.items()
    ]


def mudoco(split: str) -> list[Example]:
    roles = {"<USR> ": USER, "<SYS> ": ASSISTANT}
    return [
        Example(
            tuple(Turn(roles[turn[:6]], turn[6:]) for turn in row["context"]),
            row["utterance"],
            row["rewrite"],
            "mudoco/" + row["id"].rpartition("-")[0],
        )
        for row in map(json.loads, read_lines("mudoco_qr/dev.jsonl"))
    ]


def cast(split: str) -> list[Example]:
    lines = read_lines("cast/2019_evaluation_topics_annotated_resolved_v1.0.tsv")
    rewrites = dict(line.split("\t") for line in lines)
    examples = []
    for topic in read_json("cast/2019_evaluation_topics_v1.0.json"):
        history: tuple[Turn, ...] = ()
        for turn in topic["turn"]:
            said, meant = turn["raw_utterance"], rewrites[f"{topic['number']}_{turn['number']}"]
            examples.append(Example(history, said, meant, f"cast/{topic['number']}"))
            history += (Turn(USER, said),)
    return examples


def rewrite_zh(split: str) -> list[Example]:
    """The last 2,000 turns test, as in later papers; the 1,000 before them validate."""
    part = {"train": slice(17000), "validation": slice(17000, 18000), "test": slice(18000, None)}
    rows = list(enumerate(line.split("\t\t") for line in read_lines("rewrite_zh/corpus.txt")))
    return [
        Example(alternating(history), utterance, rewrite, f"rewrite-zh/{number}")
        for number, (*history, utterance, rewrite) in rows[part[split]]
    ]
