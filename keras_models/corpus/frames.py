"""Conversations improvised from frames: sentences about a kind of thing, with typed slots.

A script fixes its wording, and a model can learn it by heart. Here any sentence may follow any
other, so that only the structure is left to learn. The format is described in docs/corpus.md.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import NamedTuple

from gecor_infer.example import Example, Slot
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.corpus.casing import upper_opening
from keras_models.corpus.script import Cast, Script, choose, read_scripts
from keras_models.corpus.sentence import SLOT, Sentence

FOLDER = Path(__file__).parent / "kinds"

_STATEMENT = re.compile(r"(<x>|I\b|My |Something ).*\.")
_PEOPLE = {"man": "he", "woman": "she"}
_ORDINALS = ("first", "second", "third", "fourth")
_DIGIT_ORDINALS = ("1st", "2nd", "3rd", "4th")
_ITEMS = ("{n}. {name}", "- {name}", "{n}) {name}", "{n}. **{name}**", "* **{name}**", "### {name}")


class Topic(NamedTuple):
    kind: Script
    name: str
    pronoun: str


def all_kinds() -> list[Script]:
    return [kind for path in sorted(FOLDER.glob("*.txt")) for kind in read_scripts(path)]


def improvise(kinds: Sequence[Script], rng: Random) -> list[Example]:
    """An example for each user turn of one conversation."""
    talk = _Conversation(kinds, rng)
    if talk.has_topic and rng.random() < 0.2:
        return talk.open_without_antecedent()
    talk.change_subject()
    moves = {
        talk.ask_again: 30,
        talk.refer: 27,
        talk.change_subject: 12,
        talk.name_another: 12,
        talk.pick_from_offers: 10,
        talk.question_news: 5,
        talk.narrow_down: 5,
        talk.tempt: 17,
        talk.ask_two_things: 5,
    }
    for move in rng.choices(list(moves), list(moves.values()), k=rng.randint(1, 4)):
        move()
    return talk.examples


def _indefinite(noun: str) -> str:
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def _lowered(text: str) -> str:
    return text if re.match(r"I\b", text) else text[0].lower() + text[1:]


class _Conversation:
    def __init__(self, kinds: Sequence[Script], rng: Random) -> None:
        self.examples: list[Example] = []
        self._kinds = kinds
        self._rng = rng
        self._history: list[Message] = []
        self._topic = self._new_topic(rng.choice(kinds))
        self._bystander: Topic | None = None
        """Someone whom the last exchange named, and whose pronoun is not the topic's."""
        self._last: tuple[Sentence, str] | None = None
        """What "what about" would ask again, and the frame of its reply."""

    @property
    def has_topic(self) -> bool:
        return bool(self._topic.name)

    def open_without_antecedent(self) -> list[Example]:
        """With nothing to refer to, a pronoun stays."""
        said = self._sentence(about_topic=True)[0].leaning(self._rng)
        return [Example((), said, said, f"frames/{self._topic.kind.name}")]

    def change_subject(self) -> None:
        self._topic = self._new_topic(self._rng.choice(self._kinds))
        self._say_in_full()

    def name_another(self) -> None:
        if self._rng.random() < 0.7:
            self._topic = self._new_topic(self._topic.kind)
        self._say_in_full()

    def refer(self) -> None:
        if self._bystander and self._rng.random() < 0.7:
            self._topic = self._bystander
        if not self._is_named():
            return self._say_in_full()
        sentence, reply = self._sentence(about_topic=True)
        self._exchange(sentence.leaning(self._rng), sentence, reply)

    def ask_again(self) -> None:
        """The same sentence with one slot changed or added."""
        if not self._last:
            return
        sentence, reply = self._last
        slots = SLOT.findall(sentence.frame)
        states = _STATEMENT.fullmatch(sentence.frame) and not sentence.optional_slots()
        if not slots or states or "rival" in slots:
            return
        slot = self._rng.choice([*slots, *sorted(sentence.omitted)])
        if slot in ("x", "a"):
            self._topic = self._new_topic(self._topic.kind)
            changed = self._topic_values()
        else:
            changed = {slot: self._value(slot, unlike=sentence.values[slot])}
        values, omitted = {**sentence.values, **changed}, sentence.omitted - {slot}
        sentence = Sentence(sentence.frame, values, self._topic.pronoun, omitted)
        alike = sum(name.rstrip("2") == slot.rstrip("2") for name in slots) > 1
        if re.search(rf"\bthe <{slot}> [a-z]", sentence.frame) and self._rng.random() < 0.6:
            words = f"the {sentence.values[slot]} one"
        else:
            words = sentence.fragment(slot, self._rng, 1 if alike else 0.4)
        self._exchange(self._wording("<again>", words), sentence, reply)

    def pick_from_offers(self) -> None:
        kind, rng = self._topic.kind, self._rng
        if "plural" not in kind.lists:
            return
        count = rng.choice((1, 2, 2, 2, 3, 3, 4))
        offers = list({t.name: t for t in (self._new_topic(kind) for _ in range(count))}.values())
        request = self._wording("<request>", self._value("plural"))
        self._user(request, request)
        self._history.append(Message(ASSISTANT, self._listing([offer.name for offer in offers])))
        place = rng.randrange(len(offers))
        self._topic = offers[place]
        sentence, reply = self._sentence(about_topic=True)
        if len(offers) == 1:
            said = sentence.leaning(rng)
        else:
            said = sentence.text(sentence.frame.replace("<x>", self._ordinal(place, len(offers))))
        self._exchange(said, sentence, reply)

    def question_news(self) -> None:
        """The assistant adds a statement, and a bare question word asks about it."""
        if "news" not in self._topic.kind.lists or not self._is_named():
            return
        verb, rest, question = self._fill("<news>;<news:2>;<news:3>").split(";")
        news = self._wording("<telling>", f"{self._as_heard(self._topic.name)} {verb} {rest}")
        self._history[-1] = Message(ASSISTANT, news)
        self._aside(f"{question}?", f"{question} {verb} {self._topic.name} {rest}?", "<shrug>")

    def narrow_down(self) -> None:
        """A "one" stands for what the user asked for, not for the assistant's last noun."""
        rng = self._rng
        single, plural = self._fill("<sought>;<sought:2>").split(";")
        many, quality = rng.random() < 0.5, self._value("quality")
        asked = plural if many and rng.random() < 0.7 else single
        request = self._wording("<wanting>", asked if asked == plural else _indefinite(asked))
        self._aside(request, request, "<narrowing>")
        wording = self._fill("<wanting>")
        said, meant = f"{quality} {'ones' if many else 'one'}", f"{quality} {asked}"
        if not many:
            said, meant = _indefinite(said), _indefinite(meant)
        said, meant = (upper_opening(wording.replace("_", words)) for words in (said, meant))
        self._aside(said, meant, "<confirmed>")

    def tempt(self) -> None:
        """A complete turn with an empty "it", an idiom, or a "no" or "sorry" that is meant."""
        said = self._wording("<tempting>")
        self._aside(said, said, "<shrug>")

    def ask_two_things(self) -> None:
        """A pronoun for something in the same turn stays."""
        self._topic = self._new_topic(self._rng.choice([k for k in self._kinds if "x" in k.lists]))
        first, second = (self._sentence(about_topic=True)[0] for _ in range(2))
        opening, rest = first.text(), second.leaning(self._rng)
        if opening[-1] == rest[-1] and self._rng.random() < 0.6:
            opening, rest = opening[:-1] + self._rng.choice((" and", ", and")), _lowered(rest)
        self._aside(f"{opening} {rest}", f"{opening} {rest}", "<shrug>")

    def _aside(self, said: str, meant: str, reply: str) -> None:
        """An exchange that "what about" cannot repeat."""
        self._user(said, meant)
        self._history.append(Message(ASSISTANT, self._wording(reply)))
        self._last = self._bystander = None

    def _say_in_full(self) -> None:
        sentence, reply = self._sentence(about_topic=False)
        said = sentence.text()
        if self._history and not sentence.frame.startswith("<") and self._rng.random() < 0.2:
            opener = self._value("opener")
            said = f"{opener} {said if opener.endswith('.') else _lowered(said)}"
            return self._aside(said, said, "<shrug>")
        self._exchange(said, sentence, reply)

    def _exchange(self, said: str, sentence: Sentence, reply: str) -> None:
        """The user's turn, the assistant's questions about what a request lacks, and its reply."""
        self._user(said, sentence.text(), sentence)
        while sentence.frame.endswith(".") and sentence.omitted and self._rng.random() < 0.6:
            slot = self._rng.choice(sorted(sentence.omitted))
            sentence = replace(sentence, omitted=sentence.omitted - {slot})
            preposition, _ = sentence.phrase(slot)
            names = (f"asking_{preposition}_{slot}".rstrip("2"), f"asking_{slot}".rstrip("2"))
            question = next(name for name in names if name in self._topic.kind.lists)
            self._history.append(Message(ASSISTANT, self._value(question)))
            answer = sentence.fragment(slot, self._rng, 0.3)
            self._user(self._wording("<answering>", answer), sentence.text(), sentence)

        own = {
            slot: self._value(slot) for slot in SLOT.findall(reply) if slot not in sentence.values
        }
        heard = {"x": self._as_heard(self._topic.name)}
        answered = Sentence(reply, {**sentence.values, **own, **heard}, sentence.pronoun)
        self._history.append(Message(ASSISTANT, answered.text()))
        self._last = sentence, reply
        self._bystander = self._bystander_among(answered.values)

    def _user(self, said: str, meant: str, sentence: Sentence | None = None) -> None:
        slots = tuple(
            Slot(value, self._value(slot, unlike=value))
            for slot, value in (sentence.values.items() if sentence else ())
            if value and value in said and slot != "a"
        )
        name = f"frames/{self._topic.kind.name}"
        self.examples.append(Example(tuple(self._history), said, meant, name, slots))
        self._history.append(Message(USER, said))

    def _sentence(self, about_topic: bool) -> tuple[Sentence, str]:
        """A frame of the topic's kind, filled, and the frame of its reply."""
        lines, rng = self._topic.kind.lines, self._rng
        pairs = [
            (frame.content, reply.content)
            for frame, reply in zip(lines[::2], lines[1::2], strict=True)
            if "<x>" in frame.content or not about_topic
        ]
        frame, reply = (choose(text, rng) for text in rng.choice(pairs))
        values = {slot: self._value(slot) for slot in SLOT.findall(frame) if slot != "a"}
        sentence = Sentence(frame, values | self._topic_values(), self._topic.pronoun)
        omitted = frozenset(slot for slot in sentence.optional_slots() if rng.random() < 0.6)
        return replace(sentence, omitted=omitted), reply

    def _is_named(self) -> bool:
        """Whether the last thing that the user asked was about the topic, or its reply names it."""
        name = self._topic.name.lower().removeprefix("the ").removeprefix("my ")
        recent = self.examples[-1].rewrite + self._history[-1].content
        return self.has_topic and name in recent.lower()

    def _bystander_among(self, values: Mapping[str, str]) -> Topic | None:
        for slot, name in values.items():
            if pronoun := _PEOPLE.get(self._list_for(slot)):
                people = [kind for kind in self._kinds if kind.subject.startswith("people")]
                kind = self._topic.kind if slot == "rival" else self._rng.choice(people)
                return Topic(kind, name, pronoun)
        return None

    def _new_topic(self, kind: Script) -> Topic:
        """One that has not just come up. A kind without a list @x has a nameless topic."""
        while True:
            entry = self._rng.choice(kind.lists.get("x", [""]))
            name, _, pronoun = Cast(kind.lists, self._rng).fill(entry).partition(";")
            if not name or not any(name in turn.content for turn in self._history[-4:]):
                return Topic(kind, name, pronoun.strip() or "it")

    def _topic_values(self) -> dict[str, str]:
        name = self._topic.name
        return {"x": name, "a": _indefinite(re.sub("^(the|my) ", "", name))}

    def _list_for(self, slot: str) -> str:
        if slot == "rival":
            return "woman" if self._topic.pronoun == "he" else "man"
        return slot.rstrip("2")

    def _value(self, slot: str, unlike: str = "") -> str:
        cast = Cast(self._topic.kind.lists, self._rng)
        value = cast.fill(f"<{self._list_for(slot)}>")
        return cast.fill(f"<{self._list_for(slot)}2>") if value == unlike else value

    def _wording(self, slots: str, words: str = "") -> str:
        """An entry of a list of wordings, with the words in place of its underscore."""
        return upper_opening(self._fill(slots).replace("_", words))

    def _fill(self, slots: str) -> str:
        return Cast(self._topic.kind.lists, self._rng).fill(slots)

    def _listing(self, names: Sequence[str]) -> str:
        rng = self._rng
        if len(names) == 1:
            return self._wording("<offering>", names[0])
        if rng.random() < 0.55:
            last = rng.choice((" and ", " or ", ", and ", ", or ")[: 2 if len(names) == 2 else 4])
            return self._wording("<offering>", ", ".join(names[:-1]) + last + names[-1])
        item, mark = rng.choice(_ITEMS), rng.choice(("", ": ", " - ", " – "))
        lines = (
            item.format(n=n, name=name) + (mark and mark + self._value("praise"))
            for n, name in enumerate(names, 1)
        )
        return "\n".join((self._wording("<heading>"), *lines))

    def _ordinal(self, place: int, count: int) -> str:
        ways = [f"the {_ORDINALS[place]} one"] * 5
        ways += [f"the {_ORDINALS[place]}", f"the {_ORDINALS[place]} option"]
        ways += [f"the {_DIGIT_ORDINALS[place]} one", f"number {place + 1}", f"option {place + 1}"]
        ways += ["the last one"] * 3 * (place == count - 1)
        ways += [("the former", "the latter")[place]] if count == 2 else []
        return self._rng.choice(ways)

    @staticmethod
    def _as_heard(name: str) -> str:
        return re.sub("^my ", "your ", name)
