"""CamRest676 as the GECOR paper reads it: in lower-cased tokens, with placeholders."""

from typing import NamedTuple

from gecor_infer.agent.belief import Belief
from gecor_infer.agent.database import Database
from gecor_infer.agent.placeholders import FIELDS, SEARCHED_FIELDS, Lexicon, split_words
from gecor_infer.example import Example, alternating
from keras_models.datasets import camrest
from keras_models.datasets.errors import DataError
from keras_models.datasets.files import read_json

VERSIONS = {
    "camrest": "mixed",
    "camrest-ellipsis": "ellipsis",
    "camrest-coreference": "coreference",
}
"""The known sets that have belief spans and replies."""

_NO_CONSTRAINT = ("dontcare", "none")


class LabelledTurn(NamedTuple):
    utterance: list[str]
    belief: Belief
    rewrite: list[str]
    reply: list[str]


Dialogues = dict[str, list[LabelledTurn]]


class Domain(NamedTuple):
    database: Database
    ontology: dict[str, str]
    """The field of each value that a user may ask for, whether or not a record has it."""


def version_of(data: str) -> str:
    if data not in VERSIONS:
        raise DataError(
            f"a dialogue model needs belief spans and replies, which {data} lacks; "
            f"choose from: {', '.join(VERSIONS)}"
        )
    return VERSIONS[data]


def read_domain() -> Domain:
    informable = read_json("camrest/CamRestOTGY.json")["informable"]
    return Domain(
        Database(read_json("camrest/CamRestDB.json")),
        {value: field for field, values in informable.items() for value in values},
    )


def read_dialogues(version: str, split: str) -> Dialogues:
    database, ontology = read_domain()
    names, values = database.names, Lexicon((field, value) for value, field in ontology.items())

    def label(exchange: camrest.Exchange) -> LabelledTurn:
        belief = _belief(exchange)
        return LabelledTurn(
            split_words(names.hide(exchange.said(version))),
            belief,
            split_words(names.hide(exchange.complete)),
            split_words(values.hide(names.hide(exchange.reply), but=belief.constraints)),
        )

    return {name: list(map(label, turns)) for name, turns in camrest.dialogues(split).items()}


def as_examples(dialogues: Dialogues) -> list[Example]:
    """For a model that only rewrites."""
    examples = []
    for name, turns in dialogues.items():
        history: list[str] = []
        for turn in turns:
            utterance = " ".join(turn.utterance)
            examples.append(Example(alternating(history), utterance, " ".join(turn.rewrite), name))
            history += [utterance, " ".join(turn.reply)]
    return examples


def _belief(exchange: camrest.Exchange) -> Belief:
    informed = [
        value
        for searched in SEARCHED_FIELDS
        for field, value in exchange.labels
        if field == searched and value not in _NO_CONSTRAINT
    ]
    requested = {value for field, value in exchange.labels if field == "slot" and value in FIELDS}
    return Belief(tuple(dict.fromkeys(informed)), tuple(sorted(requested)))
