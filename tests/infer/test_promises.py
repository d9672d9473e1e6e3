"""What holds for any text and any weights."""

import re
import subprocess
import sys
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tiny_models import ARCHITECTURES, model_path, tiny_model

import gecor_infer
from gecor_infer import _engine
from keras_models.export.model_file import to_bytes

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
)

AWKWARD = [
    *("e\u0301", "\u0301", "İ", "ß", "ǅ", "\u212a", "ﬁ"),
    *("👩\u200d👩\u200d👧", "👍🏽", "🇬🇧", "❤\ufe0f", "\u200d"),
    *("שלום", "مرحبا", "\u202e", "\u200f", "東京", "ไทย"),
    *("\0", "\ud83d", "\ude00", "\udc80", "\ufeff", "\U0010ffff"),
    *("\n", "\r\n", "\t", "\u00a0", "\u2028", ",", "?", "’s", "`", "www."),
]
PLAIN = [" ", " ", "How tall is ", "What is ", "the Shard", "it", "it?", "six, I mean eight"]
texts = st.lists(
    st.sampled_from(AWKWARD) | st.sampled_from(PLAIN) | st.text(st.characters(), max_size=4),
    max_size=12,
).map("".join)
histories = st.lists(texts, max_size=4)

WHOLE = [
    "https://example.org/a_(b)?q=1&r=2#top",
    "zoë.o'neil@example.co.uk",
    "1,250.75",
    "$19.99",
    "10:45",
    "7:30 p.m.",
    "+44 20 7946 0958",
    "report_v2.final.pdf",
    "~/src/main.rs",
    "report%20v2.pdf",
    "example.org/a?b=1",
    "+1 (415) 555-0132",
    "g++-12",
    "`git commit -m 'a, b'`",
    "O’Neil-Ødegård",
    "McDonald",
]


@cache
def resolver_named(name):
    """A scrambled model edits wildly, where a trained one would leave odd text alone."""
    if name == "bundled":
        return gecor_infer.load()
    if name in ARCHITECTURES:
        return gecor_infer.load(model_path(name))
    spec, tensors = tiny_model(name.removeprefix("scrambled "))
    random = np.random.default_rng(1)
    noisy = {key: t + random.normal(0, 0.6 * t.std(), t.shape) for key, t in tensors.items()}
    return gecor_infer.load(to_bytes(spec, noisy))


each_model = pytest.mark.parametrize(
    "name", ["bundled", *ARCHITECTURES, "scrambled span", "scrambled copy"]
)


def apply(edits, utterance):
    for edit in reversed(edits):
        utterance = utterance[: edit.start] + edit.text + utterance[edit.end :]
    return utterance


@each_model
def test_nothing_changes_outside_the_edits(name):
    changed = []

    @seeded
    @given(texts, histories)
    def check(utterance, history):
        result = resolver_named(name).resolve(utterance, history, min_confidence=0, beam=3)
        assert apply(result.edits, utterance) == result.text
        assert result.changed == bool(result.edits) == (result.text != utterance)
        assert 0 <= result.confidence <= 1
        bounds = [0, *(at for e in result.edits for at in (e.start, e.end)), len(utterance)]
        assert all(left <= right for left, right in pairwise(bounds))
        for edit in result.edits:
            if source := edit.source:
                copied = [*history, utterance][source.turn][source.start : source.end]
                # Only the first letter may change, in its case.
                assert copied and edit.text.strip()[1:] == copied[1:]
        changed.append(result.changed)

    check()
    assert name == "bundled" or any(changed)


@each_model
def test_names_addresses_and_numbers_are_kept_copied_or_deleted_whole(name):
    ordinary = set(_engine.tokenize(" ".join(tiny_model("copy")[0].vocabulary[4:]).lower()))
    for whole in WHOLE:
        assert _engine.tokenize(f"Is it ({whole}), or {whole}?")[3::4] == [whole, whole]
        for utterance in ("How tall is it?", f"Is it {whole}, I mean {whole}?"):
            history = [f"What is {whole}?", f"A place near {whole} too."]
            result = resolver_named(name).resolve(utterance, history, alternatives=10)
            for answer in (result, *result.alternatives):
                assert not re.search("<(unk|pad|/?s)>", answer.text)
                rest = answer.text.replace(whole, " ").lower()
                parts = set(re.findall(r"\w\w+", whole.lower())) - ordinary
                assert parts.isdisjoint(re.findall(r"\w+", rest))


