"""The one reader of chat messages, for Python, files and the server.

It knows messages by their fields, and imports no framework. The engine reads strings and plain
role-and-content pairs by itself, and calls `read_message` for everything else.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from .errors import InputError

USER = "user"
ASSISTANT = "assistant"
SYSTEM = "system"
TOOL = "tool"
SPOKEN = (USER, ASSISTANT)

_NAMES = {
    USER: "user customer human client caller visitor usr prompter",
    ASSISTANT: "assistant agent bot chatbot ai model operator sys gpt chatgpt",
    SYSTEM: "system developer",
    TOOL: "tool function ipython observation functioncall toolcall reasoning thinking",
}
ROLES: Mapping[str, str] = {name: role for role, names in _NAMES.items() for name in names.split()}
"""The role of each speaker, by plain name."""

SPEAKER_FIELDS = ("role", "speaker", "sender", "from", "author")
TEXT_FIELDS = ("content", "parts", "blocks", "texts", "text", "value", "message", "utterance")

_IN_PLACE_OF_TEXT = ("tool_calls", "function_call", "reasoning_content", "refusal", "audio")
_UNSPOKEN_MESSAGES = ("reasoning", "thinking", "functioncall", "toolcall", "tooluse", "toolresult")
# OpenAI's Responses API keeps adding kinds of item, most of them named like these.
_UNSPOKEN_ITEM = re.compile(
    r"(call|output)$|^(mcp|tool|reasoning|compaction|program)"
    r"|^(itemreference|configurationupdate|currenttimereminder)$"
)
_UNSPOKEN_PART = re.compile(
    "reason|think|thought|tool|function|call|result|code|refusal|step|cache|cit(ation|able)"
    "|image|audio|video|media|file|document|source|data|container|textplain"
)
_CLASS_ENDING = re.compile("message(chunk)?$")
_SEPARATORS = re.compile(r"[\s_\-.:\ufeff]+")
_FORM = '{"role": "user", "content": "..."}'
_LONGEST_NAME = 200
_ABSENT: Any = object()

Getter = Callable[[str], Any]


class Message(NamedTuple):
    """A turn of a history. The resolver reads the user's and the assistant's, if they have text."""

    role: str
    content: str

    @property
    def is_spoken(self) -> bool:
        return self.role in SPOKEN and bool(self.content) and not self.content.isspace()


def read_history(
    items: Any, name: str = "history", roles: Mapping[str, str] = ROLES
) -> tuple[Message, ...]:
    """A message for each item. Strings alternate, and end with the assistant's."""
    if not isinstance(items, list | tuple):
        raise InputError(f'"{name}" is {kind_of(items)}; give a list of turns, oldest first')
    # A tuple that grows from a generator ends in one of CPython's free lists, which it did not come
    # from. In a server those would fill, with some megabytes.
    messages = [
        Message(SPOKEN[(len(items) - i) % 2], item)
        if isinstance(item, str)
        else read_message(item, f"{name}[{i}]", roles)
        for i, item in enumerate(items)
    ]
    return tuple(messages)


def read_message(item: Any, name: str, roles: Mapping[str, str] = ROLES) -> Message:
    """Who spoke and what they said. Raises an InputError that calls the message `name`."""
    if type(item) is dict and len(item) == 2:  # The usual form needs no search for its fields.
        speaker, text = item.get("role"), item.get("content")
        if isinstance(speaker, str) and isinstance(text, str) and speaker in roles:
            return Message(roles[speaker], text)
    speaker = speaker_of(item, name)
    if (role := roles.get(plain_name(speaker))) is None:
        raise InputError(
            f'{name} has the unknown role "{listed([speaker])}"; '
            'use "user" or "assistant", or "system" for a message to skip'
        )
    try:
        return Message(role, text_of(item, name, role))
    except InputError:
        if role in SPOKEN:
            raise
        return Message(role, "")


def speaker_of(item: Any, name: str) -> str:
    """The speaker as the message names it, or "tool" for a tool's or a reasoning item."""
    get = _getter(item)
    kind = _type_of(get)
    if kind in _UNSPOKEN_MESSAGES:
        return TOOL
    for field in SPEAKER_FIELDS:
        if (speaker := get(field)) is _ABSENT or speaker is None:
            continue
        if not isinstance(speaker, str):
            # An enumeration's member, or an author with a role.
            speaker = getattr(speaker, "value", None) or _getter(speaker)("role")
        if not isinstance(speaker, str):
            raise InputError(f"the {field} of {name} is {kind_of(get(field))}; write {_FORM}")
        if speaker.strip():
            return speaker
    # LangChain's messages have only a type, such as "human" or "AIMessageChunk".
    if (speaker := _CLASS_ENDING.sub("", kind)) in ROLES:
        return speaker
    if _UNSPOKEN_ITEM.search(kind):
        return TOOL
    if isinstance(item, str | int | float | bytes | list | tuple | None):
        raise InputError(f"{name} is {kind_of(item)} where a message belongs; write {_FORM}")
    if get("role") is not _ABSENT:
        raise InputError(f"the role of {name} is empty; write {_FORM}")
    raise InputError(f'{name} has no "role" ({_found(item)}); write {_FORM}')


