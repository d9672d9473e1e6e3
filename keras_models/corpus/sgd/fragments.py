"""Turns that are only a value, and mean the previous request with that value in it."""

import re
from random import Random

from keras_models.corpus.casing import upper_opening
from keras_models.corpus.sgd.completeness import (
    is_new_request,
    is_reaction,
    sentences,
    without_lead,
)
from keras_models.corpus.sgd.dialogues import (
    CITY_SLOTS,
    DESTINATION_SLOTS,
    ORIGIN_SLOTS,
    Message,
    Span,
    kinds_in,
)

_DATE_SLOTS = {
    "date",
    "show_date",
    "departure_date",
    "leaving_date",
    "appointment_date",
    "event_date",
    "pickup_date",
    "visit_date",
}
_SWAPPABLE = CITY_SLOTS | _DATE_SLOTS | {"cuisine", "genre", "directed_by", "artist", "time"}
_ASKS_FOR = {
    "in": r"\b(?:where|city|area|location)\b",
    "on": r"\b(?:when|date|day)\b",
    "at": r"\btime\b",
    "to": r"\b(?:to|going|destination|headed|heading)\b",
    "from": r"\b(?:from|departure|departing|origin)\b",
}
_PREPOSITION = re.compile(r"\b(?:in|on|at|for|near|around|by) $")
_FOLLOW_UPS = ("What about {}?", "How about {}?", "And {}?", "what about {}", "And what about {}?")


def last_request(message: Message) -> Message | None:
    """The turn's one request, if it is a single clause that a further detail can end."""
    asked = [part for part in sentences(message) if not is_reaction(part)]
    if len(asked) != 1 or not is_new_request(asked[0]):
        return None
    request = without_lead(asked[0])
    loose = (
        r"[,;]|[.?!].|\b(?:and|but|that|which|because|so|if|as|please|too|also)\W*\b(?<!^please )"
    )
    if re.search(loose, request.text, re.I) or re.search(
        r"\b(?:in|at|to|for|too|please|also|well)\W*$", request.text
    ):
        return None
    return request._replace(text=upper_opening(request.text))


def short_answer(
    request: Message, question: Message, answer: Message, rng: Random
) -> tuple[str, str] | None:
    """Cut an answer down to its one value: "Oslo." means "Find a hotel in Oslo."."""
    if len(answer.spans) != 1 or question.spans or question.text.count("?") != 1:
        return None
    value = answer.spans[0]
    preposition = _preposition(value, request)
    if (
        not preposition
        or not re.search(_ASKS_FOR[preposition], question.text, re.I)
        or any(_preposition(span, request) == preposition for span in request.spans)
        or (
            preposition == "in"
            and re.search(r"\b(?:near\w*|area|town|city|around)\b", request.text)
        )
    ):
        return None
    bare = re.match(r"today|tomorrow|day after|later|next|this", value.value, re.I)
    if preposition in ("in", "to", "from"):
        value = value._replace(value=upper_opening(value.value))
    detail = value.value if bare else f"{preposition} {value.value}"
    said = rng.choice((value.value, value.value, detail))
    body = request.text.rstrip(".?! ")
    mark = "?" if request.text.endswith("?") and not body.startswith(("I ", "I'")) else "."
    courtesy, ending = rng.choice(("", "", "", ", please")), rng.choice((".", ".", ""))
    if body.startswith("Please"):
        courtesy = ""
    return (
        f"{upper_opening(said)}{courtesy}{ending}",
        f"{body} {detail}{courtesy}{ending and mark}",
    )


def follow_up(
    request: Message, reply: Message, values: dict[str, list[str]], rng: Random
) -> tuple[str, str] | None:
    """Ask again with one value changed: "What about Lima?"."""
    spans = [span for span in request.spans if span.slot in _SWAPPABLE]
    asks_for_detail = re.search(
        r"\b(?:what|which|where|when|how many|do you|confirm)\b(?! about)", reply.text, re.I
    )
    if not spans or asks_for_detail:
        return None
    span = rng.choice(spans)
    value = rng.choice(values[span.slot])
    before, after = request.text[: span.start], request.text[span.end :]
    preposition = _PREPOSITION.search(before)
    clumsy = re.search(r"\ban? $|\bthe $", before) or (span.slot in _DATE_SLOTS and not preposition)
    if clumsy or not before or value.lower() in f"{request.text} {reply.text}".lower():
        return None
    if span.slot in _DATE_SLOTS and re.match(r"to|day|later", value, re.I):
        before, preposition = before.removesuffix("on "), None
    said = preposition.group() + value if preposition and rng.random() < 0.3 else value
    return rng.choice(_FOLLOW_UPS).format(said), before + value + after


def _preposition(span: Span, request: Message) -> str | None:
    if span.slot in DESTINATION_SLOTS:
        return "to" if kinds_in(request.text) & {"flight", "bus", "ride"} else "in"
    slots = {
        "in": CITY_SLOTS,
        "on": _DATE_SLOTS,
        "from": ORIGIN_SLOTS,
        "at": {"time", "appointment_time"},
    }
    return next((word for word, group in slots.items() if span.slot in group), None)
