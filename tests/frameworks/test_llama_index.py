import asyncio

import pytest
from llama_index.core import PromptTemplate
from llama_index.core.llms import ChatMessage, CompletionResponse, MockLLM
from llama_index.core.memory import Memory
from llama_index.core.query_engine import RetrieverQueryEngine
from llama_index.core.retrievers import BaseRetriever
from llama_index.core.schema import NodeWithScore, TextNode

from gecor_infer.llama_index import CondensePlusContextChatEngine, CondenseQuestionChatEngine

TURN, REWRITE = "How tall is it?", "How tall is the Shard?"
HISTORY = [ChatMessage("What is the Shard?"), ChatMessage("A skyscraper.", role="assistant")]
PROMPT = "{chat_history}|{question}"


class Recorder(BaseRetriever):
    def __init__(self):
        super().__init__()
        self.queries = []

    def _retrieve(self, query):
        self.queries.append(query.query_str)
        return [NodeWithScore(node=TextNode(text="A passage."), score=1)]


class Shouter(MockLLM):
    def complete(self, prompt, formatted=False, **keywords):
        return CompletionResponse(text=f" {prompt.upper()}\n")


def question_engine(retriever, llm=None, **options):
    answerer = RetrieverQueryEngine.from_args(retriever, llm=MockLLM(max_tokens=2))
    return CondenseQuestionChatEngine.from_defaults(
        answerer, llm=llm, condense_question_prompt=PromptTemplate(PROMPT), **options
    )


def context_engine(retriever, llm=None, **options):
    return CondensePlusContextChatEngine.from_defaults(
        retriever, MockLLM(max_tokens=2), condense_llm=llm, condense_prompt=PROMPT, **options
    )


async def astream(engine, *given):
    response = await engine.astream_chat(*given)
    return "".join([token async for token in response.async_response_gen()])


CALLS = {
    "chat": lambda engine, *given: engine.chat(*given).response,
    "achat": lambda engine, *given: asyncio.run(engine.achat(*given)).response,
    "stream_chat": lambda engine, *given: "".join(engine.stream_chat(*given).response_gen),
    "astream_chat": lambda engine, *given: asyncio.run(astream(engine, *given)),
}
each_engine = pytest.mark.parametrize("make", [question_engine, context_engine])


@each_engine
@pytest.mark.parametrize("call", CALLS)
def test_the_retriever_gets_the_rewrite(make, call):
    retriever = Recorder()
    assert CALLS[call](make(retriever), TURN, HISTORY).split() == ["text", "text"]
    assert retriever.queries == [REWRITE]


@each_engine
def test_the_engines_memory_is_the_history_and_keeps_the_turn_as_typed(make):
    retriever = Recorder()
    engine = make(retriever, chat_history=HISTORY)
    engine.chat(TURN)
    assert engine.chat_history[2].content == TURN
    engine.reset()
    engine.chat(TURN)
    assert retriever.queries == [REWRITE, TURN]


@each_engine
@pytest.mark.parametrize("call", ["chat", "achat"])
def test_only_the_doubtful_turn_reaches_the_language_model(make, call, doubtful):
    (turn, threshold), retriever = doubtful, Recorder()
    engine = make(retriever, Shouter(), min_confidence=threshold)
    for text in TURN, turn:
        CALLS[call](engine, text, HISTORY)
    prompt = f"user: What is the Shard?\nassistant: A skyscraper.|{turn}"
    assert retriever.queries == [REWRITE, prompt.upper()]


@each_engine
def test_without_a_language_model_a_doubtful_turn_stays_as_it_was(make):
    retriever = Recorder()
    make(retriever, min_confidence=1).chat(TURN, HISTORY)
    assert retriever.queries == [TURN]


def test_the_constructor_and_skip_condense_work_as_in_llama_index():
    retriever = Recorder()
    CondensePlusContextChatEngine(retriever, MockLLM(), Memory.from_defaults()).chat(TURN, HISTORY)
    context_engine(retriever, skip_condense=True).chat(TURN, HISTORY)
    assert retriever.queries == [REWRITE, TURN]


def test_the_manuals_program(run_manual):
    run_manual("LlamaIndex")
