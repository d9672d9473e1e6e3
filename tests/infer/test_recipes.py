"""The examples that docs/recipes.md describes."""

import io
import json
import re
import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given, settings, strategies
from luqum.parser import parser
from luqum.tree import Boost, Phrase

from gecor_infer import Term

EXAMPLES = Path(__file__).parents[2] / "examples"
search = SimpleNamespace(**runpy.run_path(str(EXAMPLES / "keyword_search.py")))
SYNTAX = ['"', "\\", " ", "OR", "NOT", "title:", "*", "^9", "(", "[a TO b]", "-", "/", "~", "é"]


def test_the_terms_find_the_passage_that_the_turn_alone_misses(capsys):
    alone = search.bm25_index(search.PASSAGES).get_scores(search.words("How tall is it?"))
    assert "Eiffel" in search.PASSAGES[alone.argmax()]
    search.main()
    passage, lucene, elasticsearch = capsys.readouterr().out.splitlines()
    assert "310 metres" in passage
    assert '"Shard"^' in lucene
    clauses = json.loads(elasticsearch)["query"]["bool"]["should"]
    assert clauses[0] == {"match_phrase": {"text": {"query": "tall", "boost": 1}}}


def test_a_weight_of_a_half_counts_half_as_much():
    index = search.bm25_index(search.PASSAGES)
    terms = [Term("tall", 1), Term("Shard", 0.5), Term("?", 1), Term("unseen", 1)]
    twice = index.get_scores(["tall", "tall", "shard"])
    assert search.bm25_scores(index, terms) == pytest.approx(twice / 2)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(strategies.lists(strategies.sampled_from(SYNTAX), min_size=1).map("".join))
def test_users_words_stay_text_in_lucenes_syntax(text):
    clauses = parser.parse(search.lucene_query([Term(text, 0.25), Term("last", 1)])).children
    assert [(type(c), type(c.expr), c.force) for c in clauses] == [
        (Boost, Phrase, 0.25),
        (Boost, Phrase, 1),
    ]
    assert re.sub(r"\\(.)", r"\1", clauses[0].expr.value[1:-1]) == text


def test_no_terms_match_nothing_and_too_many_are_cut():
    assert search.elasticsearch_query([], "text") == {"match_none": {}}
    assert search.lucene_query([]) == "-*:*"
    many = [Term(f"w{i}", 1) for i in range(2000)]
    assert len(search.elasticsearch_query(many, "text")["bool"]["should"]) == 1024
    assert len(search.lucene_query(many).split()) == 1024


def test_dictation_loses_its_disfluencies_and_keeps_its_lines(monkeypatch, capsys):
    kept = "\nThe Shard is in London. How tall is it?\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(f"Book a table for six, I mean eight.\n{kept}"))
    runpy.run_path(str(EXAMPLES / "dictation.py"), run_name="__main__")
    printed = capsys.readouterr()
    assert printed.out == f"Book a table for eight.\n{kept}"
    assert re.match("line 1: .*six, I mean", printed.err)
