"""Where in a turn a speaker might slip, and what they might say in place of the right words."""

import random
import re
from collections.abc import Sequence
from typing import NamedTuple

from gecor_infer.example import Slot


def _words(text: str) -> tuple[str, ...]:
    return tuple(word.replace("_", " ") for word in text.split())


PUNCTUATION = ".,?!;:…"
DETERMINERS = frozenset(_words("a an the my our your his their some"))
PREPOSITIONS = frozenset(
    _words("about after at before between by during for from in into near of on to under with")
)

_QUESTION_WORDS = _words("what who when where why how which")
_MEASURES = _words("how_many how_much how_long how_far how_old how_often how_big what_time")
_FAMILIES = [
    _words(family)
    for family in re.split(
        r"[|\n]",
        """two three four five six seven eight nine ten eleven twelve fifteen
        twenty thirty forty fifty sixty ninety | hundred thousand million
        first second third fourth fifth last | once twice
        monday tuesday wednesday thursday friday saturday sunday
        january february march april june july august september october november december
        today tomorrow tonight yesterday | morning afternoon evening night | noon midnight
        minute hour day week month year | seconds minutes hours days weeks months years
        daily weekly monthly yearly | spring summer autumn winter | breakfast lunch dinner brunch
        north south east west centre | northern southern eastern western | left right
        red blue green black white yellow grey purple pink brown | small medium large
        cheap expensive moderate affordable | cheapest nearest fastest best | cheaper bigger smaller
        largest smallest | highest lowest | longest shortest | oldest newest youngest | most least
        more less fewer | higher lower | earlier later | early late | earliest latest | high low
        long short | big little | old new | hot cold warm | fast slow | good bad | better worse
        minimum maximum | public private | indoor outdoor | inside outside | internal external
        above below | before after | up down | next previous | top bottom | front back
        open close | opens closes | opened closed | start stop finish | starts ends | begin end
        started ended | add remove delete | added removed | buy sell rent | bought sold
        increase decrease reduce | enable disable | lock unlock | upload download | import export
        install uninstall update | send forward | call text email message | play pause skip
        book cancel change | accept decline | arrive leave depart | arriving leaving | win lose
        won lost | born killed | built destroyed | deposit withdraw transfer | checking savings
        credit debit | economy business | single double | train bus flight taxi ferry
        hotel hostel apartment | kitchen bedroom bathroom garage hallway | coffee tea juice water
        phone laptop tablet | song album playlist podcast | movie show series | alarm timer reminder
        mother father sister brother | mum dad | wife husband | son daughter | men women
        adults children | he she | miles kilometres | dollars euros pounds | celsius fahrenheit
        italian french chinese indian spanish thai mexican japanese german greek british korean
        city country state region town | price size weight address number name | rain snow""",
    )
]
_FAMILY_OF = {word: family for family in _FAMILIES for word in family}
_PEOPLE = _words(
    """Sam Priya Tom Maria Chen Aisha David Olga Kenji Laura Omar Grace Pablo Nina Jack Fatima Ravi
    Emma Lucas Zoe Hassan Ingrid Mike Yuki Anna_Berg John_Miller Rosa_Diaz Dr_Patel Peter_Novak
    Amara_Obi Henry Kate Napoleon Darwin Mozart Lincoln Google Samsung Netflix Toyota"""
)
_PLACES = _words(
    """Paris London Boston Madrid Tokyo Denver Berlin Chicago Sydney Cairo Lisbon Toronto Dublin
    Nairobi Seattle Vienna Mumbai Oslo Austin Leeds New_York San_Diego Hong_Kong Cape_Town
    Los_Angeles France Canada Japan Brazil Kenya Italy Texas Scotland Europe Asia Main_Street"""
)
_NOUNS = _words(
    """table room ticket order account report file meeting list plan price address number name
    date time place car house office school shop station airport bill card box key door light
    screen page book film game team group company law war king river island system method reason
    result problem cause type part size colour recipe doctor lesson note photo link parcel seat
    battery engine budget contract invoice menu window garden program language church army
    main other whole usual local full original current final normal"""
)
_NUMBER = re.compile(r"[$£€]?(\d{1,4})(?::\d\d|\.\d\d?)?(?:[ap]m|%|k|s)?")


class Slip(NamedTuple):
    """Words `start` to `end` of a turn, and what is said in their place at first."""

    start: int
    end: int
    rival: str


def slot_slips(words: Sequence[str], slots: Sequence[Slot]) -> list[Slip]:
    """A slip for each slot whose value is among the words."""
    bare = [word.rstrip(PUNCTUATION).lower() for word in words]
    slips = []
    for value, rival in slots:
        wanted = [word.rstrip(PUNCTUATION) for word in value.lower().split()]
        if not wanted or not rival.strip() or rival.lower() == value.lower():
            continue
        for start in range(len(bare)):
            if bare[start : start + len(wanted)] == wanted:
                slips.append(Slip(start, start + len(wanted), rival))
                break
    return slips


def guessed_slips(words: Sequence[str], rng: random.Random) -> list[Slip]:
    """Slips at numbers, names, question words, nouns, and words that have an obvious rival."""
    slips = []
    end = 0
    for start, word in enumerate(words):
        if start < end:
            continue
        end = start + 1
        bare = word.rstrip(PUNCTUATION)
        lower = bare.lower()
        previous = words[start - 1].lower() if start else "."
        opens_clause = previous[-1] in PUNCTUATION
        pair = " ".join(words[start : start + 2]).rstrip(PUNCTUATION).lower()
        if pair in ("what about", "how about"):
            continue
        if pair in _MEASURES:
            end += 1
            rival = _other(pair, (*_MEASURES, "what", "when", "which"), rng)
        elif lower in _QUESTION_WORDS and (opens_clause or previous in PREPOSITIONS):
            rival = _other(lower, (*_QUESTION_WORDS, "how many", "how much"), rng)
        elif number := _NUMBER.fullmatch(lower):
            rival = bare[: number.start(1)] + _near(int(number[1]), rng) + bare[number.end(1) :]
        elif _is_name(bare) and not opens_clause:
            while end < len(words) and words[end - 1][-1].isalpha() and _is_name(words[end]):
                end += 1
            if end == start + 1 and lower in _FAMILY_OF:
                rival = _other(lower, _FAMILY_OF[lower], rng).capitalize()
            else:
                is_place = previous in ("in", "to", "from", "at", "near", "the")
                rival = _other(bare, _PLACES if is_place else _PEOPLE, rng)
        elif lower in _FAMILY_OF:
            rival = _other(lower, _FAMILY_OF[lower], rng)
        elif previous in DETERMINERS and bare.isalpha():
            rival = _other(lower, _NOUNS, rng)
        else:
            continue
        slips.append(Slip(start, end, rival))
    return slips


def _is_name(word: str) -> bool:
    return word[:1].isupper() and word[1:2].isalpha()


def _other(word: str, family: Sequence[str], rng: random.Random) -> str:
    while (rival := rng.choice(family)) == word:
        pass
    return rival


def _near(number: int, rng: random.Random) -> str:
    step = rng.randint(1, 3) * (5 if number > 12 and number % 5 == 0 else 1)
    return str(number - step if number > step and rng.random() < 0.5 else number + step)
