"""How to read a file whose encoding, columns or speakers are not the usual ones."""

from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError
from ..messages import ASSISTANT, ROLES, TOOL, USER, plain_name

_CONVERSATIONS = ("conversation", "dialogue", "session", "chat", "dialog", "thread", "conv")
USUAL_NAMES = {
    "text": ("text", "content", "utterance", "message"),
    "speaker": ("speaker", "role", "sender", "from", "author"),
    "conversation": ("conversation_id", "conversation", *(f"{c}_id" for c in _CONVERSATIONS[1:])),
    "time": (
        *("timestamp", "datetime", "created_at", "sent_at", "create_time", "created", "ts"),
        *("date", "time"),
    ),
    "rewrite": ("rewrite", "rewrites"),
    "id": ("id",),
}


@dataclass(frozen=True)
class ReadOptions:
    """A column of None has one of its usual names, and "" means that the log has no such column."""

    encoding: str = "utf-8"
    conversation_column: str | None = None
    speaker_column: str | None = None
    text_column: str | None = None
    time_column: str | None = None
    rewrite_column: str | None = None
    user_names: tuple[str, ...] = ()
    """Speakers who are the user, besides the usual ones."""
    assistant_names: tuple[str, ...] = ()
    skip_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(
                f'unknown encoding "{self.encoding}"; try utf-8, utf-16 or cp1252'
            ) from None
        if self.text_column == "":
            raise InputError("the text column has no name; give one with --text-column")
        options: dict[str, str] = {}
        for option in "user", "assistant", "skip":
            for name in getattr(self, f"{option}_names"):
                if (first := options.setdefault(plain_name(name), option)) != option:
                    raise InputError(
                        f'"{name}" is given as both --{first}-name and --{option}-name'
                    )

    @cached_property
    def roles(self) -> dict[str, str]:
        """The role of each speaker, by plain name."""
        given = {USER: self.user_names, ASSISTANT: self.assistant_names, TOOL: self.skip_names}
        return {**ROLES} | {plain_name(n): role for role, names in given.items() for n in names}

    @cached_property
    def columns(self) -> dict[str, tuple[str, ...]]:
        """The plain names that each column may have, the likeliest first."""
        columns = {}
        for column, usual in USUAL_NAMES.items():
            given = getattr(self, f"{column}_column", None)
            names = usual if given is None else (given,) if given else ()
            columns[column] = tuple(map(plain_name, names))
        return columns

    def is_rewrite(self, name: str) -> bool:
        """Whether a plain name is the rewrite's, or that of another reference, as "rewrite2" is."""
        stem = name.rstrip("0123456789") if self.rewrite_column is None else name
        return stem in self.columns["rewrite"]
