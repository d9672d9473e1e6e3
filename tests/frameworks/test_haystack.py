import asyncio
from pathlib import Path

import pytest
from command_line import MODEL
from haystack import Document, Pipeline, component
from haystack.components.generators.chat import MockChatGenerator
from haystack.components.retrievers import InMemoryBM25Retriever
from haystack.dataclasses import ChatMessage
from haystack.document_stores.in_memory import InMemoryDocumentStore

from gecor_infer import InputError
from gecor_infer.haystack import TurnRewriter

TURN, REWRITE = "How tall is it?", "How tall is the Shard?"
HISTORY = [
    ChatMessage.from_system("Be brief."),
    ChatMessage.from_user("What is the Shard?"),
    ChatMessage.from_assistant("A skyscraper.", reasoning="The Gherkin?"),
]
PASSAGES = ["The Eiffel Tower is tall.", "The Shard is 310 metres tall.", "Nelson's Column."]


@component
class Cold:
    """A generator with no async form, which must be warmed up."""

    state = "cold"

    def warm_up(self):
        self.state = "warm"

    def close(self):
        self.state = "closed"

    @component.output_types(replies=list[ChatMessage])
    def run(self, messages: list[ChatMessage]):
        return {"replies": [ChatMessage.from_assistant(self.state)]}


def search(rewriter):
    store = InMemoryDocumentStore()
    store.write_documents([Document(content=passage) for passage in PASSAGES])
    pipeline = Pipeline()
    pipeline.add_component("rewriter", rewriter)
    pipeline.add_component("retriever", InMemoryBM25Retriever(store, top_k=1))
    pipeline.connect("rewriter.query", "retriever.query")
    return pipeline


@pytest.fixture(params=["run", "run_async"])
def run(request):
    def run(pipeline, **inputs):
        done = getattr(pipeline, request.param)({"rewriter": inputs}, {"rewriter"})
        outputs = asyncio.run(done) if request.param == "run_async" else done
        return outputs["rewriter"]["query"], [d.content for d in outputs["retriever"]["documents"]]

    return run


def test_the_retriever_finds_what_the_turn_alone_misses(run):
    pipeline, found = search(TurnRewriter()), (REWRITE, [PASSAGES[1]])
    assert run(pipeline, messages=[], query=TURN) == (TURN, [PASSAGES[0]])
    assert run(pipeline, messages=HISTORY, query=TURN) == found
    assert run(pipeline, messages=[*HISTORY, ChatMessage.from_user(TURN)]) == found


def test_only_the_doubtful_turn_reaches_the_generator(run, doubtful):
    turn, threshold = doubtful
    generator = MockChatGenerator(["Nelson's Column", "A second call"])
    pipeline = search(TurnRewriter(generator, min_confidence=threshold))
    assert run(pipeline, messages=HISTORY, query=TURN)[0] == REWRITE
    assert run(pipeline, messages=HISTORY, query=turn) == ("Nelson's Column", [PASSAGES[2]])


def test_the_generator_is_warmed_up_and_closed_with_the_pipeline(run):
    generator = Cold()
    pipeline = search(TurnRewriter(generator, min_confidence=1))
    assert run(pipeline, messages=HISTORY, query=TURN)[0] == "warm"
    asyncio.run(pipeline.close_async())
    assert generator.state == "closed"


@pytest.mark.parametrize("reply", [None, "Asked."])
def test_a_pipeline_survives_yaml(reply):
    options = {"model": Path(MODEL), "min_confidence": 1.0, "only": "references"}
    saved = search(TurnRewriter(reply and MockChatGenerator(reply), **options)).dumps()
    loaded = Pipeline.loads(saved, allowed_modules=["gecor_infer.haystack"])
    assert loaded.dumps() == saved
    rewriter = loaded.get_component("rewriter")
    assert (rewriter.model, rewriter.only) == (MODEL, "references")
    assert rewriter.run(HISTORY, TURN)["query"] == (reply or TURN)


def test_messages_that_do_not_end_with_the_users_are_refused():
    with pytest.raises(InputError, match="do not end with a user's"):
        TurnRewriter().run(HISTORY)


def test_the_manuals_program(run_manual):
    run_manual("Haystack")
