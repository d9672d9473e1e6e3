"""The cascade example, and the search benchmark."""

import runpy
from pathlib import Path
from types import SimpleNamespace

from command_line import MODEL

import gecor_infer
from gecor_infer.example import Example, alternating

HISTORY = ["What is the Shard?", "A skyscraper in London."]


def script(path):
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / path)))


def test_the_cascade_runs_with_the_bundled_model(capsys):
    script("examples/cascade.py").main()
    assert len(capsys.readouterr().out.splitlines()) == 3


def test_the_cascade_sends_only_doubtful_turns_to_the_large_model():
    resolver = gecor_infer.load(MODEL)
    results = {
        text: resolver.resolve(text, HISTORY, min_confidence=0)
        for text in ("How tall is it?", "Thanks.")
    }
    doubtful, sure = sorted(results, key=lambda text: results[text].confidence)
    between = (results[doubtful].confidence + results[sure].confidence) / 2
    rewrite = script("examples/cascade.py").cascade(resolver, lambda *turn: turn, between)
    assert rewrite(doubtful, HISTORY) == (doubtful, HISTORY)
    assert rewrite(sure, HISTORY) == results[sure].text


def test_search_takes_each_answer_from_the_next_turn_of_its_dialogue():
    talk = ["Title", "Section", "q1", "a1", "q2", "I don't know.", "q3"]
    examples = [Example(alternating(talk[:i]), talk[i], "") for i in (2, 4, 6)]
    examples.append(Example(alternating(["Other", "Section"]), "q4", ""))
    assert script("benchmarks/search.py").answered_questions(examples) == [(examples[0], "a1")]


def test_search_gives_no_credit_for_ties():
    passages = ["red fox", "blue whale", "red kite"]
    search = script("benchmarks/search.py")

    def ranks(texts, wanted):
        return search.ranks([[(text, 1.0)] for text in texts], wanted)

    assert list(ranks(["red fox", "is it", "red"], passages)) == [1, 3, 2]
    assert list(ranks(["zebra", "fox", "kite"], passages)) == [3, 3, 1]
    assert list(search.ranks([[("fox", 0.2), ("whale", 1.0)]] * 3, passages)) == [2, 1, 3]
