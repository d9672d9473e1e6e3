"""Gives an example's history the shapes that callers really pass.

Each function returns the example as it was if the change would make its rewrite wrong.
"""

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from gecor_infer.example import Example
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.datasets.function_words import FUNCTION_WORDS

_WORD = re.compile(r"\w+")
_GENERATED = frozenset(_WORD.findall(" ".join(FUNCTION_WORDS).lower()))
_ORDINAL = re.compile(r"\b(first|second|third|last|former|latter|option|number|step)\b", re.I)
_LEANS_BACK = re.compile(
    r"^\W*(and|what about|how about)\b|^\W*(why|when|where|who|how( \w+)?)\W*$"
    r"|\b(he|him|his|she|hers?|its?|they|them|their|those|these|ones?)\b"
    r"|\b(that|this|there)\W*$",
    re.I,
)
_LACKS_OWNER = re.compile(
    r"\b(what|when|where|who|how much)('s| is| are| was) the \w+( \w+)?\W*$", re.I
)

_HELLOS = ("Hi", "Hello", "Hey", "hi", "hello", "hey there", "Hi there!", "Good morning.", "Hello?")
_WELCOMES = ("Hello!", "Hi there!", "Hi.", "Welcome back.", "Good morning!", "Thanks for calling.")
_OFFERS = (
    "How can I help?",
    "How can I help you today?",
    "What can I do for you?",
    "What would you like to know?",
    "Ask me anything.",
    "I'm listening.",
)
_CLOSINGS = ("Okay.", "Done.", "Sure, all set.", "Sorry, I can't help with that.", "Got it.")
_PREAMBLES = (
    "Great question!",
    "Sure, happy to help.",
    "Certainly! Here is a quick overview.",
    "Thanks for asking. Let me break this down.",
    "## Summary",
    "**Short answer:**",
    "Here's what I found:",
    "I looked into this for you, and I'll keep things as simple as I can.",
)
_HEADINGS = ("### Things to keep in mind", "**Good to know**", "## Notes", "**Tips:**", "---")
_ADVICE = (
    "Details can change over time, so please double-check anything important.",
    "Much depends on your own situation and on what matters most to you.",
    "There is rarely a single right answer here.",
    "Take your time, and compare carefully before you decide.",
    "If anything looks wrong, stop and check before going further.",
    "Start simple, and adjust as you go.",
    "I may not have the very latest information.",
    "When in doubt, ask for advice from someone qualified.",
    "Write down what you find, so that you can come back later.",
    "Experiences vary quite a bit from case to case.",
    "This is only general guidance, and exceptions do come up.",
    "Planning ahead usually saves time and effort.",
    "Nothing here needs to be settled right away.",
)
_LABELS = ("Note", "Tip", "Important", "In general", "Remember", "Accuracy", "Context")
_SIGN_OFFS = (
    "I hope this helps!",
    "Let me know if you'd like more detail.",
    "Feel free to ask if anything is unclear.",
    "*Always verify important information.*",
    "Happy to go deeper on any of the above. 😊",
)


def missing_words(example: Example) -> set[str]:
    """The words of the rewrite that can be neither copied nor generated."""
    if example.rewrite == example.utterance:
        return set()
    missing = set(_WORD.findall(example.rewrite.lower())) - _GENERATED
    for text in (example.utterance, *(turn.content for turn in reversed(example.history))):
        if not missing:
            break
        missing.difference_update(_WORD.findall(text.lower()))
    return missing


def if_still_answerable(example: Example, changed: Example) -> Example:
    """The changed example, unless it has lost words that its rewrite needs."""
    missing = missing_words(changed)
    return example if missing and len(missing) > len(missing_words(example)) else changed


def user_turns_only(example: Example, rng: random.Random) -> Example:
    history = tuple(turn for turn in example.history if turn.role == USER)
    return _shortened(example, history)


def last_exchange_only(example: Example, rng: random.Random) -> Example:
    """Keep the previous user turn and what follows it."""
    asked = [i for i, turn in enumerate(example.history) if turn.role == USER]
    return _shortened(example, example.history[asked[-1] :]) if asked else example


def with_greeting(example: Example, rng: random.Random) -> Example:
    """Open with the assistant's welcome, the user's hello, or both."""
    hello = Message(USER, rng.choice(_HELLOS))
    welcome = Message(ASSISTANT, f"{rng.choice(_WELCOMES)} {rng.choice(_OFFERS)}")
    if example.history and example.history[0].role == ASSISTANT:
        return replace(example, history=(hello, *example.history))
    greeting = (hello, welcome) if rng.random() < 0.6 else (welcome,)
    return replace(example, history=(*greeting, *example.history))


def with_long_reply(example: Example, rng: random.Random) -> Example:
    """Pad the last reply with Markdown that names nothing. A closing question stays last."""
    if not example.history or example.history[-1].role != ASSISTANT:
        return example
    reply = example.history[-1].content
    advice = rng.sample(_ADVICE, rng.randint(2, 9))
    # A list of our own would compete with the reply's for "the second one".
    if _ORDINAL.search(example.utterance) or rng.random() < 0.25:
        body = " ".join(advice)
    else:
        bullet = rng.choice(
            ("- ", "* ", "{number}. ", "- **{label}:** ", "{number}. **{label}**: ")
        )
        body = "\n".join(
            bullet.format(number=number, label=rng.choice(_LABELS)) + line
            for number, line in enumerate(advice, 1)
        )
    padding = [rng.choice(_HEADINGS), body]
    if reply.rstrip().endswith("?"):
        parts = [*padding, reply]
    else:
        parts = [reply, *padding, rng.choice(_SIGN_OFFS)]
    if rng.random() < 0.5:
        parts.insert(0, rng.choice(_PREAMBLES))
    return replace(example, history=(*example.history[:-1], Message(ASSISTANT, "\n\n".join(parts))))


def with_digressions(example: Example, prose: Sequence[str], rng: random.Random) -> Example:
    """Lengthen replies with real sentences on other matters. A closing question stays last."""

    def lengthened(turn: Message) -> Message:
        if turn.role != ASSISTANT or rng.random() < 0.3:
            return turn
        extra = " ".join(rng.choices(prose, k=rng.randint(1, 3)))
        asks = turn.content.endswith("?") or rng.random() < 0.2
        return Message(
            ASSISTANT, "\n".join((extra, turn.content) if asks else (turn.content, extra))
        )

    return replace(example, history=tuple(map(lengthened, example.history)))


def after_other_talk(example: Example, other: Example, rng: random.Random) -> Example:
    """Put an unrelated conversation in front."""
    # "How tall is it?" as an opening turn is complete only because "it" has nothing to refer to.
    opens = all(turn.role != USER for turn in example.history)
    if opens and example.rewrite == example.utterance and _LEANS_BACK.search(example.utterance):
        return example
    earlier = (*other.history, Message(USER, other.utterance))
    if not example.history or example.history[0].role == USER:
        earlier = (*earlier, Message(ASSISTANT, rng.choice(_CLOSINGS)))
    return replace(example, history=(*earlier, *example.history))


def grafted(example: Example, history: tuple[Message, ...]) -> Example:
    """Move an opening turn to the end of an unrelated conversation, as a change of subject."""
    if _LEANS_BACK.search(example.rewrite) or _LACKS_OWNER.search(example.rewrite):
        return example
    return replace(example, history=history)


def _shortened(example: Example, history: tuple[Message, ...]) -> Example:
    return if_still_answerable(example, replace(example, history=history))
