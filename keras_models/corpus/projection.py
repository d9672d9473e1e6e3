"""Turns a loose rewrite, such as a large model's paraphrase, into edits of the turn as it was said.

The turn keeps its wording. Each phrase that the rewrite took from the history replaces a pronoun
that the rewrite resolved, or goes in beside the word that it follows in the rewrite.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from gecor_infer import _engine
from gecor_infer.example import Example
from keras_models.corpus.casing import lower_opening, upper_opening
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS

_POSSESSIVES = frozenset("his its their her".split())
_DEMONSTRATIVES = frozenset("this that these those".split())
_REFERRING = _POSSESSIVES | _DEMONSTRATIVES | set("he him she it they them there one ones".split())
_DETERMINERS = frozenset("the a an my".split())
_LINKS = frozenset(
    "of for in at to on with about from by as into between during after before than besides and or"
    .split()
)  # fmt: skip
_GRAMMAR = (
    LOWER_FUNCTION_WORDS
    | _REFERRING
    | set("your our we us any some more also else could please tell know like so then if".split())
)
_SPOKEN = frozenset("um uh er erm no not sorry mean wait".split())
"""Where a rewrite drops one of these, it has changed more than a projection could show."""

_MOST_PHRASES = 3


class _Word(NamedTuple):
    text: str
    stem: str
    start: int
    end: int

    @property
    def is_content(self) -> bool:
        return self.text not in _GRAMMAR and self.text[0].isalnum()


class _Phrase(NamedTuple):
    link: str
    """The preposition or conjunction before it in the rewrite, if any."""
    text: str
    """As the history spells it, with the rewrite's article."""
    first: int
    last: int
    """In the rewrite, with the link."""


def project(example: Example) -> Example | None:
    """None if the rewrite does something that such edits cannot."""
    said, meant = _words(example.utterance), _words(example.rewrite)
    lost = Counter(w.text for w in said) - Counter(w.text for w in meant)
    phrases = list(_phrases(example, said, meant))
    if not said or len(phrases) > _MOST_PHRASES or any(w in _SPOKEN or w.isdigit() for w in lost):
        return None
    pronouns = [i for i, word in enumerate(said) if word.text in _REFERRING and lost[word.text]]
    kept = {word.stem for word in meant}
    if not phrases and kept.isdisjoint(word.stem for word in said if word.text[0].isalnum()):
        return None  # It is no rewrite of this turn.

    edits: list[tuple[int, int, str]] = []
    for number, phrase in enumerate(phrases):
        linked = f" {phrase.link} {phrase.text}" if phrase.link else f" {phrase.text}"
        if number and phrase.first == phrases[number - 1].last + 1:
            edits[-1] = (*edits[-1][:2], edits[-1][2] + linked)
        elif pronouns:
            edits.append(_in_place_of(pronouns.pop(0), said, phrase, kept))
        else:
            edits.append(_beside(said, meant, phrase))
    if any(said[i].text not in _DEMONSTRATIVES for i in pronouns) and not phrases:
        return None
    text, done = "", 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        text += example.utterance[done:start] + new
        done = max(done, end)
    text += example.utterance[done:]
    return replace(example, rewrite=upper_opening(text) if example.utterance[0].isupper() else text)


def _words(text: str) -> list[_Word]:
    words, end = [], 0
    for token in _engine.tokenize(text):
        start = text.index(token, end)
        end = start + len(token)
        word = _engine.fold(token)
        words.append(_Word(word, word.removesuffix("s") if len(word) > 3 else word, start, end))
    return words


def _phrases(example: Example, said: list[_Word], meant: list[_Word]) -> Iterator[_Phrase]:
    """The longest runs of the history that hold the words which the rewrite adds."""
    known = {word.stem for word in said}
    turns = [(turn.content, _words(turn.content)) for turn in example.history[-24:]]
    last = -1
    for at, word in enumerate(meant):
        if at <= last or not word.is_content or word.stem in known:
            continue
        best, length = "", 0
        for text, words in turns:
            for start in (i for i, other in enumerate(words) if other.stem == word.stem):
                for size, (a, b) in enumerate(zip(words[start:], meant[at:], strict=False), 1):
                    if a.stem != b.stem:
                        break
                    if b.is_content and b.stem not in known and size >= length:
                        best, length = text[words[start].start : a.end], size
        if not best:
            continue
        first, last = at, at + length - 1
        known.update(added.stem for added in meant[at : last + 1])
        best = lower_opening(best)
        if first and meant[first - 1].text in _DETERMINERS:
            first -= 1
            best = f"{meant[first].text} {best}"
        link = meant[first - 1].text if first and meant[first - 1].text in _LINKS else ""
        yield _Phrase(link, best, first - bool(link), last)


def _in_place_of(
    at: int, said: list[_Word], phrase: _Phrase, kept: set[str]
) -> tuple[int, int, str]:
    word = said[at]
    noun = said[at + 1] if at + 1 < len(said) and said[at + 1].is_content else None
    if word.text in _POSSESSIVES and (noun or word.text != "her"):
        return word.start, word.end, f"{phrase.text}'s"
    if word.text == "there":
        return word.start, word.end, f"{phrase.link or 'in'} {phrase.text}"
    if word.text in _DEMONSTRATIVES and noun and at + 2 >= len(said) - 1 and noun.stem not in kept:
        return word.start, noun.end, phrase.text
    return word.start, word.end, phrase.text


def _beside(said: list[_Word], meant: list[_Word], phrase: _Phrase) -> tuple[int, int, str]:
    places = {word.stem: i for i, word in enumerate(said) if word.is_content}
    after = places.get(meant[phrase.last + 1].stem) if phrase.last + 1 < len(meant) else None
    if after is not None and (not phrase.link or said[after - 1].text in _DETERMINERS):
        article, _, bare = phrase.text.partition(" ")
        text = (
            bare
            if article in _DETERMINERS and said[after - 1].text in _DETERMINERS
            else phrase.text
        )
        return said[after].start, said[after].start, f"{text} "
    last = max((i for i, word in enumerate(said) if word.text[0].isalnum()), default=0)
    before = places.get(meant[phrase.first - 1].stem) if phrase.first else None
    link = phrase.link or ("for" if before is None else "")
    at = last if before is None else before
    words = (phrase.text,) if said[at].text in _LINKS else (link, phrase.text)
    return said[at].end, said[at].end, " " + " ".join(words).strip()
