"""The LangChain and cascade examples, and the search benchmark."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import pytest
from command_line import MODEL
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableLambda

import gecor_infer
from keras_models.datasets.example import Example, alternating

HISTORY = ["What is the Shard?", "A skyscraper in London."]


def script(path):
    return SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / path)))


@pytest.mark.parametrize(("name", "lines"), [("cascade", 3), ("langchain_retriever", 2)])
def test_the_example_runs_with_the_bundled_model(name, lines, capsys):
    script(f"examples/{name}.py").main()
    assert len(capsys.readouterr().out.splitlines()) == lines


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


def test_langchains_messages_reach_the_resolver():
    resolver = gecor_infer.load(MODEL)
    confidence_as_text = SimpleNamespace(
        resolve=lambda *turn: SimpleNamespace(text=resolver.resolve(*turn).confidence)
    )
    example = script("examples/langchain_retriever.py")
    chain = example.history_aware(RunnableLambda(lambda query: query), confidence_as_text)
    messages = [SystemMessage("Be brief."), HumanMessage(HISTORY[0]), AIMessage(HISTORY[1])]
    found = chain.invoke({"input": "How tall is it?", "chat_history": messages})
    assert found == resolver.resolve("How tall is it?", HISTORY).confidence
    assert found != chain.invoke({"input": "How tall is it?"})


def test_the_rewrite_finds_the_passage_that_the_turn_alone_misses():
    example = script("examples/langchain_retriever.py")
    retriever = example.keyword_retriever(example.PASSAGES)
    right = SimpleNamespace(resolve=lambda *turn: SimpleNamespace(text="How tall is the Shard?"))
    assert "Eiffel" in retriever.invoke("How tall is it?")[0].page_content
    (found,) = example.history_aware(retriever, right).invoke({"input": "How tall is it?"})
    assert "310 metres" in found.page_content


def test_search_takes_each_answer_from_the_next_turn_of_its_dialogue():
    talk = ["Title", "Section", "q1", "a1", "q2", "I don't know.", "q3"]
    examples = [Example(alternating(talk[:i]), talk[i], "") for i in (2, 4, 6)]
    examples.append(Example(alternating(["Other", "Section"]), "q4", ""))
    assert script("benchmarks/search.py").answered_questions(examples) == [(examples[0], "a1")]


def test_search_gives_no_credit_for_ties():
    passages = ["red fox", "blue whale", "red kite"]
    ranks = script("benchmarks/search.py").ranks
    assert list(ranks(["red fox", "is it", "red"], passages)) == [1, 3, 2]
    assert list(ranks(["zebra", "fox", "kite"], passages)) == [3, 3, 1]
