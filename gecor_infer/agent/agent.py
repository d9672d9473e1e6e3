"""A task-oriented dialogue agent: a dialogue model, a database, and one conversation's state."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from .. import _engine
from ..errors import InputError
from .belief import Belief
from .database import Database, Record
from .model import Decoded, DialogueModel, State
from .placeholders import Mention, split_words
from .replies import Facts, confirm, fill, mend, restore
from .tracking import Reading

_MAX_CHARACTERS = 10_000
_OPENING_QUESTION = "what kind of food are you looking for ?".split()


@dataclass(frozen=True, slots=True)
class AgentTurn:
    """What the agent made of a turn, and its answer."""

    resolved: str
    """The turn, rewritten to stand on its own. A TSCP model leaves it as it was."""
    constraints: tuple[str, ...]
    """The values asked for so far, such as "italian" and "cheap"."""
    requests: tuple[str, ...]
    """The fields asked about in this turn, such as "phone"."""
    matches: list[Record]
    """The records that meet the constraints, in the database's order."""
    offered: Record | None
    """The record that the conversation is about, once it has been named."""
    reply: str


class Agent:
    """One conversation, from `load_agent`."""

    def __init__(self, model: DialogueModel, database: Database) -> None:
        self._model = model
        self._database = database
        self._state = State()
        self._offered: int | None = None

    def new_conversation(self) -> "Agent":
        """Another agent that shares this one's model and database, and may run on any thread."""
        return Agent(self._model, self._database)

    def say(self, utterance: str) -> AgentTurn:
        """Take the user's next turn. Raises `InputError`, and then the state is as it was."""
        _check(utterance)
        database = self._database
        words = split_words(database.names.hide(utterance))
        mentions = list(database.names.find(utterance))
        named = database.named(mentions)
        reading, belief, decoded = self._understand(words, (named, self._offered) != (None, None))
        matches = database.search(belief.constraints)
        changed = set(belief.constraints) != set(self._state.belief.constraints)
        moves_on = (
            reading.wants_another and named is None and not changed and self._offered in matches
        )
        chosen = self._choose(matches, changed, moves_on) if named is None else named

        record = None if chosen is None else database.values[chosen]
        is_new = changed if chosen is None else chosen not in (self._offered, named)
        if record and reading.checks:
            sentences = confirm(reading.checks, record)
        elif record and is_new and belief == Belief() and self._state == State():
            sentences = [_OPENING_QUESTION]
        else:
            facts = Facts(belief, record, len(matches), is_new, moves_on, named is not None)
            sentences = mend(decoded.reply.words, facts, database.searched)
        others = (database.values[index] for index in matches if index != chosen)
        values, spellings = [record, *others] if record else [], _spellings(utterance)
        reply = " ".join(fill(sentence, values, spellings) for sentence in sentences)
        resolved = None
        if (rewrite := decoded.rewrite) and reading.accepts(rewrite, belief):
            resolved = restore(rewrite.words, self._referent(mentions), spellings)

        said = [word for sentence in sentences for word in sentence]
        self._state = self._state.after(words, belief, said, self._model.history_limit)
        self._offered = chosen if not is_new or "name_slot" in said else None
        return AgentTurn(
            resolved or utterance,
            *belief,
            [database.records[index] for index in matches],
            None if self._offered is None else database.records[self._offered],
            reply,
        )

    def _understand(self, words: list[str], has_topic: bool) -> tuple[Reading, Belief, Decoded]:
        """If the belief needs correcting, the model writes again, told of the right constraints."""
        decoded = self._model.decode(self._state, words, self._database)
        reading = Reading(words, self._database, has_topic)
        written = Belief.read(decoded.belief.words)
        belief = reading.correct(written, self._state.belief)
        if belief.constraints != written.constraints:
            state = self._state._replace(belief=Belief(belief.constraints))
            decoded = self._model.decode(state, words, self._database)
        return reading, belief, decoded

    def _choose(self, matches: list[int], changed: bool, moves_on: bool) -> int | None:
        """The record to speak of: the last one, for as long as the user is content with it."""
        offered = self._offered
        if offered is None or (changed and offered not in matches):
            return next(iter(matches), None)
        return matches[(matches.index(offered) + 1) % len(matches)] if moves_on else offered

    def _referent(self, mentions: Sequence[Mention]) -> dict[str, str]:
        """What the placeholders in the user's own turn stand for."""
        known = {} if self._offered is None else self._database.values[self._offered]
        return known | {mention.field: mention.value for mention in reversed(mentions)}


def load_agent(
    model: str | os.PathLike[str] | bytes, database: str | os.PathLike[str] | Sequence[Record]
) -> Agent:
    """Start a conversation. Raises `ModelError`, or `InputError` for the database.

    Args:
        model: A `multitask` or `tscp` model's file, or its bytes.
        database: A list of records, or a JSON file of one. A record has a `name`, and any of
            `food`, `pricerange`, `area`, `address`, `phone` and `postcode`.
    """
    if isinstance(database, str | os.PathLike):
        return Agent(DialogueModel(model), Database.read(database))
    return Agent(DialogueModel(model), Database(database))


def _check(utterance: object) -> None:
    if not isinstance(utterance, str):
        raise InputError(f"a turn must be a string, not {type(utterance).__name__}")
    if len(utterance) > _MAX_CHARACTERS:
        raise InputError(f"the turn is over the limit of {_MAX_CHARACTERS:,} characters")
    if not utterance.strip():
        raise InputError("the turn is empty")


def _spellings(utterance: str) -> dict[str, str]:
    """How the user wrote each word, but for capitals that open a sentence or shout."""
    pairs = pairwise([] if utterance.isupper() else _engine.tokenize(utterance))
    return {_engine.fold(token): token for before, token in pairs if before not in ".?!"}
