"""Turns a log, with one entry for each turn, into requests with histories."""

from collections import deque
from collections.abc import Iterable

from .options import ReadOptions, plain_name
from .request import ASSISTANT, USER, Message

OPENING_TURNS = 4
RECENT_TURNS = 60
_BYSTANDERS = ("system", "tool", "function", "developer")


class Conversation:
    """The opening turns, the latest ones and the previous user turn: all that a model looks at.

    Giving each request the whole of a long conversation would take quadratic time.
    """

    __slots__ = ("_last_asked", "_opening", "_recent")

    def __init__(self) -> None:
        self._opening: list[Message] = []
        self._recent: deque[Message] = deque(maxlen=RECENT_TURNS)
        self._last_asked: Message | None = None

    def add(self, message: Message) -> None:
        if len(self._opening) < OPENING_TURNS:
            self._opening.append(message)
            return
        if message.role == USER:
            self._last_asked = None
        elif len(self._recent) == RECENT_TURNS and self._recent[0].role == USER:
            self._last_asked = self._recent[0]
        self._recent.append(message)

    def history(self) -> tuple[Message, ...]:
        if self._last_asked and all(message.role != USER for message in self._recent):
            return (*self._opening, self._last_asked, *self._recent)
        return (*self._opening, *self._recent)


class Speakers:
    """Who is who in one log."""

    def __init__(self, names: Iterable[str], options: ReadOptions) -> None:
        known = dict.fromkeys(_BYSTANDERS, "") | options.roles
        self._roles = {name: known.get(plain_name(name)) for name in names}
        # Dialogue corpora call the assistant "system"; chat logs use the word for instructions.
        if ASSISTANT not in self._roles.values():
            for name, role in self._roles.items():
                if role == "" and plain_name(name) == "system":
                    self._roles[name] = ASSISTANT

    def role(self, name: str) -> str | None:
        """User or assistant, "" for a speaker whose turns are skipped, or None for a stranger."""
        return self._roles[name]

    def problem(self) -> str | None:
        """Why no turn of the log can be used, if none can."""
        roles = self._roles.values()
        if USER in roles or None not in roles:
            return None
        return (
            f"no speaker is known as the user (found: {listed(self._roles)}); "
            "name them with --user-name and --assistant-name"
        )


def unknown_speaker(name: str) -> str:
    if not name:
        return "the turn has no speaker; fill it in"
    return f'unknown speaker "{listed([name])}"; add it with --user-name or --assistant-name'


def listed(names: Iterable[str]) -> str:
    """Names from a file, short enough for a message."""
    shown = [" ".join(name[:40].split()) for name in names if name.strip()]
    return ", ".join(shown[:12] + ["..."] * (len(shown) > 12)) or "nothing"
