"""Holding a model's belief span and its rewrite to what the user said.

CamRest's users seldom change their minds or say just a word, so a model trained on it misses
changes and invents values. Where a turn is plain, its words decide; elsewhere the model does.
"""

import re
from collections import Counter
from collections.abc import Sequence
from math import exp

from .belief import Belief
from .database import Database
from .model import Written
from .placeholders import FIELDS, SEARCHED_FIELDS, Mention, key, split_words

_OTHER_NAMES = {
    "cheap": "inexpensive|affordable|budget|cheap(?:er|est|ly)",
    "moderate": "(?:reasonably|medium|mid)(?: ?- ?| )(?:priced?|range)",
    "expensive": "expensively|upscale|pricey|fancy",
    "centre": "downtown|central",
    **{area: f"{area}ern" for area in ("north", "south", "east", "west")},
}
_FIELD_NAMES = {"food": "food|cuisine", "pricerange": "price|cost", "area": "area|location|part of"}
_WAIVER = (
    r"\bany (\w+ of )?({0})\b"
    r"|(n't|not) (care|matter) (about|what|which) (\w+ ){{0,3}}({0})\b"
    r"|\b({0}) (\w+ )?does(n't| not) matter"
)
_HEDGE = r"\b(not|\w+n't|nothing|never|forget|but|except|than|instead of|if)\b"
_HEDGED = re.compile(rf"{_HEDGE}[^,.?!]*$|\bif [^.?!]*$|\bno $")
_YES_OR_NO = re.compile(r"(\w+ (, )?)?(is|are|does|do) (it|they|that|this|name_slot) (?!possible)")
_ANOTHER = re.compile(r"\b(another|others?|else|different|alternatives?|second|third)\b")
_REQUESTS = {
    "address": re.compile(r"\baddress\b|\bwhere (is|are) (it|they|that|name_slot)\b"),
    "phone": re.compile(r"\b(tele)?phone\b"),
    "postcode": re.compile(r"\b(post(al)?|zip) ?code\b"),
}
_CONSENT = re.compile(r"(yes|yeah|yep|sure|please)( (please|do|[,.!]))*")
# The least probability of a rewrite. The first gives the best exact match on CamRest's held-out
# dialogues; the second is for one that brings in a constraint, which the belief span bears out.
_LIKELY, _LIKELY_IF_BORNE_OUT = 0.3, 0.1


class Reading:
    """What a turn plainly says."""

    def __init__(self, words: Sequence[str], database: Database, has_topic: bool) -> None:
        """`has_topic` says that there is a record which the turn could be asking about."""
        self._values = database.searched
        self._text = text = self._usual_text(words)
        mentions = list(self._values.find(text))
        self._said = {key(mention.value) for mention in mentions}
        plain = {m.value: m for m in mentions if self._is_plain(m.start)}.values()
        counts = Counter(mention.field for mention in plain)
        self._wanted = [mention for mention in plain if counts[mention.field] == 1]
        self._has_topic = has_topic
        self.checks: list[Mention] = mentions if has_topic and _YES_OR_NO.match(text) else []
        """The values in a question such as "is it cheap?"."""
        self.wants_another = self._plainly_says(_ANOTHER)

    def correct(self, written: Belief, before: Belief) -> Belief:
        """`written` is the model's belief after this turn, and `before` was the last turn's."""
        requests = {*written.requests, *(mention.field for mention in self.checks)}
        requests.update(field for field, asks in _REQUESTS.items() if self._plainly_says(asks))
        if self._has_topic and not before.requests and _CONSENT.fullmatch(self._text):
            requests.update(("phone",) if requests else ("address", "phone"))
        constraints = before.constraints if self.checks else self._constraints(written, before)
        return Belief(constraints, tuple(sorted(requests)))

    def accepts(self, rewrite: Written, belief: Belief) -> bool:
        """Whether it is a likely change that keeps to the turn, and adds only values asked for."""
        text = self._usual_text(rewrite.words)
        values = {key(mention.value) for mention in self._values.find(text)}
        least = _LIKELY if values == self._said else _LIKELY_IF_BORNE_OUT
        words = set(self._text.split())
        return (
            text != self._text
            and exp(rewrite.log_probability) >= least
            and self._said <= values <= self._said.union(map(key, belief.constraints))
            and 2 * len(words.intersection(text.split())) >= len(words)
            and not (self.wants_another and "name_slot" in text)
        )

    def _constraints(self, written: Belief, before: Belief) -> tuple[str, ...]:
        kept = [value for value in written.constraints if key(value) not in ("", *FIELDS)]
        if not re.search(_HEDGE, self._text):
            kept = [v for v in kept if v in before.constraints or self._says(v)]
            fields = {None, *map(self._field, kept)}
            kept += [v for v in before.constraints if self._values.field(v) not in fields]
        for field, names in _FIELD_NAMES.items():
            if re.search(_WAIVER.format(names), self._text):
                kept = [v for v in kept if self._field(v) != field or self._says(v)]
        for mention in self._wanted:
            spellings = (*kept, " ".join(split_words(mention.value)).strip(" ."))
            wanted = next((v for v in spellings if key(v) == key(mention.value)), mention.value)
            # "north" is no area in "north african".
            if not any(v != wanted and f" {wanted} " in f" {v} " and self._says(v) for v in kept):
                kept = [*(v for v in kept if not self._gives_way(v, mention)), wanted]
        if set(kept) == set(written.constraints):
            return written.constraints
        return tuple(sorted(kept, key=lambda value: SEARCHED_FIELDS.index(self._field(value))))

    def _gives_way(self, value: str, wanted: Mention) -> bool:
        """An unknown word beside the wanted value may be another wish, as in "thai in Soho"."""
        if field := self._values.field(value):
            return field == wanted.field
        return key(value) in key(wanted.value) or (wanted.field == "food" and not self._says(value))

    def _field(self, value: str) -> str:
        """A value that no record has is most often a food."""
        return self._values.field(value) or "food"

    def _says(self, value: str) -> bool:
        if self._values.field(value):
            return key(value) in self._said
        return f" {value} " in f" {self._text} " and not _ANOTHER.fullmatch(value)

    def _plainly_says(self, pattern: re.Pattern[str]) -> bool:
        return any(self._is_plain(match.start()) for match in pattern.finditer(self._text))

    def _is_plain(self, start: int) -> bool:
        return not _HEDGED.search(self._text, endpos=start)

    def _usual_text(self, words: Sequence[str]) -> str:
        """A database's own "Downtown" or "Southern Italian" stays as it is."""
        text = " ".join(words)
        for value, names in _OTHER_NAMES.items():
            for name in reversed(list(re.finditer(rf"(?<!middle )\b(?:{names})\b", text))):
                if not any(m.start <= name.start() < m.end for m in self._values.find(text)):
                    text = f"{text[: name.start()]}{value}{text[name.end() :]}"
        return text
