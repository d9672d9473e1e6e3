"""Real dialogue from Schema-Guided Dialogue, labelled by rule. Doubtful turns get no label."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from random import Random

from gecor_infer.example import Example, Slot, alternating
from keras_models.corpus.sgd.completeness import (
    is_new_request,
    is_reaction,
    names_its_thing,
    sentences,
)
from keras_models.corpus.sgd.dialogues import REACH, Focus, Message, read_dialogues
from keras_models.corpus.sgd.fragments import follow_up, last_request, short_answer
from keras_models.corpus.sgd.references import corrupt, resolve
from keras_models.datasets.words import is_reachable

_MOST_REPEATS = 12
"""Of one complete turn: "Thank you." would otherwise be a tenth of the data."""
_REWRITES_AS_TURNS = 0.4
"""The share of rewrites that also serve as complete turns, after the same history."""

Pair = tuple[str, str]


def examples(rng: Random) -> list[Example]:
    dialogues = read_dialogues()
    values = defaultdict(list)
    for dialogue in dialogues.values():
        for message in dialogue[::2]:
            for span in message.spans:
                values[span.slot].append(span.value)

    result = []
    repeats: Counter[str] = Counter()
    for name in rng.sample(list(dialogues), len(dialogues)):
        dialogue = dialogues[name]
        for position, (said, meant) in _labels(dialogue, values, rng):
            repeats[said] += said == meant
            if said == meant and repeats[said] > _MOST_REPEATS:
                continue
            history = dialogue[max(0, position - REACH - 2) : position]
            slots = tuple(
                Slot(span.value, rival)
                for span in dialogue[position].spans
                if span.value in said
                and (rival := rng.choice(values[span.slot])).lower() != span.value.lower()
            )
            texts = [message.text for message in history]
            result.append(Example(alternating(texts), said, meant, name, slots))
    return [example for example in result if is_reachable(example)]


def _labels(
    dialogue: list[Message], values: dict[str, list[str]], rng: Random
) -> Iterator[tuple[int, Pair]]:
    """What the user said or might have said at each position, and what that means."""
    yield 0, (dialogue[0].text, dialogue[0].text)
    focus = Focus()
    for position in range(2, len(dialogue), 2):
        previous, reply, message = dialogue[position - 2 : position + 1]
        focus = focus.after(previous, position - 2).after(reply, position - 1)
        pairs = list(_turn(message, focus.within_reach(position), rng))
        if request := last_request(previous):
            answer = short_answer(request, reply, message, rng)
            pairs += filter(None, (answer, follow_up(request, reply, values, rng)))
        for said, meant in pairs:
            yield position, (said, meant)
            if meant not in (said, message.text) and rng.random() < _REWRITES_AS_TURNS:
                yield position, (meant, meant)


def _turn(message: Message, focus: Focus, rng: Random) -> Iterator[Pair]:
    """The turn as it is, if every sentence is understood, and a corruption if it is complete."""
    text = message.text
    parts = [part for part in sentences(message) if not is_reaction(part)]
    complete = [is_new_request(part) or names_its_thing(part) for part in parts]
    if all(complete):
        yield text, text
        if parts and (pair := corrupt(parts[0], focus, rng)):
            said, meant = (text.replace(parts[0].text, version, 1) for version in pair)
            yield said, meant
        return

    # After a complete sentence, a pronoun may refer to something in the same turn.
    first = None if complete[0] else resolve(parts[0].text, focus)
    if not first:
        return
    rewritten, thing = first
    for part, is_complete in zip(parts[1:], complete[1:], strict=True):
        later = resolve(part.text, focus)
        if not is_complete and not (later and later[1] == thing):
            return
    yield text, text.replace(parts[0].text, rewritten, 1)
