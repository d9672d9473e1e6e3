"""Print a sample of the bundled model's training corpus as JSON Lines."""

import json
import re
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

import click

from gecor_infer.example import Example
from gecor_infer.messages import USER, Message
from keras_models.corpus import (
    digits,
    frames,
    from_babi,
    from_camrest,
    from_canard,
    from_cqr,
    from_disfl_qa,
    from_prose,
    from_qrecc,
    from_sgd,
    histories,
    noise,
)
from keras_models.corpus.disfluency import add_disfluency
from keras_models.corpus.renaming import swap_names, swap_nouns
from keras_models.corpus.script import Script, all_scripts
from keras_models.corpus.second_thoughts import reconsidered
from keras_models.corpus.written import DICTATION, all_written
from keras_models.datasets import load_known
from keras_models.datasets.errors import DataError
from keras_models.datasets.words import is_reachable

WEIGHTS = {
    "chat": 15,
    "follow-ups": 15,
    "conversations": 36,
    "qrecc": 4,
    "dictation": 6.5,
    "commands": 10,
    "prose": 9,
    "digits": 0.6,
    "scripts": 12,
    "frames": 3,
    "anywhere": 3,
    "openings": 1.5,
    "sgd": 3,
    "canard": 4.5,
    "camrest": 7,
    "disfl-qa": 6.5,
    "babi": 2,
    "cqr": 0.2,
}
"""How often each source is drawn from."""

DISFLUENT = {
    "follow-ups": 0.03,
    "conversations": 0.04,
    "prose": 0.22,
    "digits": 0.1,
    "commands": 0.9,
    "scripts": 0.1,
    "frames": 0.15,
    "anywhere": 0.04,
    "openings": 0.15,
    "sgd": 0.1,
    "babi": 0.75,
}
GRAFTED = {"anywhere": 0.85, "openings": 0.75, "disfl-qa": 0.15, "dictation": 0.05}
RENAMED = {
    "chat": 0.4,
    "follow-ups": 0.35,
    "conversations": 0.3,
    "qrecc": 0.35,
    "scripts": 0.2,
    "frames": 0.1,
    "openings": 0.1,
    "sgd": 0.25,
    "canard": 0.25,
    "camrest": 0.5,
}
"""The share of a source's turns that are made disfluent, follow other talk, or get new names."""

NEW_NOUNS = 0.15
RESTATED = 0.08
"""The share of script turns whose rewrite is said instead, as a tempting complete turn."""
RESTATED_IN_CHAT = 0.04
DIGRESSIONS = {"conversations": 0.2, "scripts": 0.04}
"""The share of a source's turns whose replies are lengthened with real prose."""
FRAME_OPENINGS = 0.3
HISTORY_AS_REWRITTEN = 0.15
USER_TURNS_ONLY = 0.06
USER_TURNS_ONLY_IN_SEARCH = 0.35
AFTER_OTHER_TALK = 0.08
SECOND_THOUGHTS = 0.1
"""The share of dictated sentences that are taken back whole."""
COURTESY = 0.08
TYPOS = 0.04

Change = Callable[[Example, Random], Example]

HISTORY_SHAPES: dict[Change, float] = {
    histories.last_exchange_only: 0.06,
    histories.with_greeting: 0.04,
    histories.with_long_reply: 0.04,
}
STYLES: dict[Change, float] = {
    noise.as_recognised: 0.15,
    noise.as_typed_quickly: 0.1,
    noise.space_tokenised: 0.06,
    noise.shouted: 0.005,
}
"""An example gets at most one history shape and one style."""

_ANYWHERE = "anywhere_"
_CHAT = ("chat", "follow-ups", "conversations")
_SEARCH = ("search_", "research_", "qrecc/")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z][.?!]) (?=[A-Z])")
_AS_WRITTEN = ("spoken_", "anywhere_languages", "anywhere_paste", "anywhere_literal")
"""Scripts that are disfluent already, or in which an added "um" or "no" could be meant."""
_LITERAL = f"{DICTATION}literal"
_LONGEST_COMMAND = 90
_HELD_OUT_PERCENT = 6
_HELD_OUT_CHAT_PERCENT = 4
_VALIDATION_SIZE = 3000
_DERIVED = {
    "sgd": from_sgd,
    "canard": from_canard,
    "camrest": from_camrest,
    "disfl-qa": from_disfl_qa,
    "babi": from_babi,
    "cqr": from_cqr,
    "qrecc": from_qrecc,
    "prose": from_prose,
}