def text_of(item: Any, name: str, role: str) -> str:
    """What a message says: its text, or its spoken parts with line breaks between them."""
    get = _getter(item)
    if (text := _text_in(get, name)) is not None:
        return text
    is_bare = role != USER and isinstance(item, Mapping) and sum(map(bool, item.values())) == 1
    if is_bare or any(get(field) not in (_ABSENT, None, [], "") for field in _IN_PLACE_OF_TEXT):
        return ""
    raise InputError(f'{name} has no "content" ({_found(item)}); write {_FORM}')


def is_tool_result(item: Any) -> bool:
    """Anthropic and Gemini send a tool's result as a part of a message from the user."""
    get = _getter(item)
    lists = (value for field in TEXT_FIELDS if isinstance(value := get(field), list))
    parts = (plain_fields(part) for parts in lists for part in parts if _is_mapping(part))
    return any(
        part.get("functionresponse") or part.get("toolresult") or "result" in _type_of(part.get)
        for part in parts
    )


def plain_name(name: str) -> str:
    """A name without what people vary: "Conversation ID" is the same as "conversation_id"."""
    return _plain_name(name[:_LONGEST_NAME])


@lru_cache(4096)
def _plain_name(name: str) -> str:
    return _SEPARATORS.sub("", unicodedata.normalize("NFKC", name)).casefold()


def plain_fields(mapping: Any) -> dict[str, Any]:
    """A mapping by plain names. One that is spelled so already wins over "ID" or "_id"."""
    keys = [key for key in mapping.keys() if isinstance(key, str)]  # noqa: SIM118  Not all iterate.
    fields = {plain_name(key): mapping[key] for key in keys}
    if len(fields) < len(keys):
        fields |= {key: mapping[key] for key in keys if key in fields}
    return fields


def listed(names: Iterable[Any]) -> str:
    """Names from a user's data, short enough for a message."""
    shown = [" ".join(name[:40].split()) for name in map(str, names) if name.strip()]
    return ", ".join(shown[:12] + ["..."] * (len(shown) > 12)) or "nothing"


def kind_of(value: Any) -> str:
    """What a value is, in JSON's words."""
    if isinstance(value, bool):
        return str(value).lower()
    kinds = {dict: "an object", list: "a list", str: "a string", int: "a number", float: "a number"}
    return "null" if value is None else kinds.get(type(value), f"of type {type(value).__name__}")


def _is_mapping(item: Any) -> bool:
    return isinstance(item, dict) or (hasattr(item, "keys") and not hasattr(item, "role"))


def _getter(item: Any) -> Getter:
    """Looks up a field of a mapping, an object or a (role, text) pair, or gives _ABSENT."""
    if _is_mapping(item):
        fields = plain_fields(item)
        # The two ways in which LangChain saves a message.
        inner = fields.get("kwargs" if "lc" in fields else "data")
        if isinstance(inner, dict) and "type" in fields and fields.keys().isdisjoint(TEXT_FIELDS):
            fields |= plain_fields(inner)
    elif isinstance(item, list | tuple) and len(item) == 2 and not hasattr(item, "role"):
        fields = {"role": item[0], "content": item[1]}
    else:
        return lambda field: getattr(item, field, _ABSENT)
    return lambda field: fields.get(plain_name(field), _ABSENT)


def _type_of(get: Getter) -> str:
    kinds = (get("type"), get("block_type"))
    return next((plain_name(kind) for kind in kinds if isinstance(kind, str)), "")


def _text_in(get: Getter, name: str) -> str | None:
    """The first text among the fields that hold one. None if there is no such field."""
    text = None
    for field in TEXT_FIELDS:
        value = get(field)
        if value is _ABSENT or callable(value):
            continue
        if isinstance(value, str | None):
            text = value or ""
        elif isinstance(value, list | tuple):
            parts = (_part_text(part, name) for part in value)
            text = "\n".join(part for part in parts if part is not None)
        elif (text := _text_in(_getter(value), name)) is None:
            raise InputError(f"the {field} of {name} is {kind_of(value)}; give a string or parts")
        # A field that holds only a tool's call or reasoning must not give way to a copy of it.
        if value:
            break
    return text


def _part_text(part: Any, name: str) -> str | None:
    """None for a part that nobody said: reasoning, a tool's call or result, or an attachment."""
    if isinstance(part, str | None):
        return part
    get = _getter(part)
    if isinstance(transcript := get("transcript"), str):
        return transcript
    if get("thought") is True or _UNSPOKEN_PART.search(_type_of(get)):
        return None
    if (text := _text_in(get, name)) is not None:
        return text or None
    fields = plain_fields(part if _is_mapping(part) else getattr(part, "__dict__", {}))
    unknown = [field for field in fields if field != "type" and not _UNSPOKEN_PART.search(field)]
    if not fields or any(isinstance(fields[field], str) for field in unknown):
        raise InputError(f'a part of {name} has no "text" ({_found(part)})')
    return None


def _found(item: Any) -> str:
    return f"found: {listed(item.keys())}" if _is_mapping(item) else f"it is {kind_of(item)}"
