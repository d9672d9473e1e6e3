"""Real conversations that come without rewrites."""

import json
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from xml.etree import ElementTree

from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.datasets.files import files_in, open_bytes, read_json, read_lines, read_text

Conversation = tuple[str, tuple[Message, ...]]
"""A name and its turns. The branches of one tree share a name."""

_WORD_XML = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"


def _turns(said: Iterable[tuple[bool, str]]) -> tuple[Message, ...]:
    """From pairs of whether the user spoke and the text. Empty turns are left out."""
    return tuple(Message(USER if user else ASSISTANT, t.strip()) for user, t in said if t.strip())


def _exchanges(pairs: Iterable[tuple[str, str]]) -> tuple[Message, ...]:
    return _turns(turn for asked, reply in pairs for turn in ((True, asked), (False, reply)))


def pragmaticqa() -> Iterator[Conversation]:
    for split in ("train", "val", "test"):
        for number, row in enumerate(map(json.loads, read_lines(f"pragmaticqa/{split}.jsonl"))):
            yield f"{split}_{number}", _exchanges((qa["q"], qa["a"]) for qa in row["qas"])


def doqa() -> Iterator[Conversation]:
    def reply(qa: dict) -> str:
        answer = qa["answers"][0]
        return answer.get("input_text", answer["text"]).replace("CANNOTANSWER", "I don't know.")

    for file in files_in("doqa"):
        for thread in (p for article in read_json(file)["data"] for p in article["paragraphs"]):
            yield thread["id"], _exchanges((qa["question"], reply(qa)) for qa in thread["qas"])


def oasst() -> Iterator[Conversation]:
    """The path to each message."""
    paths: dict[str | None, tuple[Message, ...]] = {None: ()}
    for row in map(json.loads, read_lines("oasst/en-validation.jsonl")):
        if row["parent_id"] in paths:
            own = _turns([(row["role"] == "prompter", row["text"])])
            paths[row["message_id"]] = paths[row["parent_id"]] + own
            yield row["message_tree_id"], paths[row["message_id"]]


@cache
def oasst_messages() -> list[str]:
    """OpenAssistant's training messages. They have no roles, but a reply follows its question."""
    marks = {f"{_WORD_XML}br": "\n", f"{_WORD_XML}tab": "\t"}
    messages = []
    for file in files_in("oasst", ".docx"):
        with zipfile.ZipFile(open_bytes(file)) as archive:
            document = ElementTree.fromstring(archive.read("word/document.xml"))
        messages += [
            "".join(marks.get(part.tag, part.text or "") for part in paragraph.iter()).strip()
            for paragraph in document.iter(f"{_WORD_XML}p")
            if paragraph.find(f".//{_WORD_XML}b") is None
        ]
    return messages


def oasst_exchanges() -> Iterator[Conversation]:
    """Each message as if it were a question, with the next as its reply."""
    messages = oasst_messages()
    for position in range(len(messages) - 1):
        yield f"train_{position}", _exchanges([(messages[position], messages[position + 1])])


def convquestions() -> Iterator[Conversation]:
    brackets = str.maketrans("", "", "[]")
    for row in (row for file in files_in("convquestions", ".json") for row in read_json(file)):
        yield (
            str(row["conv_id"]),
            _exchanges(
                (q["question"], q["verbalized_answer"].translate(brackets))
                for q in row["questions"]
            ),
        )


def ccpe() -> Iterator[Conversation]:
    for number, block in enumerate(read_text("ccpe/CCPE.txt").strip().split("\n\n")):
        rows = (line.split("\t") for line in block.split("\n"))
        yield f"ccpe_{number}", _turns((r[0] == "USER", r[1]) for r in rows if r[1] != "OVERALL")


def dstc10() -> Iterator[Conversation]:
    """The file repeats each conversation at every length."""
    longest: dict[str, list[dict]] = {}
    for log in read_json("dstc10_spoken/logs.json"):
        longest[log[0]["text"]] = max(longest.get(log[0]["text"], []), log, key=len)
    for number, log in enumerate(longest.values()):
        yield str(number), _turns((turn["speaker"] == "U", turn["text"]) for turn in log)


def taskmaster() -> Iterator[Conversation]:
    for row in (row for file in files_in("taskmaster", ".json") for row in read_json(file)):
        turns = row.get("utterances") or json.loads(row["context"])
        yield (
            row["conversation_id"],
            _turns((t.get("speaker", t.get("role")) == "user", t.get("text", "")) for t in turns),
        )


def star() -> Iterator[Conversation]:
    for row in map(read_json, files_in("star", ".json")):
        spoken = (e for e in row["Events"] if e["Action"] in ("utter", "pick_suggestion"))
        yield str(row["DialogueID"]), _turns((e["Agent"] == "User", e["Text"]) for e in spoken)


def topical_chat() -> Iterator[Conversation]:
    for file in files_in("topical_chat", ".json"):
        for name, row in read_json(file).items():
            yield name, _turns((t["agent"] == "agent_1", t["message"]) for t in row["content"])


READERS: dict[str, Callable[[], Iterator[Conversation]]] = {
    read.__name__: read
    for read in (
        *(pragmaticqa, doqa, oasst, convquestions, ccpe, dstc10, taskmaster, star),
        oasst_exchanges,
    )
}
"""The sets that have labels in this project."""
