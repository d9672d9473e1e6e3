"""Search with a turn's weighted terms: in BM25, and as a query for Lucene or Elasticsearch.

pip install bm25s
python examples/keyword_search.py
"""

import json
import re
from collections.abc import Sequence
from typing import Any

import bm25s
import numpy as np

import gecor_infer
from gecor_infer import Term

PASSAGES = [
    "The Eiffel Tower is 330 metres tall.",
    "The Shard is 310 metres tall, with 72 floors in use.",
    "The Shard opened to visitors in 2013.",
    "The Eiffel Tower was built for the World's Fair of 1889.",
]

# Lucene refuses more clauses by default. Terms come heaviest first.
MAX_CLAUSES = 1024


def words(text: str) -> list[str]:
    """Passages and terms must be split alike. Add your stemmer here."""
    return bm25s.tokenize(text, return_ids=False, show_progress=False)[0]


def bm25_index(passages: Sequence[str]) -> bm25s.BM25:
    index = bm25s.BM25()
    index.index([words(passage) for passage in passages], show_progress=False)
    return index


def bm25_scores(index: bm25s.BM25, terms: Sequence[Term]) -> np.ndarray:
    """A score for each passage. BM25 is a sum over words, so each term's share is weighted."""
    scores = np.zeros(index.scores["num_docs"])
    for term in terms:
        if parts := words(term.text):
            scores += term.weight * index.get_scores(parts)
    return scores


def lucene_query(terms: Sequence[Term]) -> str:
    """For the classic parser, with OR as its operator. In quotes, only " and \\ are not text."""
    quoted = ((re.sub(r'(["\\])', r"\\\1", t.text), t.weight) for t in terms[:MAX_CLAUSES])
    return " ".join(f'"{text}"^{weight:.3f}' for text, weight in quoted) or "-*:*"


def elasticsearch_query(terms: Sequence[Term], field: str) -> dict[str, Any]:
    """`match_phrase` has no syntax. An empty `bool` would match everything."""
    clauses = [
        {"match_phrase": {field: {"query": term.text, "boost": round(term.weight, 3)}}}
        for term in terms[:MAX_CLAUSES]
    ]
    return {"bool": {"should": clauses}} if clauses else {"match_none": {}}


def main() -> None:
    history = ["What is the Shard?", "A skyscraper in London."]
    terms = gecor_infer.load().resolve("How tall is it?", history, terms=True).terms
    print(PASSAGES[bm25_scores(bm25_index(PASSAGES), terms).argmax()])
    print(lucene_query(terms))
    print(json.dumps({"query": elasticsearch_query(terms, "text")}))


if __name__ == "__main__":
    main()