@seeded
@given(texts)
def test_tokens_hold_all_but_the_spaces(text):
    assert "".join("".join(_engine.tokenize(text)).split()) == "".join(text.split())


@pytest.mark.parametrize("unit", ["e\u0301\u0323", "👩\u200d👩\u200d👧", "👍🏽", "🇬🇧", "❤\ufe0f"])
def test_a_character_keeps_its_marks(unit):
    assert _engine.tokenize(f"{unit} ({unit})") == [unit, "(", unit, ")"]


@each_model
def test_the_edits_of_a_turn_in_pieces_give_its_text(name):
    utterance = "  Um, how tall is it? What is the Shard,  uh, I mean\n東京? " * 100
    result = resolver_named(name).resolve(
        utterance, ["What is the Shard?", "A tower."], min_confidence=0
    )
    assert result.skipped is None
    assert apply(result.edits, utterance) == result.text


@each_model
def test_an_utterance_too_long_for_the_model_comes_back_whole(name):
    utterance = "How tall is it? " * 400 + "Why"
    result = resolver_named(name).resolve(utterance, ["What is the Shard?", "A skyscraper."])
    assert result == gecor_infer.Result(utterance, False, 0, [], [], "too_long")


@pytest.mark.parametrize(
    "replies",
    [["word " * 100_000], ["- an item\n" * 5000], ["字" * 100_000], ["Still looking."] * 1000],
    ids=["prose", "list", "unspaced", "many"],
)
def test_the_window_holds_the_previous_user_turn_however_long_the_reply(replies):
    history = [
        *["Hello there.", "Hi."] * 500,
        {"role": "user", "content": "What is the Shard?"},
        *({"role": "assistant", "content": reply} for reply in replies),
    ]
    limits = tiny_model("span")[0].window
    tokens, *_ = _engine.read_window("How tall is it?", history, limits, 1)
    assert "What is the Shard ?" in " ".join(tokens)
    assert tokens[-6:] == ["How", "tall", "is", "it", "?", ""]
    assert len(tokens) <= limits.history + 6


@each_model
@settings(seeded, max_examples=10)
@given(items=st.lists(st.tuples(texts, histories), min_size=8, max_size=16))
def test_an_answer_is_the_same_alone_or_in_a_batch_on_any_threads(name, items):
    resolver = resolver_named(name)
    alone = [resolver.resolve(*item, alternatives=2) for item in reversed(items)][::-1]
    for threads in (1, 3):
        assert resolver.resolve_batch(items, threads=threads, alternatives=2) == alone


@seeded
@given(st.binary(max_size=64), st.integers(0, 4000))
def test_any_bytes_give_a_model_error(data, kept):
    with pytest.raises(gecor_infer.ModelError):
        gecor_infer.load(model_path("span").read_bytes()[:kept] + data)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_weights_that_overflow_leave_the_turn_alone(architecture, capfd):
    spec, tensors = tiny_model(architecture)
    huge = {name: np.sign(tensor) * 3e38 for name, tensor in tensors.items()}
    result = gecor_infer.load(to_bytes(spec, huge)).resolve("How tall is it?", ["The Shard", "OK"])
    assert result == gecor_infer.Result("How tall is it?", False, 0, [], [], "low_confidence")
    assert capfd.readouterr() == ("", "")


def test_inference_loads_no_training_stack():
    script = "import sys, gecor_infer; gecor_infer.load().resolve('Hello'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "gecor_infer._engine" in loaded
    assert {"tensorflow", "jax", "keras", "numpy", "keras_models"}.isdisjoint(loaded)
