"""A frame with its slots filled, and the shorter ways to say it. See docs/corpus.md."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from keras_models.corpus.casing import upper_opening
from keras_models.corpus.slips import PREPOSITIONS
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS

SLOT = re.compile(r"<([a-z_]+\d?)>")

_OPTIONAL = re.compile(r"\(([^()]*)\)")
_UNSAID = re.compile(r"\[[^\[\]]*\]")
_THERE = re.compile(r"@\w+ <x>")
_SUBJECT = re.compile(
    r"(^|\b(is|are|was|were|do|does|did|can|could|will|would|should|has|if|that|when) )<x>", re.I
)
_PRONOUNS = {
    "it": ("it", "its", "that"),
    "they": ("them", "their", "those"),
    "he": ("him", "his", "him"),
    "she": ("her", "her", "her"),
}
"""The object, the possessive, and another word for the object."""


@dataclass(frozen=True)
class Sentence:
    frame: str
    values: Mapping[str, str]
    pronoun: str
    """For the topic, which is the slot <x>."""
    omitted: frozenset[str] = frozenset()
    """The slots whose optional phrases are left out."""

    def text(self, frame: str | None = None) -> str:
        """In full, or as the given variant of its frame."""
        kept = _OPTIONAL.sub(
            lambda found: "" if self.omitted.intersection(SLOT.findall(found[1])) else found[1],
            frame or self.frame,
        )
        filled = self.fill(re.sub(r"[\[\]@]", "", kept))
        tidy = re.sub(r" +(?=[ ,.?!](?!\w))| +(?= )", "", filled).strip()
        return upper_opening(tidy)

    def fill(self, text: str) -> str:
        if self.pronoun == "they" and self.values["x"].endswith("s"):
            text = text.replace("<x>'s", "<x>'")
        return SLOT.sub(lambda found: self.values[found[1]], text)

    def leaning(self, rng: Random) -> str:
        """With the topic left unsaid, or as "there" or a pronoun."""
        if _UNSAID.search(self.frame) and rng.random() < 0.75:
            return self.text(_UNSAID.sub("", self.frame))
        if _THERE.search(self.frame):
            return self.text(_THERE.sub("there", self.frame))
        plain, possessive, other = _PRONOUNS[self.pronoun]
        frame = _SUBJECT.sub(rf"\1{self.pronoun}", self.frame.replace("<x>'s", possessive))
        return self.text(frame.replace("<x>", other if rng.random() < 0.12 else plain))

    def fragment(self, slot: str, rng: Random, preposition_rate: float) -> str:
        """The slot's words alone. A preposition that no model could supply is always said."""
        preposition, words = self.phrase(slot)
        needed = preposition not in LOWER_FUNCTION_WORDS
        said = preposition != "about" and (needed or rng.random() < preposition_rate)
        return f"{preposition} {words}".strip() if said else words

    def phrase(self, slot: str) -> tuple[str, str]:
        """The preposition that leads to a slot, if any, and the words that stand for the slot."""
        optional = (found for found in _OPTIONAL.findall(self.frame) if f"<{slot}>" in found)
        around = re.search(rf"(\w+ )?(the )?<{slot}>", self.frame)
        assert around
        whole = next(optional, None)
        first, _, rest = (whole or around[0]).partition(" ")
        if first.lower() in PREPOSITIONS:
            return first.lower(), self.fill(rest)
        return "", self.fill(whole or f"<{slot}>")

    def optional_slots(self) -> list[str]:
        return SLOT.findall(" ".join(_OPTIONAL.findall(self.frame)))
