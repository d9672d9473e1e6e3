"""Turns clean examples into text as it arrives: recognised, hurried, mistyped or tokenised.

The rewrite follows suit. Words kept from the turn change as the turn does, and copied words are
spelled as they are in the history, so a complete turn stays complete.
"""

import random
import re
from collections.abc import Callable, Container, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby

from gecor_infer.example import Example, Slot
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.corpus.casing import lower_opening
from keras_models.corpus.histories import if_still_answerable
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS

Style = Callable[[str], str]
"""Respells one run of characters between spaces; the empty string deletes it."""

_CHUNK = re.compile(r"(\S+)(\s*)")
_WORD = re.compile(r"\w+")
_MARKS = ".,?!;:…\"“”‘’'()[]*_-–—"
_POSSESSIVES = ("'s", "’s")
_PAUSE = re.compile(r"\.{2,}|[…—–]|--")
_CLITIC = re.compile(r"(?<=\w)(n['’]t|['’](?:s|m|d|re|ve|ll))$", re.I)
_EDGES = re.compile(r'(["“(]*)(.*?)(\.{3}|[.,?!;:"”)]*)')
_ENDING = re.compile(r"[\s.?!]*\Z")

_CONTRACTION = re.compile(
    r"\b(\w+n(?=['’]t)|i|it|that|what|where|who|how|there|you|they|let|he|she)['’](t|s|m|re|ve)\b"
)
_SHORTHAND = {
    "you": "u",
    "your": "ur",
    "are": "r",
    "please": "pls",
    "thanks": "thx",
    "tomorrow": "tmrw",
    "tonight": "tonite",
    "because": "bc",
    "about": "abt",
    "people": "ppl",
    "minutes": "mins",
    "okay": "ok",
    "what": "wat",
    "really": "rly",
    "something": "smth",
    "appointment": "appt",
    "information": "info",
    "message": "msg",
}
_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {
    key: row[max(i - 1, 0) : i] + row[i + 1 : i + 2]
    for row in _KEY_ROWS
    for i, key in enumerate(row)
}

_OPENING_SENTENCES = (
    *("Thanks!", "Thanks.", "Thank you.", "Great, thanks.", "Got it.", "OK.", "Perfect!", "Cool."),
    *("I see.", "Makes sense.", "Interesting.", "Sorry to bother you.", "One more thing.", "Nice!"),
    *(
        "That helps.",
        "Good to know.",
        "Quick question.",
        "Awesome, thank you!",
        "Understood.",
        "👍",
    ),
)
_OPENING_WORDS = (
    *("ok so", "ok", "Okay,", "OK, so", "So", "So,", "Thanks,", "thanks", "Great,", "cool", "Hey,"),
    *("Alright,", "Right,", "Also,", "Oh,", "Well,", "Now", "btw", "By the way,", "Sorry,", "lol"),
    *("Quick question:", "Just wondering,", "Out of curiosity,", "Sorry, but", "Excuse me,"),
)
_CLOSING_SENTENCES = (
    *("Thanks!", "Thanks.", "Thank you.", "thanks", "thx", "Thanks in advance.", "Cheers."),
    *("No rush.", "Just curious.", "🙂", "🙏", "😊", "🤔", "😅", "👍", ":)", "lol"),
)


def as_recognised(example: Example, rng: random.Random) -> Example:
    """Lower case and no punctuation, in the user's turns or in all."""
    if "`" in example.utterance:
        return example
    return _restyled(example, _recognised, (USER,) if rng.random() < 0.6 else (USER, ASSISTANT))


def as_typed_quickly(example: Example, rng: random.Random) -> Example:
    """The user's turns in lower case, with some of: no apostrophes, fewer marks, shorthand."""
    if "`" in example.utterance:
        return example
    dropped = rng.choice(("", ".", ".,", ".,?!"))
    apostrophes = rng.random() < 0.4
    shorthand = rng.random() < 0.3

    def style(chunk: str) -> str:
        chunk = chunk.lower().rstrip(dropped)
        if not apostrophes and not chunk.isalpha():
            chunk = _CONTRACTION.sub(r"\1\2", chunk)
        if shorthand and (word := chunk.rstrip(".,?!")) in _SHORTHAND:
            chunk = _SHORTHAND[word] + chunk[len(word) :]
        return chunk

    return _restyled(example, style, (USER,))


