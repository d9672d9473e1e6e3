"""Capitals at the start of a sentence, for code that puts words in front of one."""

import re

_COMMON_OPENERS = frozenset(
    """
    a about actually add after all also am an and any anything are aren as ask at before besides
    book both bring but buy by call can cancel change check close compare could create cut delete
    describe did didn do does doesn don during each email every explain find for forward from get
    give go good got great had has have he hello help her here hey hi his how if in is isn it its
    just keep leave let list lock look make may maybe message most move my name need next no not now
    of oh ok okay on one only open or order other our pause pay play please put read remind remove
    reply reserve run save say schedule search see send set share she should show skip so some
    something sorry sounds start stop sure switch take tell text thank thanks that the their then
    there these they this those to today tomorrow translate try turn two under update use was wasn
    we were what when where which who whose why will with won would write yeah yes you your
    """.split()
)
_CAPITALISED = re.compile(r"[A-Z][a-z]*\b")


def lower_opening(text: str) -> str:
    """Drop the capital of the first word, if it is a common word and so surely not a name."""
    first = _CAPITALISED.match(text)
    if first and first[0].lower() in _COMMON_OPENERS:
        return text[0].lower() + text[1:]
    return text


def upper_opening(text: str) -> str:
    return text[:1].upper() + text[1:]
