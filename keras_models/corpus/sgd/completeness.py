"""Sentences that surely stand alone. Whatever these rules do not recognise counts as doubtful."""

import re

from keras_models.corpus.sgd.dialogues import CITY_SLOTS, NAME_SLOTS, NOUNS, Message, Span, kinds_in
from keras_models.datasets.words import words

_REACTION_WORDS = frozenset(
    words(
        """
        yes yeah yep yup yea no nope nah not ok okay alright sure thanks thank you your so very much
        a lot bunch ton for the help helping helpful assistance information info all that's thats
        this is was will would be been have has i'm i'll i'd you've you're am me my need needed
        wanted sounds sound seems looks good great fine perfect nice cool awesome excellent
        wonderful fantastic amazing correct right exactly works work well do to now today moment at
        time later maybe just really think guess please bye goodbye appreciate appreciated
        everything nothing else more and but oh wow hello hi hey sorry don't anything enough done
        confirmed absolutely indeed ideal suits should thankful yet day big again set go ahead
        """
    )
)
_IDIOM = re.compile(
    r"\b(?:that(?:'?s| is| was|(?:'ll| will| would| should) (?:be|do))(?: about)?"
    r"|appreciate|got) it\b"
    r"|\bit(?:'s| is) (?:all )?(?:correct|right)\b|\b(?:is|are) there\b|\bthere (?:is|are)\b"
    r"|\b(?:this|next) (?:month|week|\w+day)\b|\bone[- ](?:way|person|room|ticket|bed|bath)",
    re.I,
)
_NOT_A_REACTION = re.compile(
    r"\b(?:need|do|have|wanted|set) (?:that|this|to)\b|\b(?:do|need|don't)\W*$(?<!will do)"
    r"|\b(?:anything|more)\b.*\?|^\W*(?:is|will|would|anything|today|later)\b"
    r"|\bfor today\b.*please",
    re.I,
)
_ALL_DONE = re.compile(r"\b(?:all|everything|what) (?:that )?i need\b|\bwill do\b", re.I)

_PRONOUN = r"it|its|they|them|their|he|him|his|she|her"
PRONOUN = re.compile(rf"\b(?:{_PRONOUN})\b", re.I)
_POINTER = re.compile(
    r"\b(?:there|ones?|others?|another|else|same|instead|those|these|then|nearby|different|again"
    r"|(?:what|how) about|change|(?:that|this) (?:day|date|time|area|city|place|location)"
    r"|the (?:area|city|place|location|venue|address|number))\b"
    r"|\b(?:that|this)\b(?:\W*$|,| (?:for|to|on|in|at|please|and|be|cost)\b)",
    re.I,
)
_REQUEST = re.compile(
    r"\b(?:i(?:'d|'ll| would| will)? (?:also |now |really )?(?:like|want|need|wish|wanna)"
    r"|i(?:'m| am) (?:also )?(?:looking|searching)|(?:can|could|will|would) (?:you|i)|help me"
    r"|(?:find|search|look|get|book|reserve|show|tell|check|play|call|buy) \w)",
    re.I,
)
_QUESTION = re.compile(
    r"\b(?:what|when|where|which|who|how)\b|^(?:is|are|does|will|can|was)\b", re.I
)
_TWO_ASKS = re.compile(r"\band (?:what|how|wh)", re.I)
_ANY_NOUN = "|".join(NOUNS.values())
_NEW_THING = re.compile(
    rf"\b(?:an?|some|any) (?:[\w-]+ ){{0,3}}(?:{_ANY_NOUN})(?:e?s)?\b"
    rf"|\b(?:find|for|me) (?:[\w-]+ ){{0,2}}(?:{_ANY_NOUN})e?s\b|\bmy (?:\w+ ){{0,2}}balance\b",
    re.I,
)
_KNOWN_THING = re.compile(rf"\b(?:the|this|that|my) (?:[\w-]+ )?(?:{_ANY_NOUN})\b", re.I)
_LEAD = re.compile(
    r"(?:(?:yes|yeah|yep|no|nope|ok|okay|great|good|perfect|cool|sure|alright|thanks|thank you|hi"
    r"|hello|hey|and|also|now|(?:that )?sounds (?:good|great))\b[, ]*)*",
    re.I,
)
_BREAK = re.compile(r"(?<=[.?!])(?<!\b[A-Z]\.)(?<!\b[DMS][rt]\.)\s+")


def sentences(message: Message) -> list[Message]:
    """Split a turn, but never inside a slot's value."""
    text = message.text
    breaks = [
        found.span()
        for found in _BREAK.finditer(text)
        if not any(span.start < found.start() < span.end for span in message.spans)
    ]
    starts, ends = [0, *(end for _, end in breaks)], [*(start for start, _ in breaks), len(text)]
    return [
        _part(message, start, end) for start, end in zip(starts, ends, strict=True) if start < end
    ]


def without_lead(sentence: Message) -> Message:
    """Drop an opening "Okay, and"."""
    lead = _LEAD.match(sentence.text)
    return _part(sentence, lead.end() if lead else 0, len(sentence.text))


def is_reaction(sentence: Message) -> bool:
    """Yes, no, thanks, "that's all" and the like."""
    text = _IDIOM.sub("that", sentence.text)
    return (
        not sentence.spans
        and _REACTION_WORDS.issuperset(words(text))
        and not _NOT_A_REACTION.search(_ALL_DONE.sub("all", text))
    )


def points_back(text: str) -> bool:
    """Whether a word other than a personal pronoun may lean on the history."""
    return bool(_POINTER.search(_IDIOM.sub(" _ ", text)))


def is_self_contained(text: str) -> bool:
    return not points_back(text) and not PRONOUN.search(_IDIOM.sub(" _ ", text))


def is_new_request(sentence: Message) -> bool:
    """A request that says what it is for: "I also need a hotel in Paris"."""
    text = without_lead(sentence).text
    slots = {span.slot for span in sentence.spans}
    if slots & NAME_SLOTS.keys():
        says_what = True
    elif "weather" in text.lower():
        says_what = bool(slots & CITY_SLOTS)
    else:
        says_what = bool(_NEW_THING.search(text))
    asks = _REQUEST.search(text) or (_QUESTION.search(text) and kinds_in(text))
    return says_what and bool(asks) and is_self_contained(text) and not _TWO_ASKS.search(text)


def names_its_thing(sentence: Message) -> bool:
    """One question or request with a noun for its thing: "When does the bus leave?"."""
    text = without_lead(sentence).text
    return (
        bool(_KNOWN_THING.search(text) and (_QUESTION.search(text) or _REQUEST.search(text)))
        and not ("weather" in text.lower() or _TWO_ASKS.search(text))
        and is_self_contained(
            re.sub(r"\bthe (?:address|number|location|venue) (?:of|for)", "", text)
        )
    )


def _part(message: Message, start: int, end: int) -> Message:
    spans = (
        Span(span.slot, span.start - start, span.end - start, span.value)
        for span in message.spans
        if start <= span.start and span.end <= end
    )
    return Message(message.text[start:end], tuple(spans))
