"""The cheapest way to spell a rewrite with spans of the window and function words."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from gecor_infer import _engine
from keras_models.arrays.window import Window

Action = tuple[int, int]
"""The first and last position of a span, or GENERATE and the index of a function word."""
GENERATE = -1

# Costs, in actions. They settle on one spelling where there are several: keep the utterance's own
# words in their order, and take the rest from its latest mention.
_HISTORY_TOKEN = 0.3
_GENERATED_WORD = 0.25
_REORDERING = 0.8
_OTHER_CASE = 0.02
_EARLIER_TOKEN = 1e-5


class _Path(NamedTuple):
    cost: float
    copied: int
    """A bit for each position."""
    actions: tuple[Action, ...]


def align(window: Window, rewrite: str, function_words: Mapping[str, int]) -> list[Action] | None:
    """None if some word of the rewrite cannot be had. No token is copied twice."""
    texts = [*_engine.tokenize(rewrite), ""]
    words = [_engine.fold(text) for text in texts]
    own = window.utterance_start
    if words == window.words[own:]:
        return [(own, len(window.words) - 1)]

    positions = defaultdict(list)
    for position, word in enumerate(window.words):
        positions[word].append(position)

    def spans(index: int) -> Iterator[tuple[int, int, float]]:
        for start in positions[words[index]]:
            cost = 1 - _EARLIER_TOKEN * start
            for end, at in enumerate(range(index, len(words)), start):
                cost += _HISTORY_TOKEN * (start < own)
                cost += _OTHER_CASE * (at > 0 and window.texts[end] != texts[at])
                if not window.continues[end] or window.words[end + 1] != words[at + 1]:
                    yield start, end, cost
                    break
                # Stopping early helps only if the next word can also come from elsewhere.
                if len(positions[words[at + 1]]) > 1:
                    yield start, end, cost

    # For each number of words spelled, the best path to each place of the cursor.
    paths: list[dict[int, _Path]] = [{} for _ in range(len(words) + 1)]
    paths[0][own] = _Path(0, 0, ())

    def extend(spelled: int, cursor: int, cost: float, copied: int, *actions: Action) -> None:
        known = paths[spelled].get(cursor)
        if known is None or cost < known.cost:
            paths[spelled][cursor] = _Path(cost, copied, actions)

    for index, word in enumerate(words):
        if not paths[index]:
            continue
        options = list(spans(index))
        for cursor, (cost, copied, actions) in sorted(paths[index].items(), key=_cost)[:4]:
            if word in function_words:
                action = (GENERATE, function_words[word])
                extend(index + 1, cursor, cost + 1 + _GENERATED_WORD, copied, *actions, action)
            for start, end, price in options:
                bits = (2 << end) - (1 << start)
                if not bits & copied:
                    extend(
                        index + end - start + 1,
                        end + 1 if start >= own else cursor,
                        cost + price + _REORDERING * (own <= start < cursor),
                        copied | bits,
                        *actions,
                        (start, end),
                    )
    return next((list(path.actions) for path in paths[-1].values()), None)


def _cost(entry: tuple[int, _Path]) -> float:
    return entry[1].cost
