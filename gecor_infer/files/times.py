"""Puts the turns of a conversation in order by their timestamps."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from functools import partial
from itertools import pairwise, product
from math import isfinite

Reading = Sequence[float | None]
"""Each turn's time, by one way of reading the timestamps."""

_DATES = [
    *(f"{start} {year}" for start in ("%d %m", "%m %d") for year in ("%Y", "%y")),
    *(f"{start} %Y" for start in ("%d %b", "%b %d", "%d %B", "%B %d")),
    *("%d %b %y", "%Y %m %d", ""),
]
_CLOCKS = ("%H:%M:%S", "%H:%M", "%I:%M:%S %p", "%I:%M %p", "")
_SEPARATORS = re.compile(r"[-/.,\s]+")
# A smaller number of seconds may be a duration, or a time of day that passes midnight.
_LEAST_DATE = 1e8


def readings(stamps: Sequence[str]) -> list[Reading]:
    """The readings that make sense of the most timestamps: two, for dates such as 01/02/2024."""
    samples = {stamp for stamp in (*stamps[:5], *stamps[-5:], max(stamps, default="")) if stamp}
    parsers: list[Callable[[str], float]] = [float, _iso]
    if not any(_time(parse, sample) is not None for parse in parsers for sample in samples):
        parsers = [partial(_spelled, " ".join(pair).strip()) for pair in product(_DATES, _CLOCKS)]
    found = [
        [_time(parse, stamp) for stamp in stamps]
        for parse in parsers
        if any(_time(parse, sample) is not None for sample in samples)
    ]
    fewest = min((reading.count(None) for reading in found), default=0)
    return [reading for reading in found if reading.count(None) == fewest]


def oldest_first(turns: list[int], times: Sequence[Reading], sort: bool) -> list[int] | None:
    """The turns as they are if time never runs back, or reversed if it always does.

    Anything else is sorted if `sort` is set and the times are clear, and otherwise gives None.
    """
    known = [[time for i in turns if (time := reading[i]) is not None] for reading in times]
    if not known or any(all(a <= b for a, b in pairwise(run)) for run in known):
        return turns
    if any(min(run) > _LEAST_DATE and all(a > b for a, b in pairwise(run)) for run in known):
        return turns[::-1]
    if not sort or any(len(run) < len(turns) for run in known):
        return None
    # Turns with the same time follow the direction of the file.
    orders = [
        sorted(
            turns[:: -1 if run[0] > run[-1] else 1],
            key=dict(zip(turns, run, strict=True)).__getitem__,
        )
        for run in known
    ]
    return orders[0] if orders.count(orders[0]) == len(orders) else None


def _time(parse: Callable[[str], float], stamp: str) -> float | None:
    try:
        return time if isfinite(time := parse(stamp)) else None
    except (ValueError, OverflowError):
        return None


def _iso(stamp: str) -> float:
    moment = datetime.fromisoformat(stamp.removesuffix(" UTC"))
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()


def _spelled(form: str, stamp: str) -> float:
    return datetime.strptime(_SEPARATORS.sub(" ", stamp), form).replace(tzinfo=UTC).timestamp()
