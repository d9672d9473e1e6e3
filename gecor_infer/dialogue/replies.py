"""From a model's words to text that is true of the database, and holds no placeholder."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from .belief import MARKERS, Belief
from .placeholders import field_of

Values = Mapping[str, str]
Sentence = list[str]

_LABELS = {"phone": "phone number", "pricerange": "price range"}
_STOPS = frozenset(".?!")
_DENIAL = re.compile(r"\b(no|not|none|sorry|unfortunately|unable|\w+n't)\b")
_ATTACHED = re.compile(r"[.,?!;:)]+|'(s|re|ll|ve|d|m)")


def mend(
    words: Sequence[str], belief: Belief, record: Values | None, *, is_new: bool, matches: int
) -> list[Sentence]:
    """The reply, less what the record cannot fill in, plus what the user asked for and did not get.

    `is_new` says that the user has yet to hear of this record, or that there is none.
    """
    written = list(_sentences(words, str(matches)))
    kept = [sentence for sentence in written if _fields([sentence]) <= set(record or ())]
    if record is None:
        must_say = is_new or belief.requests or kept != written
        if must_say and not any(_DENIAL.search(" ".join(sentence)) for sentence in kept):
            wanted = " and ".join(belief.constraints) or "that"
            kept = [f"sorry , nothing matches {wanted} .".split()]
    else:
        given = _fields(kept)
        answers = [_answer(field, record) for field in belief.requests if field not in given]
        if is_new and "name" not in given and (given or answers or kept != written):
            answers.insert(0, ["i", "suggest", "name_slot", "."])
        kept = answers + kept
    return kept or [["sorry", ",", "could", "you", "put", "that", "another", "way", "?"]]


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


def _fields(sentences: Iterable[Sentence]) -> set[str]:
    return {field for sentence in sentences for word in sentence if (field := field_of(word))}


def _answer(field: str, record: Values) -> Sentence:
    label = _LABELS.get(field, field)
    if field not in record:
        return f"sorry , i have no {label} for name_slot .".split()
    return f"the {label} is {field}_slot .".split()
