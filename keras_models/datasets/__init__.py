"""Public data sets with rewrites, by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from gecor_infer.example import Example
from keras_models.datasets import babi, camrest, canard, labelled, plain
from keras_models.datasets.errors import DataError
from keras_models.datasets.files import data_folder


@dataclass(frozen=True)
class KnownSet:
    description: str
    licence: str
    read: Callable[[str], list[Example]]
    splits: tuple[str, ...] = ("train", "validation", "test")
    """The last is the one to report scores on."""


KNOWN_SETS = {
    "chat": KnownSet(
        "Real conversations from eight sets, model-labelled",
        "as each set",
        labelled.chat,
        ("train", "validation"),
    ),
    "follow-ups": KnownSet(
        "Model-written turns after real long replies",
        "Apache 2.0",
        labelled.follow_ups,
        ("train", "validation"),
    ),
    "camrest": KnownSet(
        "Restaurant search, with ellipsis and co-reference mixed",
        "CC BY 4.0",
        partial(camrest.read, "mixed"),
    ),
    "camrest-ellipsis": KnownSet(
        "Restaurant search, with ellipsis", "CC BY 4.0", partial(camrest.read, "ellipsis")
    ),
    "camrest-coreference": KnownSet(
        "Restaurant search, with co-reference", "CC BY 4.0", partial(camrest.read, "coreference")
    ),
    "canard": KnownSet("Questions about Wikipedia articles", "CC BY-SA 4.0", canard.read),
    "disfl-qa": KnownSet("Disfluent questions", "CC BY 4.0", plain.disfl_qa),
    "mudoco": KnownSet(
        "Requests to a voice assistant", "CC BY-NC 4.0", plain.mudoco, ("validation",)
    ),
    "cast": KnownSet("Conversational search (TREC CAsT 2019)", "MIT", plain.cast, ("validation",)),
    "ikat": KnownSet(
        "Advice with long replies (TREC iKAT 2023)", "MIT", plain.ikat, ("validation",)
    ),
    "babi-plus": KnownSet("Disfluent restaurant bookings", "none stated", babi.read_plus),
    "rewrite-zh": KnownSet("Chinese chat", "none stated", plain.rewrite_zh),
}


def load_known(name: str, split: str) -> list[Example]:
    """Read the "train", "validation" or "test" split of a set in `KNOWN_SETS`."""
    if name not in KNOWN_SETS:
        raise DataError(f'"{name}" is not a known set (choose from: {", ".join(KNOWN_SETS)})')
    known = KNOWN_SETS[name]
    if split not in known.splits:
        raise DataError(f'{name} has no "{split}" split (it has: {", ".join(known.splits)})')
    try:
        return known.read(split)
    except (ValueError, LookupError, TypeError) as error:
        raise DataError(
            f"{name} in {data_folder()} is damaged ({error}); run `gecor data fetch {name}`"
        ) from error