class Corpus:
    """An endless mix of scripts and public data. It reads them once, and can be pickled."""

    def __init__(self) -> None:
        pools = {name: source.examples(Random(name)) for name, source in _DERIVED.items()}
        pools |= _public_chat(held_out=False) | own_pools(held_out=False)
        self._mixer = Mixer(split_scripts(held_out=False), pools, frames.all_kinds())
        self.well_cased = pools["prose"] + pools["conversations"]
        """Examples that give names their capitals throughout."""

    def draw(self, count: int, seed: int) -> list[Example]:
        """A random sample, which depends only on the arguments and the sources."""
        return self._mixer.draw(count, Random(seed))


def validation(seed: int) -> dict[str, list[Example]]:
    """Examples that `Corpus` never draws, by source."""
    held_out = Mixer(split_scripts(held_out=True), {})
    return {
        **_public_chat(held_out=True),
        **own_pools(held_out=True),
        "scripts": held_out.draw(_VALIDATION_SIZE, Random(seed)),
        **{name: load_known(name, "validation") for name in ("camrest", "canard", "disfl-qa")},
    }


def own_pools(held_out: bool) -> dict[str, list[Example]]:
    """The turns that come with the package, and so need no download."""
    written = _side(all_written(), held_out)
    pools = {
        "conversations": [e for e in written if not e.conversation.startswith(DICTATION)],
        "dictation": [e for e in written if e.conversation.startswith(DICTATION)],
    }
    if held_out:
        return pools
    fluent = (e.rewrite for e in written if not e.conversation.startswith(_LITERAL))
    commands = [Example((), text, text) for text in fluent if len(text) < _LONGEST_COMMAND]
    return pools | {"commands": commands, "digits": digits.examples(Random(0))}


def _public_chat(held_out: bool) -> dict[str, list[Example]]:
    return {name: _side(load_known(name, "train"), held_out) for name in ("chat", "follow-ups")}


def _side(examples: Sequence[Example], held_out: bool) -> list[Example]:
    return [e for e in examples if _is_held_out(e.conversation, _HELD_OUT_CHAT_PERCENT) == held_out]


def split_scripts(held_out: bool) -> list[Script]:
    """The scripts for validation, or the rest. A turn that fits anywhere is its own subject."""
    scripts = []
    for script in all_scripts():
        if script.name.startswith(_ANYWHERE):
            said = (line for line in script.lines if line.role == USER)
            scripts += [replace(script, subject=line.content, lines=(line,)) for line in said]
        else:
            scripts.append(script)
    return [script for script in scripts if _is_held_out(script.subject) == held_out]


def _is_held_out(subject: str, percent: int = _HELD_OUT_PERCENT) -> bool:
    return zlib.crc32(subject.encode()) % 100 < percent


class Mixer:
    """Draws from scripts, pools of ready examples and frames, and augments what it draws."""

    def __init__(
        self,
        scripts: Sequence[Script],
        pools: dict[str, list[Example]],
        kinds: Sequence[Script] = (),
    ) -> None:
        self._pools = pools
        self._kinds = kinds
        self._prose = [e.utterance for e in pools.get("prose", ()) if e.utterance.endswith(".")]
        self._dialogues = [s for s in scripts if not s.name.startswith(_ANYWHERE)]
        self._single_turns = {
            "anywhere": [s for s in scripts if s.name.startswith(_ANYWHERE)],
            "openings": [
                replace(script, lines=script.lines[:1])
                for script in self._dialogues
                if script.lines[0].role == USER
            ],
        }

    def draw(self, count: int, rng: Random) -> list[Example]:
        names = ["scripts", *(name for name, s in self._single_turns.items() if s), *self._pools]
        names += ["frames"] if self._kinds else []
        counts = Counter(rng.choices(names, [WEIGHTS[name] for name in names], k=count))
        drawn = [(name, e) for name, n in counts.items() for e in self._plain(name, n, rng)]
        others = [example for _, example in drawn if example.history] or [e for _, e in drawn]
        examples = []
        for name, example in drawn:
            if self._prose and rng.random() < DIGRESSIONS.get(name, 0):
                example = histories.with_digressions(example, self._prose, rng)
            examples.append(_augmented(example, name, others, rng))
        rng.shuffle(examples)
        return examples

    def _plain(self, source: str, count: int, rng: Random) -> list[Example]:
        if source in self._pools:
            restated = RESTATED_IN_CHAT if source in _CHAT else 0
            return [
                replace(e, utterance=e.rewrite) if rng.random() < restated else e
                for e in rng.choices(self._pools[source], k=count)
            ]
        if source in self._single_turns:
            return [s.play(rng)[0] for s in rng.choices(self._single_turns[source], k=count)]
        # A script's rarest choices may need a word that the play did not say.
        return list(islice(filter(is_reachable, self._dialogue_turns(source, rng)), count))

    def _dialogue_turns(self, source: str, rng: Random) -> Iterator[Example]:
        """Every turn of one random dialogue after another, but for most complete opening turns."""
        while True:
            if source == "frames":
                played = frames.improvise(self._kinds, rng)
            else:
                played = rng.choice(self._dialogues).play(rng)
            if rng.random() < HISTORY_AS_REWRITTEN:
                played = _with_rewritten_histories(played)
            for example in played:
                kept_opening = source == "frames" and rng.random() < FRAME_OPENINGS
                if example.history and rng.random() < RESTATED:
                    yield replace(example, utterance=example.rewrite)
                elif example.history or example.utterance != example.rewrite or kept_opening:
                    yield example


