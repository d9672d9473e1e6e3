from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from .results import Result

RawEdit: TypeAlias = tuple[int, int, str, tuple[int, int, int] | None]
RawResult: TypeAlias = tuple[
    str, float, list[RawEdit], list[tuple[str, float]], int, list[tuple[str, float]]
]

class Model:
    @staticmethod
    def from_file(path: bytes, /) -> Model: ...
    @staticmethod
    def from_bytes(data: bytes, /) -> Model: ...
    def to_bytes(self) -> bytes: ...
    def describe(self) -> dict[str, Any]: ...
    def resolve(
        self,
        utterance: str,
        history: object,
        beam: int | None,
        alternatives: int | None,
        min_confidence: float | None,
        terms: bool | None,
        only: str | None,
        /,
    ) -> RawResult: ...
    def resolve_batch(
        self,
        items: list[Any],
        first_index: int,
        wrap: Callable[[RawResult], Result],
        threads: int,
        beam: int | None,
        alternatives: int | None,
        min_confidence: float | None,
        terms: bool | None,
        only: str | None,
        /,
    ) -> list[Result]: ...
    def search(
        self, utterance: str, history: object, beam: int, best_only: bool, /
    ) -> list[tuple[list[tuple[int, int]], float]]:
        """Each finished hypothesis's actions and log-probability, best first."""
    def needs(self, utterance: str, history: object, /) -> list[float]:
        """The chance that the turn needs each token of its window; empty without that head."""

class Responder:
    @staticmethod
    def from_file(path: bytes, /) -> Responder: ...
    @staticmethod
    def from_bytes(data: bytes, /) -> Responder: ...
    def respond(self, turns: Sequence[str], every_turn: bool, /) -> list[tuple[str, float]]:
        """The text and log-probability of the reply to the last turn, or to each of the user's."""

class DialogueModel:
    rewrites: bool
    utterance_limit: int
    history_limit: int
    @staticmethod
    def from_file(path: bytes, /) -> DialogueModel: ...
    @staticmethod
    def from_bytes(data: bytes, /) -> DialogueModel: ...
    def decode(
        self,
        request: list[str],
        context: list[str],
        count_matches: Callable[[list[str]], int],
        beam: int | None,
        /,
    ) -> list[tuple[list[str], float]]:
        """The words and the log-probability of the belief span, the rewrite and the reply."""

def check_model_size(size: int, /) -> None: ...
def tokenize(text: str, /) -> list[str]: ...
def fold(word: str, /) -> str: ...
def read_window(
    utterance: str, history: object, limits: tuple[int, ...], affix_buckets: int, /
) -> tuple[list[str], list[str], int, bytes, bytes, bytes] | None: ...
def feature_rows(affix_buckets: int, /) -> int: ...
def cue_rows() -> int: ...
def asks(text: str, /) -> bool: ...
def instruction_sets() -> list[str]: ...
