"""The scores of a task-oriented dialogue (Lei et al. 2018), on replies with placeholders."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from gecor_infer.agent.placeholders import key
from keras_models.metrics.resolution import corpus_bleu, overlap, percent


@dataclass(frozen=True)
class DialogueScores:
    """Percentages; None where there is nothing to count."""

    success_f1: float | None
    """Of the fields, other than the name, that each dialogue's replies give."""
    success_precision: float | None
    success_recall: float | None
    entity_match: float | None
    """Dialogues whose constraints are right at the last reply that gives a field."""
    response_bleu: float | None


class Response(NamedTuple):
    constraints: Sequence[str]
    reply: str
    """Tokens, with spaces between them."""


class ScoredReply(NamedTuple):
    conversation: Hashable
    reference: Response
    output: Response


def score_replies(turns: Sequence[ScoredReply], ontology: Mapping[str, str]) -> DialogueScores:
    """`ontology` gives the field of each value that a user may ask for."""
    dialogues = defaultdict[Hashable, list[tuple[Response, Response]]](list)
    for turn in turns:
        dialogues[turn.conversation].append((turn.output, turn.reference))
    sides = [tuple(zip(*pairs, strict=True)) for pairs in dialogues.values()]

    known = set(map(key, ontology))

    def fields(responses: Iterable[Response]) -> set[str]:
        text = f" {' | '.join(response.reply for response in responses)} "
        # In the ontology's order, as the published scores have it: "north american" gives an area.
        for value, field in ontology.items():
            text = text.replace(f" {value} ", f" {field}_slot ")
        return {word for word in text.split() if word.endswith("_slot")} - {"name_slot"}

    def constraints(responses: Sequence[Response]) -> set[str]:
        offers = [response for response in responses if "_slot" in response.reply]
        return known.intersection(map(key, (offers or responses)[-1].constraints))

    return DialogueScores(
        *overlap((fields(got), fields(wanted)) for got, wanted in sides),
        percent(sum(constraints(got) == constraints(wanted) for got, wanted in sides), len(sides)),
        corpus_bleu([t.output.reply for t in turns], [[t.reference.reply] for t in turns]),
    )
