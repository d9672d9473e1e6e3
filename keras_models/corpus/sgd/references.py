"""Resolving a sentence's reference to the focus, and making such references out of full ones."""

import re
from collections.abc import Iterator
from functools import cache
from random import Random

from keras_models.corpus.sgd.completeness import PRONOUN, points_back
from keras_models.corpus.sgd.dialogues import (
    CITY_SLOTS,
    NAME_SLOTS,
    NOUNS,
    VEHICLES,
    VENUES,
    Focus,
    Message,
    Thing,
    kinds_in,
)

_COST = r"(?:total |ticket )?(?:cost|price|fare)"
_VENUE_DETAIL = (
    r"(?:street |exact )?address|(?:(?:tele)?phone|contact)(?: number)?|number|location|rent"
    r"|(?:average |user |star )?rating|price range|(?:price|cost) per night|cuisine"
)
_DETAILS = {
    **dict.fromkeys(VENUES, _VENUE_DETAIL),
    **dict.fromkeys(
        VEHICLES,
        rf"{_COST}|(?:arrival|departure|destination|origin) (?:time|airport|station)|duration",
    ),
    "event": r"(?:start(?:ing)? )?time|venue|date",
    "movie": r"genre|director|show ?times?",
    "song": r"genre|artist|album|(?:release )?year",
}

# Contexts in which "it", written as "_", can only be the thing under discussion.
_HOW_MUCH = r"how (?:much|expensive|pricey|costly) (?:is|does|will|would) _"
_VENUE_QUALITY = "unisex|furnished|expensive|pricey|costly|cheap|child|kid|good|located|pet|rated"
_VEHICLE_QUALITY = "refundable|red|redeye|leaving|departing|arriving|going to (?!be|take)|overnight"
_VENUE_IT = (
    _HOW_MUCH,
    "where is _",
    "(?:does|will) _ (?:have|allow|serve|offer|provide|come|cost)",
    f"is _ (?:an? |very )?(?:{_VENUE_QUALITY})",
    f"(?:if|whether) _ (?:has|allows|serves|offers|is (?:an? )?(?:{_VENUE_QUALITY}))",
    "(?:visit|see) _",
)
_VEHICLE_IT = (
    _HOW_MUCH,
    "(?:does|will|would) _ (?:arrive|depart|leave|land|cost|go|get|have|fly|stop)",
    "(?:before|until|till) _ (?:arrives|gets)",
    f"is _ (?:an? )?(?:{_VEHICLE_QUALITY})",
    f"_ (?:is|be) (?:an? )?(?:{_VEHICLE_QUALITY}|here)",
    "(?:book|reserve|pick|drop|return) _",
)
_IT = {
    **dict.fromkeys(VENUES, _VENUE_IT),
    **dict.fromkeys(VEHICLES, _VEHICLE_IT),
    "event": (
        "(?:does|will) _ (?:start|begin|take place|be held)",
        "(?:where|when) (?:is|will) _",
        "is _ (?:taking place|being held|happening|located|starting)",
        "(?:add|put|attend|tickets? (?:for|to)) _",
    ),
    "movie": (
        "(?:watch|play|see|start|watching|rent|directed|genre is) _",
        "is _ (?:playing|showing|directed)",
        "does _ (?:start|play|show)",
    ),
    "song": (
        "(?:play|hear|listen to|start|cast|playing|sings) _",
        "(?:genre|album|music|year) (?:is|was) _",
        "(?:is|was|did) _ (?:released|come|from|by)",
    ),
}
_SINGULAR = {"do": "does", "are": "is", "have": "has"}
_GETTING_THERE = r"\b(?:cab|taxi|ride)\b.*?\b(?:get|go|take|me|us|cab|taxi|ride)"
_SOUGHT_IN_A_CITY = (
    r"\b(?:weather|hotels?|attractions?|restaurants?|houses?|movies?|events?|to do|to eat|to stay"
    r"|rental car|apartments?)\b(?:(?!\b(?:is|are|get|go|going|be|i'm|am|to|for|in|from)\b).)*?"
)
_COMPOUND = re.compile(
    r" (?:ticket|time|station|fare|price|address|name|date|venue|location|phone|number|rating|ride"
    r"|room|genre|duration|type|departure|arrival|show ?time|start(?:ing)? time|rent)s?\b"
)
_SECOND_CLAUSE = re.compile(r"\w,? and (?:wh\w+|how|is|are|do|does|can|if)\b", re.I)
_TAKES_IT = re.compile(
    r"\b(?:watch|see|play|book|reserve|visit|add|put|rent|directed|hear|listen to|of|for|about) $",
    re.I,
)

