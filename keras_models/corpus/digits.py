"""Codes and numbers that are read out, in which every repeat is meant."""

from random import Random

from gecor_infer.example import Example

_DIGITS = "zero one two three four five six seven eight nine".split()
_THINGS = (
    "account number|card number|member ID|booking reference|door code|extension|tracking number"
    "|policy number|meter reading|serial number|ticket|verification code|mobile|sort code|plate"
).split("|")
_FRAMES = (
    "{digits}|it's {digits}|the {thing} is {digits}|my {thing} is {digits}|look up {thing} {digits}"
    "|dial {digits}|yes it ends in {digits}|{digits} is the {thing}|change the {thing} to {digits}"
    "|write down {digits} as the {thing} please|is {digits} the right {thing}"
).split("|")


def examples(rng: Random, count: int = 2000) -> list[Example]:
    result = []
    for _ in range(count):
        names = rng.choice((_DIGITS, _DIGITS, ["oh", *_DIGITS[1:]], list("0123456789")))
        symbols = [*names, *"BCDKMPRSTX"] if rng.random() < 0.15 else names
        said = [rng.choice(symbols)]
        while len(said) < 3 or (len(said) < 12 and rng.random() < 0.75):
            repeated = said[-rng.choice((1, 1, 2)) :]
            said += repeated if rng.random() < 0.3 else [rng.choice(symbols)]
        digits = rng.choice((" ", " ", " ", ", ")).join(said)
        text = rng.choice(_FRAMES).format(thing=rng.choice(_THINGS), digits=digits)
        result.append(Example((), text, text, "digits"))
    return result
