"""Everything in a model file but the weights."""

from dataclasses import dataclass
from typing import NamedTuple

from keras_models.credits import Credit

SPECIAL_WORDS = ("<pad>", "<unk>", "<s>", "</s>")
PAD, UNKNOWN, START, END = range(4)

RESPONDERS = {"attention": "attentive-responder", "seq2seq": "responder"}
"""The architectures that write the system's next turn, by their names in the disfluency paper."""

DIALOGUE_MODELS = ("multitask", "tscp")
MATCH_COUNTS = 5
"""A dialogue model is told whether 0, 1, 2, 3, or 4 or more records match."""


class Sizes(NamedTuple):
    embedding: int
    encoder: int
    """For each direction."""
    decoder: int
    layers: int = 1
    affix_buckets: int = 1
    cues: int = 0
    """The rows of the table of cues, or 0 for a model without one."""
    terms: int = 0
    """1 for a model that scores each word of the history as a search term."""


class WindowLimits(NamedTuple):
    """In tokens, but for `turns`."""

    utterance: int = 128
    history: int = 144
    turns: int = 12
    user_turn: int = 40
    last_reply: int = 80
    older_reply: int = 28
    selective: int = 0
    """1 reads what bears on the utterance from a long turn; 0 reads the starts of its lines."""


class Decoding(NamedTuple):
    beam: int
    max_steps: int
    length_penalty: float
    min_confidence: float = 0.0
    keep_bar: float = 0.0
    """A question gains no words if that is at least so likely. 0 takes the likeliest answer."""


class Calibration(NamedTuple):
    """The log-odds of being right, as a line in the network's log-odds for its best answer."""

    changed_slope: float = 1.0
    changed_intercept: float = 0.0
    unchanged_slope: float = 1.0
    unchanged_intercept: float = 0.0
    asking_slope: float = 0.0
    """For no change to a question that follows other turns. 0 leaves that to the line above."""
    asking_intercept: float = 0.0


@dataclass(frozen=True)
class ModelSpec:
    architecture: str
    size: Sizes
    decoding: Decoding
    vocabulary: tuple[str, ...]
    """`SPECIAL_WORDS`, then words in lower case."""
    function_words: tuple[str, ...] = ()
    """What a span decoder may write without copying it."""
    common_words: tuple[str, ...] = ()
    """These lose their capital when they are copied into the middle of a sentence."""
    window: WindowLimits = WindowLimits()  # noqa: RUF009
    calibration: Calibration = Calibration()  # noqa: RUF009
    encoder: str = "gru"
    """What a span model reads its window with."""
    credits: tuple[Credit, ...] = ()
    """What the weights learnt from, besides a user's own turns."""

    @property
    def memory_size(self) -> int:
        """The width of the encoder's states. A responder reads in one direction only."""
        return self.size.encoder * (1 if self.architecture in RESPONDERS.values() else 2)
