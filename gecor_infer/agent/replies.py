"""From a model's words to text that is true of the database, and holds no placeholder."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from .belief import MARKERS, Belief
from .placeholders import SEARCHED_FIELDS, Lexicon, Mention, field_of, key

Values = Mapping[str, str]
Sentence = list[str]

_LABELS = {"phone": "phone number", "pricerange": "price range"}
_STOPS = frozenset(".?!")
_DENIAL = re.compile(r"\b(no|not|none|sorry|unfortunately|unable|\w+n't)\b")
_REPEATED = re.compile(r"\b((?:\S+ ){3,8})and \1")
_TAKES_AN = re.compile(r"(?!eu|uk|uni|one)[aeiou]|hour", re.IGNORECASE)
_ATTACHED = re.compile(r"[.,?!;:)]+|'(s|re|ll|ve|d|m)")


class Facts(NamedTuple):
    """What a reply must fit."""

    belief: Belief
    record: Values | None
    """The one to speak of."""
    matches: int
    is_new: bool = False
    """The user has yet to hear of this record, or that there is none."""
    wants_another: bool = False
    is_named: bool = False
    """The user has just named this record."""


def mend(words: Sequence[str], facts: Facts, searched: Lexicon) -> list[Sentence]:
    """The reply, less what is untrue, plus what the user asked for and did not get."""
    written = list(_sentences(_REPEATED.sub(r"\1", " ".join(words)).split(), str(facts.matches)))
    if facts.record is None:
        kept = _deny(written, facts, searched)
    else:
        kept = _describe(written, facts, facts.record, searched)
    return kept or ["sorry , could you put that another way ?".split()]


def confirm(checks: Iterable[Mention], record: Values) -> list[Sentence]:
    """Answers a question such as "is it cheap?", which models answer yes whatever the record."""
    asked = defaultdict[str, set[str]](set)
    for check in checks:
        asked[check.field].add(key(check.value))
    sentences = []
    for field, values in asked.items():
        verdict = ["yes" if key(record[field]) in values else "no", ","] if field in record else []
        sentences.append([*verdict, *_answer(field, record)])
    return sentences


def _deny(written: list[Sentence], facts: Facts, searched: Lexicon) -> list[Sentence]:
    """The model's denial stands if it gives each constraint once, and no other value."""
    constraints = facts.belief.constraints
    kept = [sentence for sentence in written if not _fields([sentence])]
    denial = " ".join(" ".join(sentence) for sentence in kept if _denies(sentence))
    if not (denial or facts.is_new or facts.belief.requests or kept != written):
        return kept
    wanted = list(map(key, constraints))
    is_exact = all(key(denial).count(value) == 1 for value in wanted) and all(
        any(key(mention.value) in value for value in wanted) for mention in searched.find(denial)
    )
    if denial and is_exact:
        return kept
    return [f"sorry , nothing matches {' and '.join(constraints) or 'that'} .".split()]


def _describe(
    written: list[Sentence], facts: Facts, record: Values, searched: Lexicon
) -> list[Sentence]:
    if facts.wants_another and facts.matches == 1 and not facts.belief.requests:
        return ["sorry , name_slot is the only match .".split()]
    own = [
        mention.value
        for field in SEARCHED_FIELDS
        for mention in searched.find(record.get(field, ""))
    ]
    kept = []
    for sentence in written:
        if sentence[-1] != "?":
            if _denies(sentence):
                continue
            sentence = searched.hide(" ".join(sentence), but=own).split()
        if _fields([sentence]) <= record.keys():
            kept.append(sentence)
    given = _fields(kept)
    answers = [_answer(field, record) for field in facts.belief.requests if field not in given]
    if facts.is_named and not given and not answers:
        answers = [_answer(field, record) for field in SEARCHED_FIELDS if field in record]
        kept = [sentence for sentence in kept if sentence[-1] != "?"]
    must_name = given or answers or facts.wants_another or len(kept) < len(written)
    if facts.is_new and must_name and "name" not in given:
        answers.insert(0, ["i", "suggest", "name_slot", "."])
    return answers + kept


def fill(sentence: Sentence, records: Sequence[Values], spellings: Values) -> str:
    """Each further name in the sentence is the next record's, if that has the fields needed."""
    needed = _fields([sentence])
    others = (record for record in records[1:] if needed <= record.keys())
    record, names, text = records[0] if records else {}, 0, ""
    for before, word in pairwise(["", *sentence]):
        if field := field_of(word):
            names += field == "name"
            if field == "name" and names > 1:
                record = next(others, record)
            shown = record[field]
            if before == "the" and shown.casefold().startswith("the "):
                shown = shown[len("the ") :]
        else:
            shown = spellings.get(word, word)
            if not text or word == "i":
                shown = shown[:1].upper() + shown[1:]
        if before in ("a", "an") and shown[:1].isalpha():
            text = text[: len(text) - len(before) + 1] + "n" * bool(_TAKES_AN.match(shown))
        text += shown if not text or _ATTACHED.fullmatch(word) else f" {shown}"
    return text


def restore(words: Sequence[str], record: Values, spellings: Values) -> str | None:
    """A rewrite as text, or None if the record cannot fill it in."""
    sentences = list(_sentences(words))
    if not sentences or not _fields(sentences) <= record.keys():
        return None
    return " ".join(fill(sentence, [record], spellings) for sentence in sentences)


def _sentences(words: Iterable[str], count: str | None = None) -> Iterator[Sentence]:
    """A model knows no count past 4, so any number that it writes is replaced by `count`."""
    sentence: Sentence = []
    for word in words:
        if word not in MARKERS:
            sentence.append(count if count and word.isdigit() else word)
        if word in _STOPS:
            yield sentence
            sentence = []
    if sentence:
        yield sentence


def _denies(sentence: Sentence) -> bool:
    return bool(_DENIAL.search(" ".join(sentence)))


def _fields(sentences: Iterable[Sentence]) -> set[str]:
    return {field for sentence in sentences for word in sentence if (field := field_of(word))}


def _answer(field: str, record: Values) -> Sentence:
    label = _LABELS.get(field, field)
    if field not in record:
        return f"sorry , i have no {label} for name_slot .".split()
    return f"the {label} is {field}_slot .".split()
