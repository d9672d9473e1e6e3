import asyncio

import pytest
from command_line import MODEL
from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.documents import Document
from langchain_core.language_models import FakeListChatModel
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder
from langchain_core.retrievers import BaseRetriever
from langchain_core.runnables import RunnablePassthrough

import gecor_infer
from gecor_infer import InputError
from gecor_infer.langchain import history_aware_retriever, turn_rewriter

TURN, REWRITE = "How tall is it?", "How tall is the Shard?"
HISTORY = [
    SystemMessage("A secret."),
    HumanMessage("What is the Shard?"),
    ToolMessage("A secret.", tool_call_id="1"),
    AIMessage([{"type": "text", "text": "A skyscraper."}]),
]


class Echo(BaseRetriever):
    def _get_relevant_documents(self, query):
        return [Document(query)]


class Prompts(BaseCallbackHandler):
    """Hears of a call only if the run's configuration reaches the model."""

    def __init__(self):
        self.seen = []

    def on_chat_model_start(self, serialized, messages, **keywords):
        self.seen.append("|".join(message.text for message in messages[0]))


@pytest.fixture(params=["invoke", "ainvoke", "batch", "stream"])
def call(request):
    return {
        "invoke": lambda chain, *given: chain.invoke(*given),
        "ainvoke": lambda chain, *given: asyncio.run(chain.ainvoke(*given)),
        "batch": lambda chain, given, *config: chain.batch([given], *config)[0],
        "stream": lambda chain, *given: list(chain.stream(*given))[-1],
    }[request.param]


def test_the_retriever_gets_the_rewrite_inside_a_chain(call):
    found = history_aware_retriever(Echo()) | (lambda documents: documents[0].page_content)
    chain = RunnablePassthrough.assign(context=found) | (lambda fields: fields["context"])
    assert call(chain, {"input": TURN, "chat_history": HISTORY}) == REWRITE


@pytest.mark.parametrize(
    "given",
    [
        [*HISTORY, HumanMessage(TURN)],
        {"messages": [*HISTORY, ("user", TURN)]},
        ChatPromptTemplate([*HISTORY, ("human", "{turn}")]).invoke({"turn": TURN}),
    ],
    ids=["list", "state", "prompt"],
)
def test_messages_may_end_with_the_turn(given):
    assert turn_rewriter().invoke(given) == REWRITE


def test_only_the_doubtful_turn_reaches_the_language_model(call, doubtful):
    turn, threshold = doubtful
    llm = FakeListChatModel(responses=["<think>Hm.</think>\n From the model. "])
    chain, prompts = turn_rewriter(llm, min_confidence=threshold), Prompts()
    config = {"callbacks": [prompts]}
    assert call(chain, {"input": TURN, "chat_history": HISTORY}, config) == REWRITE
    assert prompts.seen == []
    assert call(chain, {"input": turn, "chat_history": HISTORY}, config) == "From the model."
    (prompt,) = prompts.seen
    assert prompt.endswith(f"What is the Shard?\nassistant: A skyscraper.\n\nLast turn: {turn}")
    assert "secret" not in prompt


def test_a_first_turn_never_reaches_it_and_an_empty_reply_leaves_the_turn():
    chain = turn_rewriter(FakeListChatModel(responses=["Asked.", " "]), min_confidence=1)
    assert chain.invoke(TURN) == chain.invoke({"input": TURN, "chat_history": HISTORY[:1]}) == TURN
    given = {"input": "And {that}?", "chat_history": HISTORY}
    assert [chain.invoke(given), chain.invoke(given)] == ["Asked.", "And {that}?"]


def test_the_callers_own_prompt_and_keys_are_used():
    prompt = ChatPromptTemplate([("system", "{tone}"), MessagesPlaceholder("past"), "{question}"])
    llm, prompts = FakeListChatModel(responses=["Asked."]), Prompts()
    keys = {"input_key": "question", "history_key": "past"}
    chain = history_aware_retriever(Echo(), llm, prompt, min_confidence=1, **keys)
    given = {"question": TURN, "past": HISTORY[1:2], "tone": "Be brief."}
    assert chain.invoke(given, {"callbacks": [prompts]}) == [Document("Asked.")]
    assert prompts.seen == [f"Be brief.|What is the Shard?|{TURN}"]


def test_the_options_reach_the_resolver():
    given = {"input": TURN, "chat_history": HISTORY}
    assert turn_rewriter(only="disfluencies").invoke(given) == TURN
    assert turn_rewriter(model=gecor_infer.load(MODEL), min_confidence=1).invoke(given) == TURN
    with pytest.raises(InputError, match="min_confidence"):
        turn_rewriter(min_confidence=2)
    with pytest.raises(gecor_infer.ModelError, match="none"):
        turn_rewriter(model="none.gguf")


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"input": TURN, "history": HISTORY}, 'set history_key="history"'),
        ({"input": TURN, "messages": HISTORY}, 'set history_key="messages"'),
        ({"question": TURN}, r'no "input" \(found: question\)'),
        ({"input": TURN, "chat_history": "Human: Hello"}, "must be a list"),
        (HISTORY, "do not end with a user's"),
        ([], "do not end with a user's"),
        (7, "of type int"),
    ],
)
def test_a_history_is_never_lost_in_silence(given, cause):
    with pytest.raises(InputError, match=cause):
        turn_rewriter().invoke(given)


def test_the_manuals_program(run_manual):
    run_manual("LangChain")
