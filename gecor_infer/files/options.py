"""How to read a file whose encoding, columns or speakers are not the usual ones."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from ..errors import InputError
from .request import ASSISTANT, USER

_USERS = ("user", "customer", "human", "client", "caller", "visitor", "usr")
_ASSISTANTS = ("assistant", "agent", "bot", "chatbot", "ai", "model", "operator", "sys")
_SEPARATORS = re.compile(r"[\s_\-.:\ufeff]+")


def plain_name(name: str) -> str:
    """A name without what people vary: "Conversation ID" is the same as "conversation_id"."""
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name)).casefold()


@dataclass(frozen=True)
class ReadOptions:
    """A column of None has one of its usual names, and "" means that the log has no such column."""

    encoding: str = "utf-8"
    conversation_column: str | None = None
    speaker_column: str | None = None
    text_column: str | None = None
    rewrite_column: str | None = None
    user_names: tuple[str, ...] = ()
    """Speakers who are the user, besides the usual ones."""
    assistant_names: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        try:
            "a".encode(self.encoding)
        except (LookupError, ValueError):
            raise InputError(
                f'unknown encoding "{self.encoding}"; try utf-8, utf-16 or cp1252'
            ) from None
        if self.text_column == "":
            raise InputError("the text column has no name; give one with --text-column")
        assistants = set(map(plain_name, self.assistant_names))
        for name in self.user_names:
            if plain_name(name) in assistants:
                raise InputError(f'"{name}" is given as both --user-name and --assistant-name')

    @cached_property
    def roles(self) -> dict[str, str]:
        """The role of each speaker, by plain name."""
        groups = (
            (_USERS, USER),
            (_ASSISTANTS, ASSISTANT),
            (self.user_names, USER),
            (self.assistant_names, ASSISTANT),
        )
        return {plain_name(name): role for names, role in groups for name in names}
