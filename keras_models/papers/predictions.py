"""A model's outputs beside their references, as the studies save them, and their scores."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from gecor_infer.agent.belief import Belief
from gecor_infer.agent.database import Database
from gecor_infer.agent.model import Decoded, DialogueModel, State
from keras_models.metrics.resolution import ScoredTurn, score_tokens
from keras_models.papers.dialogue.scores import Response, ScoredReply, score_replies
from keras_models.papers.restaurants import Dialogues, LabelledTurn

Prediction = Mapping[str, Any]
"""Its texts are lower-cased tokens, with spaces between them."""
Scores = dict[str, float | None]


def converse(
    model: DialogueModel, dialogues: Dialogues, database: Database, beam: int | None = None
) -> Iterator[tuple[str, State, LabelledTurn, Decoded]]:
    """The model sees its own earlier belief spans, and the replies that the user really heard."""
    for name, turns in dialogues.items():
        state = State()
        for turn in turns:
            decoded = model.decode(state, turn.utterance, database, beam)
            yield name, state, turn, decoded
            belief = Belief.read(decoded.belief.words)
            state = state.after(turn.utterance, belief, turn.reply, model.history_limit)


def predict(
    model: DialogueModel, dialogues: Dialogues, database: Database, beam: int | None = None
) -> Iterator[Prediction]:
    for name, _, turn, (belief, rewrite, reply) in converse(model, dialogues, database, beam):
        rewrites = rewrite and {
            "rewrite": " ".join(rewrite.words),
            "reference_rewrite": " ".join(turn.rewrite),
        }
        yield {
            "dialogue": name,
            "utterance": " ".join(turn.utterance),
            **(rewrites or {}),
            "belief": Belief.read(belief.words)._asdict(),
            "reference_belief": turn.belief._asdict(),
            "reply": " ".join(reply.words),
            "reference_reply": " ".join(turn.reply),
        }


def score_rewrites(predictions: Sequence[Prediction]) -> Scores:
    turns = [
        ScoredTurn(
            p["dialogue"],
            p["utterance"].split(),
            [p["reference_rewrite"].split()],
            p["rewrite"].split(),
        )
        for p in predictions
    ]
    return asdict(score_tokens(turns))


def score_dialogues(predictions: Sequence[Prediction], ontology: Mapping[str, str]) -> Scores:
    """With the scores of the rewrites, if there are any."""
    turns = [
        ScoredReply(
            p["dialogue"],
            Response(p["reference_belief"]["constraints"], p["reference_reply"]),
            Response(p["belief"]["constraints"], p["reply"]),
        )
        for p in predictions
    ]
    scores = asdict(score_replies(turns, ontology))
    return scores | score_rewrites(predictions) if "rewrite" in predictions[0] else scores