def _with_rewritten_histories(dialogue: list[Example]) -> list[Example]:
    result = []
    for example in dialogue:
        rewrites = (earlier.rewrite for earlier in dialogue)
        history = tuple(
            Message(USER, next(rewrites)) if t.role == USER else t for t in example.history
        )
        result.append(histories.if_still_answerable(example, replace(example, history=history)))
    return result


def _augmented(example: Example, source: str, others: Sequence[Example], rng: Random) -> Example:
    if rng.random() < GRAFTED.get(source, 0):
        history = rng.choice(others).history
        if source == "anywhere":
            example = replace(example, history=history)
        else:
            example = histories.grafted(example, history)
    if rng.random() < RENAMED.get(source, 0):
        example = swap_names(example, rng)
    if rng.random() < NEW_NOUNS:
        example = swap_nouns(example, rng)

    is_search = source == "canard" or example.conversation.startswith(_SEARCH)
    if rng.random() < (USER_TURNS_ONLY_IN_SEARCH if is_search else USER_TURNS_ONLY):
        example = histories.user_turns_only(example, rng)
    example = _one_of(HISTORY_SHAPES, example, rng)
    if example.history and rng.random() < AFTER_OTHER_TALK:
        example = histories.after_other_talk(example, rng.choice(others), rng)

    if rng.random() < DISFLUENT.get(source, 0) and not example.conversation.startswith(_AS_WRITTEN):
        example = (_dictated if source in ("prose", "commands") else add_disfluency)(example, rng)
    if rng.random() < COURTESY:
        example = noise.with_courtesy(example, rng)
    if rng.random() < TYPOS:
        example = noise.with_typos(example, rng)
    return _one_of(STYLES, example, rng)


def _dictated(example: Example, rng: Random) -> Example:
    """A disfluency or two in most sentences of a complete turn."""
    said = []
    for sentence in _SENTENCE_BREAK.split(example.utterance):
        corrected = reconsidered(sentence, rng) if rng.random() < SECOND_THOUGHTS else None
        own = Example((), sentence, sentence)
        said.append(
            corrected or (add_disfluency(own, rng) if rng.random() < 0.85 else own).utterance
        )
    return replace(example, utterance=" ".join(said))


def _one_of(changes: dict[Change, float], example: Example, rng: Random) -> Example:
    draw = rng.random()
    for change, share in changes.items():
        if (draw := draw - share) < 0:
            return change(example, rng)
    return example


@click.command(help=__doc__)
@click.option("--count", type=click.IntRange(0), default=20)
@click.option("--seed", default=0)
def main(count: int, seed: int) -> None:
    try:
        corpus = Corpus()
    except DataError as error:
        raise click.ClickException(str(error)) from None
    for example in corpus.draw(count, seed):
        history = [turn._asdict() for turn in example.history]
        row = {"history": history, "utterance": example.utterance, "rewrite": example.rewrite}
        print(json.dumps(row))


if __name__ == "__main__":
    main()
