"""Turns a log in any format, with one entry for each turn, into requests with histories."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from ..errors import InputError
from ..messages import ASSISTANT, SPOKEN, SYSTEM, TOOL, USER, Message, kind_of, listed, plain_name
from .options import USUAL_NAMES, ReadOptions
from .request import BadLine, Item, LineError, Request
from .times import oldest_first, readings

OPENING_TURNS = 4
RECENT_TURNS = 60

_WITHOUT = {"speaker": "every row is the user's", "conversation": "it is all one conversation"}
_TIMES = {plain_name(name) for name in USUAL_NAMES["time"]}
# Fields of chat formats that describe one message.
_ABOUT_A_MESSAGE = re.compile(
    r"^(gecor|reasoning)|(reason|tokens)$|^(type|model|status|weight|refusal|toolcallid)$"
)


class Entry(NamedTuple):
    """A turn of a log."""

    line: int
    speaker: str
    text: str
    fields: Mapping[str, str]
    """The others that are filled in, by plain name."""
    id: Any
    rewrites: Mapping[str, Any]
    """From `rewrites_in`."""


def rewrites_in(fields: Mapping[str, Any], options: ReadOptions) -> dict[str, Any]:
    """A request's keywords, from fields by plain name. Raises InputError."""
    texts = []
    for name in sorted(filter(options.is_rewrite, fields)):
        for text in fields[name] if isinstance(fields[name], list) else [fields[name]]:
            if not isinstance(text, str | None):
                raise InputError(f'"rewrite" is {kind_of(text)}; give a string, or a list of them')
            if text and not text.isspace():
                texts.append(text)
    return {"rewrite": texts[0], "other_rewrites": tuple(texts[1:])} if texts else {}


def windows(messages: Sequence[Message]) -> Iterator[tuple[int, ...]]:
    """For each user turn, the places of all that a model looks at, and then its own.

    That is the opening turns, the latest ones and the previous user turn. Giving each request the
    whole of a long conversation would take quadratic time.
    """
    opening: list[int] = []
    recent: deque[int] = deque(maxlen=RECENT_TURNS)
    asked = -1
    for i, message in enumerate(messages):
        if not message.is_spoken:
            continue
        if message.role == USER:
            is_dropped = recent and opening[-1] < asked < recent[0]
            yield (*opening, *[asked] * bool(is_dropped), *recent, i)
            asked = i
        (opening if len(opening) < OPENING_TURNS else recent).append(i)


def missing_column(column: str, line: int, found: Iterable[str], options: ReadOptions) -> LineError:
    name = getattr(options, f"{column}_column") or USUAL_NAMES[column][0]
    return LineError(line, f'no "{name}" column (found: {listed(found)}); {_remedy(column)}')


def _remedy(column: str) -> str:
    otherwise = f', or give "" if {_WITHOUT[column]}' if column in _WITHOUT else ""
    return f"name it with --{column}-column{otherwise}"