def with_typos(example: Example, rng: random.Random) -> Example:
    """Misspell a word or two of the turn, or a word that the user typed earlier."""
    earlier = [turn.content for turn in example.history if turn.role == USER]
    in_history = bool(earlier) and rng.random() < 0.25
    said = [_core(chunk) for chunk in (earlier[-1] if in_history else example.utterance).split()]
    meant = [_core(chunk).lower() for chunk in example.rewrite.split()]
    words = [
        lower
        for lower in map(str.lower, said)
        if len(lower) > 3
        and lower.isascii()
        and lower.isalpha()
        # A word that is both kept and copied would need two spellings in the rewrite.
        and (in_history or meant.count(lower) <= 1)
    ]
    if not words:
        return example
    typos = {word: _typo(word, rng) for word in rng.choices(words, k=rng.choice((1, 1, 2)))}

    def style(chunk: str) -> str:
        word = _core(chunk)
        if (typo := typos.get(word.lower())) is None:
            return chunk
        return chunk.replace(word, typo.upper() if word.isupper() else word[0] + typo[1:], 1)

    return _restyled(example, style, (USER,) if in_history else ())


def space_tokenised(example: Example, rng: random.Random) -> Example:
    """As corpora are often stored: "it 's", "do n't", and a space before each mark."""
    style = _tokenised if rng.random() < 0.5 else lambda chunk: _tokenised(chunk.lower())
    return _restyled(example, style, (USER, ASSISTANT))


def shouted(example: Example, rng: random.Random) -> Example:
    """Capitals throughout the turn, or throughout all of the user's turns."""
    return _restyled(example, _shouted, (USER,) if rng.random() < 0.5 else ())


def with_courtesy(example: Example, rng: random.Random) -> Example:
    """Add thanks, a lead-in, "please" or an emoji, which the rewrite keeps."""
    texts = (example.utterance, example.rewrite)
    if not all(text.strip() for text in texts):
        return example
    lower_case = example.utterance.islower()

    def draw(phrases: Sequence[str]) -> str:
        return rng.choice(phrases).lower() if lower_case else rng.choice(phrases)

    form = rng.random()
    if form < 0.25:
        opening = draw(_OPENING_SENTENCES)
        utterance, rewrite = (f"{opening} {text}" for text in texts)
    elif form < 0.65:
        opening = draw(_OPENING_WORDS)
        utterance, rewrite = (f"{opening} {lower_opening(text)}" for text in texts)
    elif form < 0.8 and "please" not in example.utterance.lower():
        please = draw((" please", " please", ", please", " pls"))
        utterance, rewrite = (_ENDING.sub(please + r"\g<0>", text, count=1) for text in texts)
    else:
        closing = draw(_CLOSING_SENTENCES)
        utterance, rewrite = (f"{text} {closing}" for text in texts)
    return replace(example, utterance=utterance, rewrite=rewrite)


@lru_cache(maxsize=1 << 16)
def _recognised(chunk: str) -> str:
    words = (word.strip(_MARKS) for word in _PAUSE.split(chunk.lower()))
    return " ".join(filter(None, words))


@lru_cache(maxsize=1 << 16)
def _tokenised(chunk: str) -> str:
    edges = _EDGES.fullmatch(chunk)
    assert edges, "every group may be empty, and a chunk holds no line break"
    opening, word, closing = edges.groups()
    marks = [closing] if closing == "..." else closing
    if word.replace("-", "").isalpha() or word.replace(":", "").isdigit():
        word = " ".join(re.findall(r"\w+|\S", word))
    return " ".join(filter(None, (*opening, _CLITIC.sub(r" \1", word), *marks)))


def _shouted(chunk: str) -> str:
    return chunk if "/" in chunk or "@" in chunk or not chunk.isascii() else chunk.upper()


