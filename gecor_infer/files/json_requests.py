"""What one JSON object asks for: a turn with its history, or each turn of a whole conversation."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from ..errors import InputError
from ..messages import (
    ASSISTANT,
    TEXT_FIELDS,
    USER,
    Message,
    is_tool_result,
    kind_of,
    listed,
    plain_fields,
    plain_name,
    read_history,
    read_message,
)
from .columns import as_text
from .log import rewrites_in, windows
from .options import ReadOptions
from .request import Request
from .times import readings

FORM = '{"history": [...], "utterance": "..."} or {"messages": [...]}'
_OPTIONS = {
    plain_name(name): name for name in ("beam", "alternatives", "min_confidence", "terms", "only")
}
_LISTS = ("conversations", "conversation", "contents")
_MISTAKEN_FOR_HISTORY = ("context", "chathistory", "dialogue", "turns", *_LISTS)


def requests_of(value: Any, line: int, options: ReadOptions) -> list[Request]:
    """At least one request. Raises InputError."""
    if not isinstance(value, dict):
        raise InputError(f"the request is {kind_of(value)}; write {FORM}")
    fields = plain_fields(value)
    own = {name: fields[key] for key, name in _OPTIONS.items() if fields.get(key) is not None}
    conversation = _conversation(fields, options)
    request = partial(
        Request, conversation=conversation, id=fields.get("id"), line=line, options=own
    )
    if not (name := messages_field(fields)):
        history, utterance = _turns(fields, value, options)
        return [request(history, utterance, **rewrites_in(fields, options))]
    if fields.get("utterance") is not None or fields.get("history"):
        raise InputError(f'"{name}" comes with "utterance" or "history"; write {FORM}')
    if not isinstance(items := fields[name], list):
        raise InputError(f'"{name}" is {kind_of(items)}; give a list of messages, oldest first')
    messages = [read_message(item, f"{name}[{i}]", options.roles) for i, item in enumerate(items)]
    _check_one_conversation(items, name, options)
    asked = [i for i, message in enumerate(messages) if message.role == USER and message.is_spoken]
    last = messages[-1] if messages else Message("", "")
    if last.role == USER and not last.is_spoken and not is_tool_result(items[-1]):
        raise InputError(f'the last of "{name}" is the user\'s, and has no text to resolve')
    if not asked:
        raise InputError(f'"{name}" holds no turn of a user; put the turn to resolve last')
    if last.role != ASSISTANT:
        history, utterance = tuple(messages[: asked[-1]]), messages[asked[-1]].content
        return [request(history, utterance, **rewrites_in(fields, options))]
    return [
        request(
            tuple(messages[i] for i in places[:-1]),
            messages[places[-1]].content,
            places=places,
            **rewrites_in(_fields(items[places[-1]]), options),
        )
        for places in windows(messages)
    ]


def messages_field(fields: Mapping[str, Any]) -> str | None:
    """OpenAI's name for the list of messages, or ShareGPT's, or Gemini's."""
    if fields.get("messages") is not None:
        return "messages"
    if "utterance" in fields:
        return None
    return next((name for name in _LISTS if isinstance(fields.get(name), list)), None)


def labels(value: Mapping[str, Any], options: ReadOptions) -> dict[str, tuple[str, str]]:
    """The fields that could name a conversation or a time: by plain name, its spelling and text.

    Of an object inside, such as "metadata", only keys count: "session_id", or "id" under "chat".
    """
    keys = options.columns["conversation"]
    found = {}
    for name, field in value.items():
        if not isinstance(field, dict) or plain_name(name) in (*keys, *options.columns["time"]):
            found[name] = next(iter(field.values())) if _is_boxed(field) else field
        elif plain_name(name) not in TEXT_FIELDS:
            for inner, key in field.items():
                if plain_name(inner) in keys:
                    found.setdefault(inner, key)
                elif plain_name(inner).endswith("id") or plain_name(name + inner) in keys:
                    found[f"{name}.{inner}"] = key
    texts = {
        name: (as_text(v) or "").strip() for name, v in found.items() if not isinstance(v, list)
    }
    return plain_fields({name: (name, text) for name, text in texts.items() if text})


def _is_boxed(field: Any) -> bool:
    """As MongoDB exports a key or a date: {"$oid": "..."}."""
    return isinstance(field, dict) and len(field) == 1


def _fields(item: Any) -> dict[str, Any]:
    return plain_fields(item) if isinstance(item, dict) else {}


def _conversation(fields: Mapping[str, Any], options: ReadOptions) -> str:
    names = (fields.get(name) for name in options.columns["conversation"])
    return next((str(name) for name in names if isinstance(name, str | int | float)), "")


def _turns(
    fields: Mapping[str, Any], names: Mapping[str, Any], options: ReadOptions
) -> tuple[tuple[Message, ...], str]:
    if "utterance" not in fields:
        raise InputError(f'no "utterance" or "messages" (found: {listed(names)}); write {FORM}')
    if not isinstance(utterance := fields["utterance"], str):
        raise InputError(f'"utterance" is {kind_of(utterance)}; give a string')
    if (items := fields.get("history")) is None:
        for name in names:
            if plain_name(name) in _MISTAKEN_FOR_HISTORY and isinstance(names[name], list):
                raise InputError(f'no "history", but "{name}"; rename it, or add "history": []')
        return (), utterance
    history = read_history(items, "history", options.roles)
    _check_one_conversation(items, "history", options)
    return history, utterance


def _check_one_conversation(items: list[Any], name: str, options: ReadOptions) -> None:
    """An export may wrap a whole log in one object."""
    found = [labels(item, options) for item in items if isinstance(item, dict) and len(item) > 2]
    if len(found) < 2:
        return
    keys = options.columns["conversation"]
    key = next((key for key in keys if any(key in fields for fields in found)), None)
    if len(values := {fields[key][1]: fields[key][0] for fields in found if key in fields}) > 1:
        raise InputError(
            f'"{name}" holds several conversations, by "{values.popitem()[1]}"; '
            "give each its own request, or put each message on its own line"
        )
    if time := next((t for t in options.columns["time"] if t in found[0] and t in found[-1]), None):
        ends = readings([found[0][time][1], found[-1][time][1]])
        if ends and all(a is not None and b is not None and a > b for a, b in ends):
            raise InputError(f'by "{found[0][time][0]}", "{name}" runs newest first; reverse it')
