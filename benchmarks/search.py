"""How often BM25 finds the passage that answers a question in CANARD, for each form of query.

A later turn's history holds each question's answer, a span of a Wikipedia article. Those spans are
the passages, searched both bare and headed by their article's title, as many indexes keep them.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import bm25s
import click
import numpy as np

import gecor_infer
from gecor_infer.example import Example
from gecor_infer.messages import USER
from keras_models.datasets import load_known

DEPTHS = (1, 5, 10)
NO_ANSWER = "I don't know."

Query = list[tuple[str, float]]
"""Texts and their weights."""


class Question(NamedTuple):
    example: Example
    answer: str

    @property
    def title(self) -> str:
        return self.example.history[0].content


def answered_questions(examples: Sequence[Example]) -> list[Question]:
    """All but each dialogue's last question, and those that the article does not answer."""
    return [
        Question(example, following.history[-1].content)
        for example, following in pairwise(examples)
        if following.history[:-1] == (*example.history, (USER, example.utterance))
        and following.history[-1].content != NO_ANSWER
    ]


def queries(examples: Sequence[Example], resolver: gecor_infer.Resolver) -> dict[str, list[Query]]:
    results = resolver.resolve_batch([(e.utterance, e.history) for e in examples], terms=True)
    texts = {
        "raw turn": [e.utterance for e in examples],
        "pasted history": [
            " ".join([*(turn.content for turn in e.history), e.utterance]) for e in examples
        ],
        "pasted first turn": [f"{e.history[0].content} {e.utterance}" for e in examples],
        "reference rewrite": [e.rewrite for e in examples],
        "GECOR's `text`": [result.text for result in results],
    }
    return {
        **{form: [[(text, 1.0)] for text in part] for form, part in texts.items()},
        "GECOR's `terms`": [[(t.text, t.weight) for t in result.terms] for result in results],
    }


def ranks(asked: Sequence[Query], wanted: Sequence[str]) -> np.ndarray:
    """The place, from 1, of each query's wanted passage among them all. Ties count against it."""
    numbers = {passage: i for i, passage in enumerate(dict.fromkeys(wanted))}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(list(numbers), show_progress=False), show_progress=False)
    texts = list({text for query in asked for text, _ in query})
    words = dict(zip(texts, _words(texts), strict=True))
    places = []
    for query, passage in zip(asked, wanted, strict=True):
        parts = (weight * index.get_scores(words[text]) for text, weight in query if words[text])
        scores = sum(parts, np.zeros(len(numbers)))
        places.append((scores >= scores[numbers[passage]]).sum())
    return np.array(places)


def _words(texts: Sequence[str]) -> list[list[str]]:
    return bm25s.tokenize(list(texts), return_ids=False, show_progress=False)


@click.command(help=__doc__)
@click.option("--model", metavar="FILE", help="[default: the bundled model]")
@click.option("--split", type=click.Choice(["validation", "test"]), default="test")
def main(model: str | None, split: str) -> None:
    try:
        questions = answered_questions(load_known("canard", split))
        forms = queries([question.example for question in questions], gecor_infer.load(model))
    except gecor_infer.GecorError as error:
        raise click.ClickException(str(error)) from None
    collections = {
        "bare passages": [question.answer for question in questions],
        "passages with titles": [f"{question.title}: {question.answer}" for question in questions],
    }
    for name, wanted in collections.items():
        print(f"\n{len(questions):,} questions, {len(set(wanted)):,} {name} (percent)\n")
        print("| query |", *(f"top {depth} |" for depth in DEPTHS), "MRR |")
        print("| --- |" + " ---: |" * (len(DEPTHS) + 1))
        for form, asked in forms.items():
            places = ranks(asked, wanted)
            shares = [*((places <= depth).mean() for depth in DEPTHS), (1 / places).mean()]
            print(f"| {form} |", *(f"{100 * share:.1f} |" for share in shares))


if __name__ == "__main__":
    main()