Edit = tuple[int, int, str]


def resolve(sentence: str, focus: Focus) -> tuple[str, Thing] | None:
    """The sentence with its first reference spelled out, and the referent; None if unsure."""
    edits = (
        [(edit, focus.thing) for edit in _thing_edits(sentence, focus.thing)] if focus.thing else []
    )
    if focus.city:
        edits += [(edit, focus.city) for edit in _city_edits(sentence, focus.city)]
    if not edits:
        return None
    (start, end, text), thing = min(edits)
    before, after = sentence[:start], sentence[end:]
    rest = re.sub(
        r"\bthe (?:address|number|location|venue)\b", "", f"{before} _ {after}", flags=re.I
    )
    if PRONOUN.search(before) or points_back(rest) or thing.phrase.lower() in sentence.lower():
        return None
    # In "Are pets allowed, and what is the rent?" the first clause lacks the thing too.
    if _SECOND_CLAUSE.search(sentence, 0, end):
        return None
    if thing.kind == "city" and PRONOUN.search(after):
        return None
    return _splice(sentence, (start, end, text)), thing


def corrupt(sentence: Message, focus: Focus, rng: Random) -> tuple[str, str] | None:
    """From a complete sentence that mentions the focus, what might be said and what that means."""
    pairs = list(_corruptions(sentence, focus))
    return rng.choice(pairs) if pairs else None


@cache
def _rules(kind: str) -> list[tuple[re.Pattern[str], str]]:
    """Patterns whose group "x" gives way to a template, in which {} is the thing."""
    detail = rf"(?:{_DETAILS[kind]})"
    owner = "their|its|his|her" if kind in VENUES else "its"
    rules = [
        (rf"\b(?P<x>{owner}) {detail}\b", "{}'s"),
        (rf"\b{detail} (?:of|for) (?P<x>it)\b", "{}"),
        (
            rf"(?:\b(?:what|whats|what's|is|are|me|know|have|get|need|find|provide|about|and))"
            rf" the {detail}"
            rf"(?:(?:,|,? and) (?:the )?{detail})*(?P<x>)"
            r"(?=(?:,? please| as well| too)?[.?! ]*$"
            r"|,? and (?:do|does|is|are|if|whether|can|how)\b)",
            " of {}",
        ),
        (r"\b(?:like|take|want|book|play|watch|with|for) (?P<x>(?:that|this) one)\b", "{}"),
        *((rf"\b{it.replace('_', '(?P<x>it)')}\b", "{}") for it in _IT[kind]),
    ]
    if kind in VENUES:
        rules += [
            *((rf"\b(?P<x>{plural} they)\b", f"{one} {{}}") for plural, one in _SINGULAR.items()),
            *(
                (rf"\b(?:if|whether) (?P<x>they {plural})\b", f"{{}} {one}")
                for plural, one in _SINGULAR.items()
            ),
            (r"\b(?:will|can|would) (?P<x>they)\b", "{}"),
            (r"\b(?:call|contact|reach|visit|appointment with|number for) (?P<x>them)\b", "{}"),
            (
                r"\b(?:reservation|table|appointment|allowed|music|alcohol|liquor|wifi)"
                r" (?P<x>there)\b",
                "at {}",
            ),
        ]
    if kind in {"dentist", "doctor"}:
        rules += [
            (r"\b(?:is|does|can|will) (?P<x>s?he)\b", "{}"),
            (r"\b(?:with|see|call|contact) (?P<x>him|her)\b(?! (?:office|number))", "{}"),
        ]
    return [(re.compile(pattern, re.I), template) for pattern, template in rules]


