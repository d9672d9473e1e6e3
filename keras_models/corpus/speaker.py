"""The ways in which a speaker hesitates, restarts and self-corrects, with their parts labelled.

In "for six, I mean for eight", "for six" is the reparandum, "I mean" the editing term and
"for eight" the repair. A hesitation is an editing term that stands alone.
"""

import random
import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from gecor_infer.example import Slot
from keras_models.corpus.casing import lower_opening, upper_opening
from keras_models.corpus.slips import (
    DETERMINERS,
    PREPOSITIONS,
    PUNCTUATION,
    Slip,
    guessed_slips,
    slot_slips,
)


class Label(StrEnum):
    FLUENT = "fluent"
    REPARANDUM = "reparandum"
    EDITING_TERM = "editing_term"
    REPAIR = "repair"


class Kind(StrEnum):
    HESITATION = "hesitation"
    RESTART = "restart"
    CORRECTION = "correction"


class Word(NamedTuple):
    """A word with its punctuation, or the mark that sets off a hesitation, and the space after."""

    text: str
    label: Label
    kind: Kind | None
    space: str = " "


class Disfluent(NamedTuple):
    """The fluent and repair words are the fluent turn, but for a capital that moved to the front.

    In a turn without punctuation, `words` lines up with `text.split()`.
    """

    text: str
    words: tuple[Word, ...]


def phrases_in(text: str) -> tuple[str, ...]:
    return tuple(phrase.strip() for phrase in re.split(r"[|\n]", text))


# A phrase that is listed twice is drawn twice as often.
_FILLERS = phrases_in("um|um|um|uh|uh|uh|er|erm|uhm|uhm|umm|uhh|err|ummm|ehm|eh")
# These are words in their own right, and surely hesitations only where a phrase is left hanging.
_STALLS = phrases_in("well|well|you know|hmm|ah|let me see|let me think|let's see|what's it called")
_RESUMPTIONS = phrases_in("sorry|sorry|yeah|yeah|I mean|you know|well|so|okay|hang on|wait|right")
_APOLOGIES = phrases_in("no|no|no|no|sorry|sorry|wait|oh|oops|actually|nope|whoops|ugh|hang on")
_RETRACTIONS = phrases_in(
    """no|no|no|no|no|no|sorry|sorry|sorry|I mean|I mean|I mean|I mean|I meant|actually|actually
    wait|oh no|no wait|wait no|or rather|or rather|rather|make that|make it|scratch that|oops
    or actually|or no|or no make that|or wait|or better yet|or instead|correction|my bad|my mistake
    excuse me|pardon me|I meant to say|I should say|let's say|let's make that|change that to
    strike that|not that|that's wrong|on second thought|hold on|not {wrong}|not {wrong}"""
)
_ABANDONMENTS = phrases_in(
    """no|no|sorry|wait|no wait|actually|actually|I mean|I mean|scratch that|never mind|forget that
    or rather|rather|or no|hang on|hold on|let me rephrase|let me start again|my bad|instead
    what I mean is|what I want to know is|I meant to ask|better question"""
)
# Said twice, these are emphasis or grammar.
_MEANT_TWICE = frozenset(
    phrases_in(
        """very|really|so|no|yes|yeah|ok|okay|bye|had|that|ha|please|many|much|far|long|well|hey|now
        zero|oh|one|two|three|four|five|six|seven|eight|nine|twenty|fifty|double|knock|go|wait"""
    )
)
_CLAUSE_OPENERS = phrases_in("i|we|can|could|would|will|is|are|does|did|what|how|please|let")
_LEADS_ON = ("mean", "meant", "that", "it", "to", "say", "rather", "is", "ask")
_BREAKS = ("-", " -", " --", "—", " —", "...", "...", "…")
_LONGEST_ATTEMPT = 24
_WORD = re.compile(r"(\S+)(\s*)")
_QUOTED = re.compile(
    r"""`+[^`]*`*|"[^"]*"?|“[^”]*”?|\([^)]*\)?|(?<!\S)['‘]\w{3}[^'’]*['’]|\n[\s\S]*"""
)
_PUNCTUATED = re.compile(r"[.,?!](?:\s|$)")


