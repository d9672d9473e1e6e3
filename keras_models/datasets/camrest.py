"""CamRest676 (Wen et al. 2016) with the rewrites of Quan et al. 2019."""

from dataclasses import dataclass
from itertools import count

from gecor_infer.example import Example, alternating
from keras_models.datasets.files import read_json

SPLITS = {"train": slice(486), "validation": slice(486, 540), "test": slice(540, None)}


@dataclass(frozen=True, slots=True)
class Exchange:
    """A user's turn in each of its versions (empty where there is none), and the reply."""

    number: int
    """Counts from 0 over the whole corpus."""
    complete: str
    ellipsis: str
    coreference: str
    reply: str
    labels: tuple[tuple[str, str], ...] = ()
    """Each constraint so far as (field, value), and each request as ("slot", field)."""

    def said(self, version: str) -> str:
        """The turn in the paper's "complete", "ellipsis", "coreference" or "mixed" data."""
        preferred = {
            "complete": self.complete,
            "ellipsis": self.ellipsis,
            "coreference": self.coreference,
            "mixed": (
                self.ellipsis or self.coreference
                if self.number % 2
                else self.coreference or self.ellipsis
            ),
        }
        return preferred[version] or self.complete


def dialogues(split: str) -> dict[str, list[Exchange]]:
    """The split's dialogues, by conversation name."""
    numbers = count()
    corpus = [
        [
            Exchange(
                next(numbers),
                turn["usr"]["transcript_complete"],
                turn["usr"]["transcript_with_ellipsis"],
                turn["usr"]["transcript_with_coreference"],
                turn["sys"]["sent"],
                tuple(tuple(slot) for act in turn["usr"]["slu"] for slot in act["slots"]),
            )
            for turn in dialogue["dial"]
        ]
        for dialogue in read_json("camrest/CamRest676_annotated.json")
    ]
    return {f"camrest/{i}": dialogue for i, dialogue in list(enumerate(corpus))[SPLITS[split]]}


def read(version: str, split: str) -> list[Example]:
    examples = []
    for name, dialogue in dialogues(split).items():
        history: list[str] = []
        for exchange in dialogue:
            said = exchange.said(version)
            examples.append(Example(alternating(history), said, exchange.complete, name))
            history += [said, exchange.reply]
    return examples