class Log:
    """`names` spells each plain name as the file does. A spreadsheet's cells `may_merge`."""

    def __init__(
        self,
        entries: Sequence[Entry],
        names: Mapping[str, str],
        options: ReadOptions,
        may_merge: bool = False,
    ) -> None:
        self._entries = entries
        self._names = names
        self._options = options
        self._may_merge = may_merge
        self._roles = [options.roles.get(plain_name(entry.speaker)) for entry in entries]

    def items(self) -> list[Item | None]:
        """What each entry asks for. Raises LineError if the log as a whole is in doubt."""
        if USER not in self._roles and None in self._roles:
            speakers = listed(dict.fromkeys(entry.speaker for entry in self._entries))
            raise LineError(
                self._entries[0].line,
                f"no speaker is known as the user (found: {speakers}); "
                "name them with --user-name and --assistant-name",
            )
        items: list[Item | None] = [None] * len(self._entries)
        conversations: dict[str | None, list[int]] = defaultdict(list)
        for i, name in enumerate(self._conversations()):
            entry, role = self._entries[i], self._roles[i]
            if role is None:
                items[i] = BadLine(entry.line, _unknown_speaker(entry.speaker), entry.id)
            elif name == "" and role in SPOKEN:
                items[i] = BadLine(entry.line, "the turn has no conversation; fill it in", entry.id)
            elif role != TOOL and name != "":
                conversations[name].append(i)
        self._put_in_order(conversations)
        self._let_the_system_speak(conversations.values())
        self._column("rewrite")  # One that was named must be there.
        for name, turns in conversations.items():
            messages = [Message(self._roles[i] or "", self._entries[i].text) for i in turns]
            for *before, own in windows(messages):
                entry = self._entries[turns[own]]
                history = tuple(map(messages.__getitem__, before))
                items[turns[own]] = Request(
                    history,
                    entry.text,
                    conversation=name or "",
                    id=entry.id,
                    line=entry.line,
                    **entry.rewrites,
                )
        return items

    def _column(self, column: str) -> str:
        """Its plain name, or "" if there is none."""
        name = next((name for name in self._options.columns[column] if name in self._names), "")
        if not name and getattr(self._options, f"{column}_column") and self._entries:
            raise missing_column(column, self._entries[0].line, self._names.values(), self._options)
        return name

    def _conversations(self) -> list[str | None]:
        """Each entry's conversation: None if the log is all one, and "" if it is not filled in."""
        key = self._column("conversation")
        if not key:
            if self._options.conversation_column is None:
                self._refuse_other_keys()
            return [None] * len(self._entries)
        mentions = Counter(entry.fields.get(key) for entry in self._entries)
        names: list[str | None] = []
        name = ""
        for entry in self._entries:
            # A merged cell is saved as its value followed by blanks.
            name = entry.fields.get(key, name if self._may_merge and mentions[name] == 1 else "")
            names.append(name)
        if not key.startswith("conversation"):
            self._refuse_finer_keys(key, names)
        return names

    def _refuse_other_keys(self) -> None:
        """Any field that varies might tell conversations apart, unless it is seen not to."""
        columns: dict[str, list[tuple[str | None, str]]] = defaultdict(list)
        for entry, role in zip(self._entries, self._roles, strict=True):
            for name, value in entry.fields.items() if role != TOOL else ():
                columns[name].append((role, value))
        turns = len(self._roles) - self._roles.count(TOOL)
        has_replies = USER in self._roles and ASSISTANT in self._roles[self._roles.index(USER) :]
        known = {
            *_TIMES,
            *self._options.columns["time"],
            *filter(self._options.is_rewrite, columns),
        }
        for name, cells in columns.items():
            values, roles = {value for _, value in cells}, {role for role, _ in cells}
            if len(values) == 1 or name in known or _ABOUT_A_MESSAGE.search(name):
                continue
            # A reply would share its question's key, which blanks under a merged cell hide.
            is_on_replies = len(cells) == turns if self._may_merge else ASSISTANT in roles
            counts_turns = len(values) == len(cells) and (
                is_on_replies or (name == "id" and not self._may_merge)
            )
            names_speakers = len(set(cells)) == len(roles)
            if not has_replies or not (counts_turns or names_speakers):
                raise LineError(
                    self._entries[0].line,
                    f'no "conversation_id" column, and "{listed([self._names[name]])}" may tell '
                    f"conversations apart; {_remedy('conversation')}",
                )

    def _refuse_finer_keys(self, key: str, names: list[str | None]) -> None:
        """A session may hold several chats, or a chat several sessions."""
        for other in filter(self._names.__contains__, self._options.columns["conversation"]):
            first: dict[str | None, str] = {}
            for name, entry in zip(names, self._entries, strict=True):
                if (value := entry.fields.get(other)) and first.setdefault(name, value) != value:
                    raise LineError(
                        entry.line,
                        f'"{self._names[key]}" and "{self._names[other]}" divide the conversations '
                        "differently; choose one with --conversation-column",
                    )

    def _put_in_order(self, conversations: dict[str | None, list[int]]) -> None:
        if not (column := self._column("time")):
            return
        is_named = bool(self._options.time_column)
        parts = ("date", "time") if column == "date" else (column,)
        stamps = [" ".join(e.fields.get(part, "") for part in parts).strip() for e in self._entries]
        times = readings(stamps)
        shown = listed([self._names[column]])
        for name, turns in conversations.items():
            order = oldest_first(turns, times, is_named) if times or not is_named else None
            if order is None:
                raise LineError(
                    self._entries[turns[0]].line,
                    f'"{shown}" does not give every turn of this conversation a clear time; '
                    "write the times as in 2024-05-31 14:30:00"
                    if is_named
                    else f'by "{shown}", this conversation runs newest first or out of order; '
                    f'sort it with --time-column "{shown}", or give "" to keep the file\'s order',
                )
            conversations[name] = order

    def _let_the_system_speak(self, conversations: Iterable[list[int]]) -> None:
        """Dialogue corpora call the assistant "system". Instructions only open a conversation."""
        if ASSISTANT in self._roles:
            return
        system = {i for i, e in enumerate(self._entries) if plain_name(e.speaker) == SYSTEM}
        pairs = (pair for turns in conversations for pair in pairwise(turns))
        if any(self._roles[first] == USER and second in system for first, second in pairs):
            for i in system:
                self._roles[i] = ASSISTANT


def _unknown_speaker(name: str) -> str:
    if not name.strip():
        return "the turn has no speaker; fill it in"
    return (
        f'unknown speaker "{listed([name])}"; '
        "add it with --user-name, --assistant-name or --skip-name"
    )
