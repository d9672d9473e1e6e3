"""The bundled model's own training text is independent of the sets that score it."""

import json
from collections import Counter, defaultdict
from random import Random

import pytest

from gecor_infer.example import Example
from keras_models.corpus.script import all_scripts
from keras_models.corpus.written import all_written
from keras_models.datasets import KNOWN_SETS, load_known
from keras_models.datasets.function_words import STOP_WORDS
from keras_models.datasets.words import words

SCORED = "chat follow-ups ikat cast mudoco camrest canard disfl-qa babi-plus".split()
SCORED_FILES = ("mtrag/turns.jsonl", "spoken/disco.jsonl", "spoken/switchboard.jsonl")

# Short turns coincide, as "Is it going to rain tomorrow?" does.
LEAST_CONTENT = 5
MOST_ECHOED_TURNS = 4


def content(text):
    return frozenset(w.removesuffix("s") for w in words(text) if w not in STOP_WORDS)


class Overlap:
    def __init__(self, own):
        self.texts = {tuple(words(t)) for e in own for t in (e.utterance, e.rewrite)}
        self.with_word = defaultdict(set)
        for example in own:
            key = content(example.rewrite)
            for word in key:
                self.with_word[word].add((example.conversation, key))

    def copies(self, scored):
        long = (e.utterance for e in scored if len(content(e.utterance)) >= LEAST_CONTENT)
        return [text for text in long if tuple(words(text)) in self.texts]

    def followed(self, scored):
        """Pairs of conversations in which one says much the same as the other, turn after turn."""
        echoes = defaultdict(set)
        for example in scored:
            key = content(example.rewrite)
            shared = Counter(entry for word in key for entry in self.with_word[word])
            for (name, other), count in shared.items():
                if count >= 3 and count >= 0.6 * len(key | other):
                    echoes[example.conversation, name].add(key)
        return [pair for pair, turns in echoes.items() if len(turns) > MOST_ECHOED_TURNS]


@pytest.fixture(scope="module")
def overlap():
    rng = Random(0)
    return Overlap([*all_written(), *(e for script in all_scripts() for e in script.play(rng))])


def test_a_copied_conversation_is_found(public_data):
    scored = load_known("cast", "validation")
    planted = Overlap([Example((), e.utterance, e.rewrite, "script") for e in scored[:60]])
    assert planted.copies(scored)
    assert planted.followed(scored)


@pytest.mark.parametrize("name", SCORED)
def test_no_script_copies_or_follows_a_scored_set(public_data, overlap, name):
    scored = load_known(name, KNOWN_SETS[name].splits[-1])
    assert overlap.copies(scored) == []
    assert overlap.followed(scored) == []


@pytest.mark.parametrize("file", SCORED_FILES)
def test_nor_a_development_set_that_cannot_be_fetched(public_data, overlap, file):
    if not (public_data / file).exists():
        pytest.skip(f"{file} is not here")
    rows = map(json.loads, (public_data / file).read_text("utf-8").splitlines())
    scored = [
        Example((), r["utterance"], r["rewrite"], str(r.get("history", [r])[:1])) for r in rows
    ]
    assert overlap.copies(scored) == []
    assert overlap.followed(scored) == []


@pytest.mark.parametrize("name", ["chat", "follow-ups"])
def test_labelled_splits_share_no_conversation(public_data, name):
    train, validation = (
        {e.conversation for e in load_known(name, s)} for s in KNOWN_SETS[name].splits
    )
    assert len(validation) > 100
    assert train.isdisjoint(validation)