def _typo(word: str, rng: random.Random) -> str:
    """Drop, double, swap or miss a key. The first letter is seldom wrong, so it stays."""
    at = rng.randrange(1, len(word) - 1)
    head, key, tail = word[:at], word[at], word[at + 1 :]
    slips = (tail, key + key + tail, tail[0] + key + tail[1:], rng.choice(_NEIGHBOURS[key]) + tail)
    return head + rng.choice([slip for slip in slips if slip != key + tail])


def _core(chunk: str) -> str:
    """The word without the marks around it or a possessive ending."""
    word = chunk.strip(_MARKS)
    return word[:-2] if word.endswith(_POSSESSIVES) else word


def _styled(text: str, style: Style) -> str:
    if "\n" in text:
        return "\n".join(_styled(line, style) for line in text.split("\n"))
    return " ".join(filter(None, map(style, text.split())))


def _restyled(example: Example, style: Style, roles: Container[str]) -> Example:
    """Apply a style to the turn, and to the earlier turns of the given roles."""
    utterance = _styled(example.utterance, style)
    if example.rewrite == example.utterance:
        rewrite = utterance
    else:
        rewrite = _styled_rewrite(example, style, roles)
    if not utterance.strip() or not rewrite.strip():
        return example
    history = tuple(
        Message(role, _styled(text, style) or text) if role in roles else Message(role, text)
        for role, text in example.history
    )
    slots = tuple(
        Slot(_styled(value, style), _styled(rival, style)) for value, rival in example.slots
    )
    changed = replace(example, history=history, utterance=utterance, rewrite=rewrite, slots=slots)
    return if_still_answerable(example, changed)


def _styled_rewrite(example: Example, style: Style, roles: Container[str]) -> str:
    said = set(_WORD.findall(example.utterance.lower()))
    pieces: list[str] = []
    for kept, group in groupby(
        _CHUNK.findall(example.rewrite),
        key=lambda found: said.issuperset(_WORD.findall(_core(found[0]).lower())),
    ):
        chunks, spaces = zip(*group, strict=True)
        if kept:
            styled = [style(chunk) for chunk in chunks]
        else:
            styled = _styled_insertion(chunks, example.history, style, roles)
        pieces += (chunk + space for chunk, space in zip(styled, spaces, strict=True) if chunk)
    return _styled("".join(pieces), str)


def _styled_insertion(
    chunks: Sequence[str], history: Sequence[Message], style: Style, roles: Container[str]
) -> list[str]:
    """Spell inserted words as they are in the latest turn that holds the most of them."""
    cores = [_core(chunk) for chunk in chunks]
    wanted = {core.lower() for core in cores}.difference(LOWER_FUNCTION_WORDS)
    sources = [
        (turn, {core.lower(): core for core in map(_core, turn.content.split())})
        for turn in reversed(history)
        if any(word in turn.content.lower() for word in wanted)
    ]
    sources.sort(key=lambda source: -len(wanted & source[1].keys()))
    styled = []
    for i, (chunk, core) in enumerate(zip(chunks, cores, strict=True)):
        word = core.lower()
        turn, spellings = next((source for source in sources if word in source[1]), (None, {}))
        if turn is None or (i == 0 and word in LOWER_FUNCTION_WORDS):
            respelled = style(chunk)
            is_same_word = word not in LOWER_FUNCTION_WORDS or word in _WORD.findall(
                respelled.lower()
            )
            styled.append(respelled if is_same_word else _with_word(chunk, core, word, style))
        elif turn.role in roles:
            styled.append(style(chunk))
        elif i + 1 < len(chunks) and f"{chunk} {cores[i + 1]}" in turn.content:
            styled.append(chunk)
        else:
            spelling = core if core in turn.content else spellings[word]
            styled.append(_with_word(chunk, core, spelling, style))
    return styled


def _with_word(chunk: str, core: str, word: str, style: Style) -> str:
    """Style the marks around a chunk's core, and put `word` in its place."""
    # No style changes or drops a digit.
    return style(chunk.replace(core, "0", 1)).replace("0", word, 1)