def _thing_edits(sentence: str, thing: Thing) -> Iterator[Edit]:
    kinds = kinds_in(sentence)
    if kinds == {"ride"} and thing.kind in VENUES:
        if found := re.search(rf"{_GETTING_THERE} (?P<x>there)\b", sentence, re.I):
            yield *found.span("x"), f"to {thing.phrase}"
    elif not re.search(rf"\b(?:the|this|that) (?:{NOUNS[thing.kind]})\b", sentence, re.I) and (
        kinds <= {thing.kind}
    ):
        for pattern, template in _rules(thing.kind):
            if found := pattern.search(sentence):
                text = template.format(thing.phrase)
                if not text.endswith("'s's"):
                    yield *found.span("x"), text


def _city_edits(sentence: str, city: Thing) -> Iterator[Edit]:
    pattern = rf"{_SOUGHT_IN_A_CITY} (?P<x>(?:over )?there)\b"
    if (found := re.search(pattern, sentence, re.I)) and not re.search(
        r"\b(?:cab|taxi|ride|bus|flight|around|near|reserv\w+|book"
        r"|the (?:hotel|restaurant|house))\b",
        sentence,
        re.I,
    ):
        yield *found.span("x"), f"in {city.phrase}"


def _corruptions(sentence: Message, focus: Focus) -> Iterator[tuple[str, str]]:
    text, thing = sentence.text, focus.thing
    if focus.city:
        for span in sentence.spans:
            repeats = span.slot in CITY_SLOTS and span.value.lower() == focus.city.phrase.lower()
            if repeats and text[: span.start].endswith(" in ") and _ends_phrase(text, span.end):
                meant = _splice(text, (span.start, span.end, focus.city.phrase))
                yield _splice(text, (span.start - len("in "), span.end, "there")), meant
    if not thing:
        return

    mentions = [
        (span.start, span.end)
        for span in sentence.spans
        if span.slot in NAME_SLOTS and span.value.lower() in thing.phrase.lower()
    ]
    noun = rf"\b(?:the|this|that) (?:{NOUNS[thing.kind]})\b"
    mentions += [found.span() for found in re.finditer(noun, text, re.I)]
    if len(mentions) != 1:
        return
    start, end = mentions[0]
    before, after = text[:start], text[end:]
    if re.search(r"\b(?:the|movie|film|song|called|named) $", before, re.I):
        return
    meant = _splice(text, (start, end, thing.phrase))
    if after.startswith("'s "):
        yield (
            _splice(text, (start, end + len("'s"), "their" if thing.kind in VENUES else "its")),
            meant,
        )
    elif re.search(r"\b(?:is|does|will|was|did|would) $", before, re.I):
        # "What time is it?" and "How long is it?" do not ask about the thing itself.
        if not _COMPOUND.match(after) and not re.search(r"\b(?:time|long) is $", before, re.I):
            yield _splice(text, (start, end, "it")), meant
    elif _ends_phrase(text, end):
        if owned := re.search(rf"\b(?:{_DETAILS[thing.kind]})( of )$", before, re.I):
            yield _splice(text, (owned.start(1), end, "")), meant
        if thing.kind in VENUES and before.endswith(" at "):
            yield _splice(text, (start - len("at "), end, "there")), meant
        elif _TAKES_IT.search(before):
            yield _splice(text, (start, end, "it")), meant


def _ends_phrase(text: str, end: int) -> bool:
    return bool(
        re.match(
            r"\s*[.?!]*$|, please"
            r"| (?:on|in|at|for|to|with|without|and|now|please|today|tomorrow)\b",
            text[end:],
        )
    )


def _splice(sentence: str, edit: Edit) -> str:
    start, end, text = edit
    if start == 0 and sentence[0].isupper():
        text = text[0].upper() + text[1:]
    return sentence[:start] + text + sentence[end:]
