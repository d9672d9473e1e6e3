"""Swapping names and nouns for new ones, so that a model learns to copy, not to remember."""

import re
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from gecor_infer.example import Example, Slot
from gecor_infer.messages import ASSISTANT, Message
from keras_models.corpus.casing import lower_opening
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS
from keras_models.datasets.words import words


def _set(text: str) -> frozenset[str]:
    return frozenset(text.split())


_GRAMMAR = LOWER_FUNCTION_WORDS | _set(
    """
    it its he his him she her they their them we our your this these those here both each all any
    some another one no not yes ok okay sure sorry thanks thank please hi hello bye goodbye great
    so if also then well could may shall am s t m d ll re ve either neither such try
    """
)
_CLOSED_CLASS = _GRAMMAR | _set(
    """
    monday tuesday wednesday thursday friday saturday sunday january february march april june
    july august september october november december today tomorrow dr mr mrs ms st pm tv
    north south east west centre center
    """
)
# A phrase made of these alone describes a thing and does not name it.
_COMMON_NOUNS = _set(
    """
    address phone number postcode post code restaurant restaurants place food price range area
    location town part first second third last next only cheap expensive moderate option result
    same former latter rest best most fourth fifth
    """
)
_NAME_WORDS = sorted(
    _set(
        """
        amber anchor apple bay bell bird black blue bridge brook castle city corner crown dragon
        eagle field fox garden gate golden green grove hall happy harbour hill house iron island
        king kitchen lake lantern lion little lucky maple market mill moon oak old olive palace
        park pearl queen red river rock rose royal silver spice star stone sun table valley wild
        """
    )
)
_ONSETS = [*"bcdfghjklmnprstvwz", "br", "ch", "dr", "gr", "kl", "sh", "st", "th", "tr"]
_VOWELS = [*"aaeeiioou", "ai", "ea", "ou", "y"]
_CODAS = ["", "", "", *"klmnrstx", "ck", "nd", "ng", "ski", "son", "tt"]

_WORD = re.compile(r"\w+")
_NOUN = re.compile(
    r"\b(?:[Tt]he|[Aa]|[Mm]y|about|[Ww]hat (?:is|are)) ([a-z]{4,})"
    r"(?=[.,?!]|$| (?:is|are|was|has|for|in|on|at|to|with|from)\b)"
)
_CAPITALISED = r"[A-ZÀ-Þ][^\W\d_]+"
_RUN = re.compile(rf"\b{_CAPITALISED}(?: (?:(?:of|and|de|du|la|&) )?{_CAPITALISED})*\b")
_PHRASE = r"([^\W\d_]+(?: [^\W\d_]+){0,5}?)"
_DESCRIBED = (
    r",? (?:which |that )?"
    r"(?:is (?:an?|in|on|at|one|located|also)|serves|offers|matches|fits"
    r"|(?:would|might) (?:be|fit))\b"
)
_INTRODUCTIONS = [
    re.compile(rf"(?:^|[.!?,:] +){_PHRASE}(?={_DESCRIBED})", re.IGNORECASE),
    re.compile(
        rf"\b(?:called|named|recommend|suggest|there is|there's|how about) {_PHRASE}"
        r"(?=[.,?!]|$| (?:is|in|at|on|with|which|that|serv\w+)\b)",
        re.IGNORECASE,
    ),
    re.compile(rf"\b(?:number|address|code|postcode) (?:of|for) {_PHRASE} is\b", re.IGNORECASE),
]


def invent_word(rng: Random) -> str:
    """A lower-case word that can be pronounced."""
    syllables = (rng.choice(_ONSETS) + rng.choice(_VOWELS) for _ in range(rng.choice((2, 2, 3))))
    return "".join(syllables) + rng.choice(_CODAS)


def find_names(example: Example) -> list[str]:
    """The names in the history, lower-cased, longest first.

    A name is a capitalised run, or a phrase that the assistant introduces as one ("golden wok
    serves ..."). Names that the rewrite does not copy count too, or a new name would give away
    that the turn needs a rewrite.
    """
    texts = [turn.content for turn in example.history]
    history = " ".join(texts).lower()
    found = {run for text in (*texts, example.rewrite) for run in _capitalised_runs(text)}
    for turn in example.history:
        if turn.role == ASSISTANT:
            found.update(_introduced(turn.content))
    names = {name.lower() for name in found if not _COMMON_NOUNS.issuperset(words(name))}
    return sorted((name for name in names if name in history), key=lambda n: (-len(n), n))