def _is_mark(word: Word) -> bool:
    return word.kind is Kind.HESITATION and word.text in (",", "...")


class Speaker:
    """A fluent turn, and the words that are said before each of its words and then taken back."""

    def __init__(
        self, text: str, editing_term: float, rng: random.Random, commas: float = 0.75
    ) -> None:
        self.rng = rng
        self.editing_term = editing_term
        found = list(_WORD.finditer(text))
        self.margin = text[: found[0].start()]
        self.words = [match[1] for match in found]
        self.spaces = [match[2] for match in found]
        # Quotations, code and pasted lines are verbatim, so only the words before them are touched.
        quoted = _QUOTED.search(text, found[0].start())
        self.free = sum(m.end(1) <= quoted.start() for m in found) if quoted else len(found)
        self.punctuated = bool(_PUNCTUATED.search(text))
        self.commas = self.punctuated and rng.random() < commas
        self.lower_case = text.islower()
        self.before: dict[int, list[Word]] = {}
        self.repairs: dict[int, Kind] = {}

    def hesitate(self) -> None:
        rng = self.rng
        at = rng.randrange(self.free) if self.free and rng.random() < 0.75 else 0
        hanging = at > 0 and self._is_hanging(at - 1)
        phrases = [rng.choice(_STALLS if hanging and rng.random() < 0.25 else _FILLERS)]
        if rng.random() < 0.12:
            phrases.insert(0, rng.choice(_FILLERS))
        said = self._term(phrases, Kind.HESITATION)
        later = self.before.get(at, [])
        if later and _is_mark(later[0]):
            said, later = [later[0], *said], later[1:]
        elif self.commas and at and self.words[at - 1][-1].isalnum() and rng.random() < 0.8:
            said.insert(0, Word(rng.choice((",", ",", "...")), Label.EDITING_TERM, Kind.HESITATION))
        self.before[at] = said + later

    def restart(self) -> bool:
        """Say the start of the clause or of a prepositional phrase twice."""
        rng = self.rng
        if not self.free:
            return False
        phrases = [i for i in range(1, self.free) if self.words[i] in PREPOSITIONS]
        if phrases and rng.random() < 0.35:
            start = rng.choice(phrases)
        else:
            start = self._clause_start(rng.randrange(self.free))
        longest = self._clause_end(start) - start
        length = rng.randint(1, min(longest, rng.choice((3, 5, 14))))
        self._say_twice(start, start + length, self._resumption() if self._has_term() else [])
        return True

    def start_over(self) -> bool:
        """Say most of the first clause, stumble, and begin again."""
        if not self.free:
            return False
        end = min(self._clause_end(0), _LONGEST_ATTEMPT)
        self._say_twice(0, self.rng.randint((end + 1) // 2, end), self._resumption())
        return True

    def repeat(self) -> bool:
        """Say a word or two twice, anywhere."""
        if not self.free:
            return False
        start = self.rng.randrange(self.free)
        end = min(start + self.rng.choice((1, 1, 1, 2, 2, 3)), self._clause_end(start))
        term = self.rng.choice((*_FILLERS, "yeah", "yeah", "oh"))
        self._say_twice(start, end, [term] if self.rng.random() < 0.25 else [])
        return True

    def revise(self) -> bool:
        """Say a few words, and then say them again with one or two more: "a mug, a new mug"."""
        rng = self.rng
        if self.free < 3:
            return False
        start = rng.randrange(self.free - 2) if rng.random() < 0.7 else 0
        end = min(start + rng.randint(3, 5), self._clause_end(start))
        if end - start < 3 or not all(
            word.rstrip(PUNCTUATION).isalpha() for word in self.words[start:end]
        ):
            return False
        gap = rng.randrange(start, end - 1)
        first = self.words[start:gap] + self.words[min(gap + rng.choice((1, 1, 2)), end - 1) : end]
        phrases = [rng.choice(_FILLERS)] if rng.random() < 0.25 else []
        self._insert(start, end, self._taken_back(first, phrases, Kind.RESTART, True), Kind.RESTART)
        return True

    def cut_off(self) -> bool:
        """Break off in the middle of a word, and say it again."""
        rng = self.rng
        long = [i for i in range(self.free) if self.words[i][:5].isalpha() and self.words[i][2:]]
        if not long:
            return False
        at = rng.choice(long)
        start = at - 1 if at and self._is_hanging(at - 1) and rng.random() < 0.4 else at
        stub = self.words[at][: min(rng.randint(2, 5), len(self.words[at]) - 1)]
        dash = rng.choice(("-", "-,", "") if self.commas else ("-", "", ""))
        said = [
            Word(w, Label.REPARANDUM, Kind.RESTART) for w in (*self.words[start:at], stub + dash)
        ]
        if rng.random() < 0.15:
            said.append(said[-1])
        if rng.random() < 0.2:
            said += self._term([rng.choice(_FILLERS)], Kind.RESTART)
        self._insert(start, at + 1, said, Kind.RESTART)
        return True

    def abandon(self, openings: Sequence[str]) -> None:
        """Begin another sentence, and give it up."""
        rng = self.rng
        phrases = [rng.choice(_ABANDONMENTS)]
        # With no term, "I need to, uh, call Sam" is one sentence, and all of it is meant.
        fresh = re.split(r"\W", self.words[0])[0].lower() in _CLAUSE_OPENERS
        if rng.random() < 0.4:
            phrases = [rng.choice(_FILLERS), *phrases[: rng.randrange(2) if fresh else 1]]
        elif fresh and rng.random() < 0.5:
            phrases = []
        wrong = self._cased(rng.choice(openings)).split()
        self._insert(0, 0, self._taken_back(wrong, phrases, Kind.RESTART), Kind.RESTART)

    def correct(self, slots: Sequence[Slot] | None, again: float, clearly: bool) -> bool:
        """Correct one slip, and each further one at the rate `again`."""
        words = self.words[: self.free]
        slips = guessed_slips(words, self.rng) if slots is None else slot_slips(words, slots)
        self.rng.shuffle(slips)
        for number, slip in enumerate(slips):
            if number and self.rng.random() >= again:
                break
            if not any(i in self.repairs for i in range(slip.start, slip.end)):
                self._correct(slip, slips, clearly)
        return bool(slips)

    def result(self) -> Disfluent:
        words: list[Word] = []
        for i, text in enumerate(self.words):
            if said := self.before.get(i):
                if _is_mark(said[0]):
                    words[-1] = words[-1]._replace(space="")
                elif text[0].isupper() and (i == 0 or self.words[i - 1][-1] in ".?!"):
                    said = [word._replace(text=lower_opening(word.text)) for word in said]
                    said[0] = said[0]._replace(text=upper_opening(said[0].text))
                    text = lower_opening(text)
                words += said
            kind = self.repairs.get(i)
            words.append(Word(text, Label.REPAIR if kind else Label.FLUENT, kind, self.spaces[i]))
        return Disfluent(self.margin + "".join(w.text + w.space for w in words), tuple(words))

    def _correct(self, slip: Slip, slips: Sequence[Slip], clearly: bool) -> None:
        rng = self.rng
        start, end = self._retraced(slip)
        for other in slips:
            if other.end <= slip.start:
                start = max(start, other.end) if other.start in self.repairs else start
            elif other.start >= slip.end:
                end = min(end, other.start)
        lead = self.words[start : slip.start]
        rival = self._cased(slip.rival)
        if lead and lead[-1] in ("a", "an"):
            lead[-1] = "an" if rival[0].lower() in "aeiou" else "a"
        phrases = self._retraction(rival) if self._has_term() else []
        # With no term, mark or retracing, "six eight" and "Sam Priya" may well be meant.
        if clearly and not (phrases or self.commas or lead):
            phrases = self._retraction(rival)
        wrong = [*lead, *rival.split(), *self.words[slip.end : end]]
        said = self._taken_back(wrong, phrases, Kind.CORRECTION)
        if rng.random() < 0.04 and phrases and start == slip.start and end == slip.end:
            for second in guessed_slips(["the", *rival.split()], rng)[:1]:
                wrong = self._cased(second.rival).split()
                said = self._taken_back(wrong, ["no"], Kind.CORRECTION) + said
        self._insert(start, end, said, Kind.CORRECTION)

    def _retraced(self, slip: Slip) -> tuple[int, int]:
        """The words that are said again with a corrected value: none, its phrase or its clause."""
        rng = self.rng
        start, end = slip.start, slip.end
        first = self._clause_start(start)
        style = rng.random()
        if style < 0.45:
            return start, end
        if style < 0.9:
            while start > first and self._is_hanging(start - 1):
                start -= 1
                if rng.random() < 0.15:
                    break
        else:
            start = max(first, start - 8)
        return start, min(end + rng.choice((0, 0, 1, 1, 2, 3)), self._clause_end(end - 1))

    def _say_twice(self, start: int, end: int, phrases: list[str]) -> None:
        first = self.words[start].rstrip(PUNCTUATION).lower()
        if not phrases and end == start + 1 and (first in _MEANT_TWICE or not first[:1].isalpha()):
            phrases = [self.rng.choice(_FILLERS)] if self.editing_term else []
        said = self._taken_back(self.words[start:end], phrases, Kind.RESTART, echo=True)
        if end not in self.repairs and self.rng.random() < 0.5:
            # The corrections happen in the first attempt, and the second is fluent.
            for i in reversed(range(start, end)):
                said[i - start : i - start] = self.before.pop(i, [])
                self.repairs.pop(i, None)
        self._insert(start, end, said, Kind.RESTART)

    def _insert(self, start: int, end: int, said: list[Word], kind: Kind) -> None:
        self.before[start] = said + self.before.get(start, [])
        for i in range(start, end):
            self.repairs.setdefault(i, kind)

    def _taken_back(
        self, wrong: Sequence[str], phrases: Sequence[str], kind: Kind, echo: bool = False
    ) -> list[Word]:
        """A reparandum and its editing term. A comma alone would make a list, except in an echo."""
        last = wrong[-1].rstrip(PUNCTUATION) or wrong[-1]
        if self.commas:
            comma = (phrases or echo) and self.rng.random() < 0.7
            last += "," if comma else self.rng.choice(_BREAKS)
        said = [Word(word, Label.REPARANDUM, kind) for word in (*wrong[:-1], last)]
        return said + self._term(phrases, kind)

    def _term(self, phrases: Sequence[str], kind: Kind) -> list[Word]:
        if not phrases:
            return []
        rng = self.rng
        text = (", " if self.commas and rng.random() < 0.7 else " ").join(phrases)
        if self.commas:
            text += rng.choice((",", "") if text.endswith(_LEADS_ON) else (",",) * 5 + ("...", ""))
        return [Word(word, Label.EDITING_TERM, kind) for word in self._cased(text).split()]

    def _resumption(self) -> list[str]:
        rng = self.rng
        first = rng.choice(_FILLERS if rng.random() < 0.6 else ("sorry", "sorry", "I mean", "no"))
        return [first, rng.choice(_RESUMPTIONS)] if rng.random() < 0.4 else [first]

    def _retraction(self, wrong: str) -> list[str]:
        rng = self.rng
        if rng.random() < 0.08:
            return [rng.choice(_FILLERS)]
        phrases = [rng.choice(_RETRACTIONS).replace("{wrong}", wrong)]
        # "Six, not six, eight" needs an apology in front to be heard as a correction.
        if rng.random() < 0.3 or phrases[0].startswith("not "):
            phrases.insert(0, rng.choice(_APOLOGIES))
        if rng.random() < 0.2:
            phrases.insert(rng.randrange(2), rng.choice(_FILLERS))
        return phrases

    def _has_term(self) -> bool:
        return self.rng.random() < self.editing_term

    def _cased(self, text: str) -> str:
        return text.lower() if self.lower_case else text

    def _is_hanging(self, at: int) -> bool:
        word = self.words[at].lower()
        return word in PREPOSITIONS or word in DETERMINERS

    def _clause_start(self, at: int) -> int:
        while at and self.words[at - 1][-1] not in PUNCTUATION:
            at -= 1
        return at

    def _clause_end(self, at: int) -> int:
        while at + 1 < self.free and self.words[at][-1] not in PUNCTUATION:
            at += 1
        return at + 1
