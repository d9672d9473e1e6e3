"""The forms of input that a resolver takes, and how it refuses the rest."""

import re
from collections import deque
from pathlib import Path
from types import MappingProxyType, SimpleNamespace

import pytest
from command_line import MODEL

import gecor_infer
from gecor_infer import Edit, InputError, ModelError, Source

QUESTION, REPLY, TURN = "What is the Shard?", "A skyscraper in London.", "How tall is it?"
MESSAGES = [{"role": "user", "content": QUESTION}, {"role": "assistant", "content": REPLY}]


@pytest.fixture(scope="module")
def resolver():
    return gecor_infer.load(MODEL)


@pytest.mark.parametrize(
    "history",
    [
        (QUESTION, REPLY),
        deque([QUESTION, REPLY]),
        iter([QUESTION, REPLY]),
        MESSAGES,
        [MappingProxyType(message) for message in MESSAGES],
        [SimpleNamespace(**message) for message in MESSAGES],
        [
            {"role": "user", "content": [{"type": "image"}, {"type": "text", "text": QUESTION}]},
            MESSAGES[1],
        ],
    ],
)
def test_every_form_of_history_gives_one_answer(resolver, history):
    result = resolver.resolve(TURN, history)
    assert result.edits == [Edit(12, 14, "the Shard", Source(0, 8, 17))]
    assert result == resolver.resolve(TURN, [QUESTION, REPLY])


def test_sources_count_code_points_and_the_messages_that_were_skipped(resolver):
    history = [
        {"role": "system", "content": "What is Big Ben?"},
        {"role": "user", "content": ["\u3000", QUESTION]},
        {"role": "assistant", "content": None},
        {"role": "tool", "content": {"rows": 3}},
        MESSAGES[1],
    ]
    result = resolver.resolve(f"\u3000{TURN}", history)
    assert result.edits == [Edit(13, 15, "the Shard", Source(1, 10, 19))]


@pytest.mark.parametrize("utterance", [TURN, "Thanks!"])
def test_under_min_confidence_the_turn_comes_back_skipped(resolver, utterance):
    best = resolver.resolve(utterance, MESSAGES, min_confidence=0)
    assert resolver.resolve(utterance, MESSAGES, min_confidence=best.confidence) == best
    doubtful = resolver.resolve(utterance, MESSAGES, min_confidence=1)
    assert doubtful == gecor_infer.Result(
        utterance, False, best.confidence, [], [], "low_confidence"
    )


def test_alternatives_are_distinct_and_ranked(resolver):
    result = resolver.resolve(TURN, MESSAGES, alternatives=3)
    answers = [result, *result.alternatives]
    assert len({answer.text for answer in answers}) == 4
    assert answers == sorted(answers, key=lambda answer: -answer.confidence)


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        ((TURN, QUESTION), {}, "history must be a list of turns, not str"),
        ((TURN, MESSAGES[0]), {}, "history must be a list of turns, not dict"),
        ((TURN, [QUESTION, 7]), {}, "history[1] is a number"),
        ((TURN, [{"role": "user", "content": 7}]), {}, "the content of history[0] is a number"),
        ((TURN.encode(),), {}, "the utterance must be a string"),
        ((TURN,), {"beam": 0}, "beam must be from 1 to 100"),
        ((TURN,), {"beam": 2.0}, "beam must be a whole number"),
        ((TURN,), {"min_confidence": float("nan")}, "min_confidence"),
        ((TURN,), {"min_confidence": "high"}, "min_confidence"),
    ],
)
def test_bad_input_is_refused_by_name(resolver, arguments, options, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        resolver.resolve(*arguments, **options)


def test_a_batch_names_its_bad_item(resolver):
    with pytest.raises(InputError, match="item 5000: history must be"):
        resolver.resolve_batch([("", [])] * 5000 + [(TURN, QUESTION)])


def test_a_model_loads_from_a_path_or_from_any_bytes(resolver, tmp_path):
    data = Path(MODEL).read_bytes()
    (path := tmp_path / "modèle.gguf").write_bytes(data)
    for model in (path, data, bytearray(data), memoryview(b"x" + data)[1:]):
        assert gecor_infer.load(model).resolve(TURN, MESSAGES) == resolver.resolve(TURN, MESSAGES)


@pytest.mark.parametrize("path", ["", "absent.gguf", ".", __file__, f"{MODEL}\0.txt", "\ud800", 7])
def test_what_is_no_model_is_a_model_error(path):
    with pytest.raises(ModelError):
        gecor_infer.load(path)


@pytest.mark.parametrize("name", ["z80", "\udcff\n"])
def test_an_instruction_set_that_the_cpu_lacks_is_an_error(monkeypatch, name):
    monkeypatch.setenv("GECOR_ISA", name)
    with pytest.raises(gecor_infer.GecorError, match=r"^GECOR_ISA=.* portable"):
        gecor_infer.load(MODEL)