def swap_names(example: Example, rng: Random) -> Example:
    """Rename the same things in the same way in the history, utterance, rewrite and slots."""
    names = find_names(example)
    if not names:
        return example
    text = " ".join([example.utterance, example.rewrite, *(t.content for t in example.history)])
    taken = set(words(text))
    # A surname may stand alone, but "house" outside "Golden House" is an ordinary word.
    for name in names:
        text = text.replace(name, " ")
    ordinary = set(_WORD.findall(text))

    new: dict[str, str] = {}
    for name in names:
        own = [word for word in words(name) if word not in ordinary and not _is_common(word)]
        for position, word in enumerate(own):
            if word not in new:
                keep = position > 0 and rng.random() < 0.2
                new[word] = word if keep else _new_words(rng, taken)
    return _with_words(example, new, capitalise=rng.random() < 0.5)


def swap_nouns(example: Example, rng: Random) -> Example:
    """Put invented words for one or two of the history's nouns, whether copied or not."""
    found = (noun for turn in example.history for noun in _NOUN.findall(turn.content))
    nouns = [noun for noun in found if not _is_common(noun) and not noun.endswith("ss")]
    new: dict[str, str] = {}
    for noun in rng.sample(nouns, min(len(nouns), 2)):
        # The plural ending tells "it" from "they".
        stem, word = noun.removesuffix("s"), invent_word(rng).rstrip("s")
        new |= {stem: word, f"{stem}s": f"{word}s"}
    return _with_words(example, new, capitalise=False)


def _is_common(word: str) -> bool:
    return word in _CLOSED_CLASS or word in _COMMON_NOUNS or lower_opening(word.title()) == word


def _with_words(example: Example, new: dict[str, str], capitalise: bool) -> Example:
    """Replace whole words in any case. The keys of `new` are in lower case."""

    def rename_word(found: re.Match[str]) -> str:
        word = found[0]
        if (other := new.get(word.lower())) is None:
            return word
        return other.title() if capitalise or word[0].isupper() else other

    def rename(text: str) -> str:
        mentions = any(map(text.lower().__contains__, new))
        return _WORD.sub(rename_word, text) if mentions else text

    return replace(
        example,
        history=tuple(Message(role, rename(content)) for role, content in example.history),
        utterance=rename(example.utterance),
        rewrite=rename(example.rewrite),
        slots=tuple(Slot(rename(value), rival) for value, rival in example.slots),
    )


def _new_words(rng: Random, taken: set[str]) -> str:
    """One word, or now and then two, so that a name's length changes too."""
    chosen = []
    for _ in range(2 if rng.random() < 0.12 else 1):
        word = rng.choice(_NAME_WORDS)
        if word in taken or rng.random() < 0.75:
            word = invent_word(rng)
        taken.add(word)
        chosen.append(word)
    return " ".join(chosen)


def _capitalised_runs(text: str) -> Iterator[str]:
    for found in _RUN.finditer(text):
        run = found.group().split()
        if not re.search(r"[\w,] +$", text[: found.start()][-4:]):
            # A sentence's first word has a capital anyway: "Call Ada", but "Ada Byron is".
            is_subject = re.match(r"'s\b| (?:is|was|has)\b", text[found.end() :])
            run = run if is_subject and len(run) > 1 else run[1:]
        while run and run[0].lower() in _CLOSED_CLASS:
            run.pop(0)
        while run and run[-1].lower() in _CLOSED_CLASS:
            run.pop()
        if run and not run[0].isupper():
            yield " ".join(run)


def _introduced(text: str) -> Iterator[str]:
    for pattern in _INTRODUCTIONS:
        for phrase in pattern.findall(text):
            name = phrase.lower().removeprefix("the ")
            if _GRAMMAR.isdisjoint(word for word in name.split(" and ") for word in word.split()):
                yield name
