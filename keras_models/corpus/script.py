"""Dialogue scripts: model-labelled conversations with slots, each of which plays out in many ways.

The format is described in docs/corpus.md.
"""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from gecor_infer.example import Example, Slot
from gecor_infer.messages import ASSISTANT, USER, Message

FOLDER = Path(__file__).parent / "scripts"
LIST_FILES = "lists*.txt"

_LIST = re.compile(r"@([a-z_]+)\s*=\s*(.*)")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"((?<![\w>])[Aa] )?<([A-Za-z_]+)(\d?)(?::(\d))?>")
_EDIT = re.compile(r"\[([^\[\]~]*)~([^\[\]~]*)\]")
_TOP_LEVEL_BAR = re.compile(r"\|(?![^{]*\})")
_ROLES = {"U:": USER, "A:": ASSISTANT}

# Escaped characters wait in a private-use plane while the markup around them is expanded.
_HIDDEN = {c: chr(0xF0000 + ord(c)) for c in "\\{}[]<>|~;\n"}
_REVEAL = str.maketrans({hidden: c for c, hidden in _HIDDEN.items()})

Lists = Mapping[str, list[str]]


class ScriptError(ValueError):
    """A script that breaks the format."""


@dataclass(frozen=True)
class Script:
    name: str
    """File and line."""
    subject: str
    lines: tuple[Message, ...]
    lists: Lists

    def play(self, rng: random.Random) -> list[Example]:
        """One conversation drawn from the script, as an example for each user turn."""
        cast = Cast(self.lists, rng)
        history: tuple[Message, ...] = ()
        examples = []
        for role, line in self.lines:
            try:
                said, meant = _readings(cast.fill(line))
            except ScriptError as error:
                raise ScriptError(f"{self.name}: {error}") from None
            if role == USER:
                examples.append(Example(history, said, meant, self.name, cast.slots(said, meant)))
            history += (Message(role, said),)
        return examples


class Cast:
    """The values that the slots take in one conversation."""

    def __init__(self, lists: Lists, rng: random.Random) -> None:
        self._lists = lists
        self._rng = rng
        self._forms: dict[tuple[str, str], list[str]] = {}

    def fill(self, text: str) -> str:
        return _SLOT.sub(self._value, choose(text, self._rng))

    def slots(self, said: str, meant: str) -> tuple[Slot, ...]:
        return tuple(
            Slot(forms[0].translate(_REVEAL), self._draw(name)[0].translate(_REVEAL))
            for (name, _), forms in self._forms.items()
            if forms[0] and forms[0] in said and forms[0] in meant
        )

    def _value(self, found: re.Match[str]) -> str:
        article, name, number, form = found.groups()
        key = (name.lower(), number)
        if key not in self._forms:
            self._forms[key] = self._draw(key[0])
        forms = self._forms[key]
        if int(form or 1) > len(forms):
            raise ScriptError(f"{forms[0]!r} in @{key[0]} has no form {form}")
        value = forms[int(form or 1) - 1]
        if name[0].isupper():
            value = value[:1].upper() + value[1:]
        if article and value.lower().startswith(tuple("aeiou")):
            article = article[0] + "n "
        return (article or "") + value

    def _draw(self, name: str) -> list[str]:
        """An entry's forms, unlike those already drawn if the list is long enough."""
        if name not in self._lists:
            raise ScriptError(f"no list called @{name}")
        for _ in range(8):
            entry = self._rng.choice(self._lists[name])
            if "<" in entry or "{" in entry:
                entry = Cast(self._lists, self._rng).fill(entry)
            forms = [form.strip() for form in entry.split(";")]
            if forms not in self._forms.values():
                break
        return forms


def choose(text: str, rng: random.Random) -> str:
    """Settles each {a|b}."""
    while _CHOICE.search(text):
        text = _CHOICE.sub(lambda found: rng.choice(found[1].split("|")), text)
    return text


def _readings(line: str) -> tuple[str, str]:
    """What was said and what was meant."""
    said, _, meant = line.partition("~~")
    both = (_EDIT.sub(r"\1", said), _EDIT.sub(r"\2", meant or said))
    if stray := re.search(r"[{}\[\]<>|~]", "".join(both)):
        raise ScriptError(f"stray {stray[0]!r} in {line!r}; put a backslash before a literal one")
    said, meant = (re.sub(" +", " ", text).strip().translate(_REVEAL) for text in both)
    return said, meant


def _hide_escapes(line: str) -> str:
    return re.sub(r"\\([\\{}\[\]<>|~;n])", lambda m: _HIDDEN[m[1].replace("n", "\n")], line)


def _blocks(path: Path) -> Iterator[list[tuple[int, str]]]:
    block: list[tuple[int, str]] = []
    for number, line in enumerate([*path.read_text(encoding="utf-8").splitlines(), ""], 1):
        if line.strip():
            block.append((number, _hide_escapes(line.strip())))
        elif block:
            yield block
            block = []


def _parse(path: Path, shared: Lists) -> tuple[list[Script], Lists]:
    scripts, file_lists, subject = [], dict(shared), path.stem
    for block in _blocks(path):
        lists: dict[str, list[str]] = {}
        lines = []
        for number, line in block:
            if line.startswith("#"):
                subject = line.lstrip("# ")
            elif found := _LIST.fullmatch(line):
                entries = (entry.strip() for entry in _TOP_LEVEL_BAR.split(found[2]))
                lists.setdefault(found[1], []).extend(entries)
            elif line[:2] in _ROLES:
                lines.append(Message(_ROLES[line[:2]], line[2:].strip()))
            else:
                raise ScriptError(f"{path.name}:{number}: a line starts with U:, A:, @ or #")
        if lines:
            name = f"{path.name}:{block[0][0]}"
            visible = file_lists | lists if lists else file_lists
            scripts.append(Script(name, subject, tuple(lines), visible))
        else:
            file_lists = file_lists | lists
    return scripts, file_lists


@cache
def shared_lists() -> Lists:
    """The lists that every script can use."""
    lists: Lists = {}
    for path in sorted(FOLDER.glob(LIST_FILES)):
        lists = _parse(path, lists)[1]
    return lists


def read_scripts(path: Path) -> list[Script]:
    return _parse(path, shared_lists())[0]


def all_scripts() -> list[Script]:
    return [script for path in sorted(FOLDER.glob("*.txt")) for script in read_scripts(path)]
