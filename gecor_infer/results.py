"""What a resolver answers. Offsets count code points."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Source:
    """Where an edit's words were copied from."""

    turn: int
    """An index into the history as it was given; `len(history)` means the utterance."""
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Edit:
    """Replaces `utterance[start:end]` with `text`, which holds any spaces that it needs."""

    start: int
    end: int
    text: str
    source: Source | None
    """None for a deletion or a generated word."""


@dataclass(frozen=True, slots=True)
class Alternative:
    """An answer other than the one returned."""

    text: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Term:
    """A word of a keyword search."""

    text: str
    weight: float
    """Over 0, and up to 1."""


@dataclass(frozen=True, slots=True)
class Result:
    """A turn that stands on its own."""

    text: str
    changed: bool
    confidence: float
    """From 0 to 1: the chance that the model's best answer is right."""
    edits: list[Edit]
    """From left to right, without overlap. Applied to the utterance, they give `text`."""
    alternatives: list[Alternative]
    """Empty unless asked for. After "low_confidence", the answer that was withheld comes first."""
    skipped: str | None
    """Why the turn came back as it was: "low_confidence", "too_long", or a reason added later."""
    terms: list[Term] = field(default_factory=list)
    """Empty unless asked for: the turn's words, then the history's from the heaviest."""
