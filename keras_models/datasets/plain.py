"""Readers for the sets that are already a list of turns and rewrites."""

import json
import re

from gecor_infer.example import Example, alternating
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.datasets.files import read_json, read_lines
from keras_models.datasets.labelled import FOLDER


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
            tuple(Message(roles[turn[:6]], turn[6:]) for turn in row["context"]),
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
        history: tuple[Message, ...] = ()
        for turn in topic["turn"]:
            said, meant = turn["raw_utterance"], rewrites[f"{topic['number']}_{turn['number']}"]
            examples.append(Example(history, said, meant, f"cast/{topic['number']}"))
            history += (Message(USER, said),)
    return examples


def rewrite_zh(split: str) -> list[Example]:
    """The last 2,000 turns test, as in later papers; the 1,000 before them validate."""
    part = {"train": slice(17000), "validation": slice(17000, 18000), "test": slice(18000, None)}
    rows = list(enumerate(line.split("\t\t") for line in read_lines("rewrite_zh/corpus.txt")))
    return [
        Example(alternating(history), utterance, rewrite, f"rewrite-zh/{number}")
        for number, (*history, utterance, rewrite) in rows[part[split]]
    ]


def qrecc() -> list[Example]:
    """The rows of two samples of QReCC's training file that share no dialogue with CANARD or CAsT.

    labels/qrecc_rows.txt lists them, on a line for each sample.
    """
    first, second = (
        [int(row) for row in line.split()]
        for line in (FOLDER / "qrecc_rows.txt").read_text(encoding="ascii").splitlines()
    )
    rows = read_json("qrecc/dev-sampled2k-modified.json")
    turns = [(r["NewContext"], r["Question"], r["Truth_rewrite"]) for r in (rows[i] for i in first)]
    lines = read_lines("qrecc/4k_sft_data_with_human_rewrite.json")
    for row in (json.loads(lines[i]) for i in second):
        history = re.split(r"(?:^|\n)Q: | A: ", row["conversation"])[1:]
        turns.append((history, row["question"], row["label"]))
    return [
        Example(alternating(history), said, meant, f"qrecc/{[*history, said][0]}")
        for history, said, meant in turns
    ]


def followup() -> list[Example]:
    rows = (line.split("\t") for line in read_lines("followup/train.tsv"))
    return [
        Example((Message(USER, r[0]),), r[1], r[2], f"followup/{i}") for i, r in enumerate(rows)
    ]


def ikat(split: str) -> list[Example]:
    """Without the turns whose rewrite draws on the user's profile, which no history shows."""
    result = []
    for part in ("train", "test"):
        for topic in read_json(f"ikat/2023_{part}_topics.json"):
            history: tuple[Message, ...] = ()
            for turn in topic["turns"]:
                said, meant, reply = (
                    (turn.get(key) or "").strip()
                    for key in ("utterance", "resolved_utterance", "response")
                )
                if said and meant and not turn.get("ptkb_provenance"):
                    result.append(Example(history, said, meant, f"ikat/{topic['number']}"))
                history += (Message(USER, said), Message(ASSISTANT, reply))
    return result
