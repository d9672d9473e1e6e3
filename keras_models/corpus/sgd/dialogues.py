"""Reading the dialogues, and following what each is about from turn to turn."""

import json
import re
from dataclasses import dataclass
from typing import NamedTuple

from keras_models.datasets.files import read_lines

REACH = 6
"""How many turns back an antecedent may be."""

NAME_SLOTS = {
    "restaurant_name": "restaurant",
    "hotel_name": "hotel",
    "stylist_name": "salon",
    "dentist_name": "dentist",
    "doctor_name": "doctor",
    "property_name": "apartment",
    "attraction_name": "attraction",
    "event_name": "event",
    "title": "movie",
    "movie_name": "movie",
    "song_name": "song",
    "car_name": "car",
}
CITY_SLOTS = {"city", "city_of_event", "location", "area", "where_to", "pickup_city"}
DESTINATION_SLOTS = {"destination", "destination_city", "to_location"}
ORIGIN_SLOTS = {"origin", "origin_city", "from_location"}

NOUNS = {
    "restaurant": "restaurant|eatery",
    "hotel": "hotel",
    "salon": "salon|stylist",
    "dentist": "dentist",
    "doctor": "doctor|dermatologist|gynecologist|ophthalmologist",
    "apartment": "apartment|property",
    "attraction": "attraction",
    "event": "event|concert|game|match",
    "movie": "movie|film",
    "song": "song|track",
    "car": "car",
    "flight": "flight",
    "bus": "bus",
    "ride": "ride|cab|taxi",
    "other": "weather|balance|house",
}
"""Each kind of thing, and the nouns that people use for it."""
VENUES = {"restaurant", "hotel", "salon", "dentist", "doctor", "apartment", "attraction"}
VEHICLES = {"flight", "bus", "ride", "car"}

_NOUN = re.compile(
    rf"\b(?:{'|'.join(f'(?P<{kind}>{nouns})' for kind, nouns in NOUNS.items())})(?:e?s)?\b", re.I
)
_VEHICLE = re.compile(
    r"\b(?:(?:\w+ Airlines|shared|luxury|rental) )?(?:flight|bus|ride|cab|taxi|car)\b"
)


class Span(NamedTuple):
    slot: str
    start: int
    end: int
    value: str


class Message(NamedTuple):
    """The user speaks at even positions of a dialogue, and the assistant at odd ones."""

    text: str
    spans: tuple[Span, ...]


class Thing(NamedTuple):
    kind: str
    phrase: str
    """Its name, or "the flight"."""
    position: int
    """Of the message that last gave the phrase."""


@dataclass(frozen=True, slots=True)
class Focus:
    """What a pronoun would mean; None where that is unclear."""

    thing: Thing | None = None
    city: Thing | None = None

    def within_reach(self, position: int) -> "Focus":
        return Focus(
            *(t if t and position - t.position <= REACH else None for t in (self.thing, self.city))
        )

    def after(self, message: Message, position: int) -> "Focus":
        return Focus(_thing(self.thing, message, position), _city(self.city, message, position))


def read_dialogues() -> dict[str, list[Message]]:
    return {
        f"sgd/{row['id']}": [
            Message(text, tuple(Span(slot, i, j, text[i:j]) for slot, i, j in spans))
            for _, text, spans in row["turns"]
        ]
        for row in map(json.loads, read_lines("sgd/train.slim.jsonl"))
    }


def kinds_in(text: str) -> set[str]:
    return {found.lastgroup for found in _NOUN.finditer(text) if found.lastgroup}


def _thing(current: Thing | None, message: Message, position: int) -> Thing | None:
    from_user = position % 2 == 0
    names = {(NAME_SLOTS[s.slot], s.value) for s in message.spans if s.slot in NAME_SLOTS}
    if len(names) > 1:
        return None
    if names:
        kind, name = names.pop()
        if from_user and current and name.lower() in current.phrase.lower():
            return current
        return Thing(kind, f"the {name}" if kind == "car" else name, position)

    kinds = kinds_in(message.text)
    if len(kinds) == 1 and kinds <= VEHICLES and (vehicle := _VEHICLE.search(message.text)):
        if current and current.kind in kinds and current.phrase[4:].istitle():
            return current
        return Thing(next(iter(kinds)), f"the {vehicle.group()}", position)
    if current and kinds - {current.kind} and (from_user or kinds & VEHICLES):
        return None
    # A request for something else may be answered without a name.
    if from_user and re.search(r"\b(?:else|another|other|find|search)\b", message.text, re.I):
        return current if current and current.kind in VEHICLES and kinds else None
    return current


def _city(current: Thing | None, message: Message, position: int) -> Thing | None:
    cities = {s.value for s in message.spans if s.slot in CITY_SLOTS | DESTINATION_SLOTS}
    if not cities:
        return current
    city = cities.pop()
    # The destination of a ride is an address.
    return None if cities or re.search(r"\d", city) else Thing("city", city, position)
