"""Every shape of chat message gives one answer, in Python and in files, or is refused by name."""

import re
from enum import Enum
from types import SimpleNamespace

import pytest
from langchain_core import messages as langchain

import gecor_infer
from gecor_infer import InputError
from gecor_infer.messages import read_history

QUESTION, REPLY, TURN = "Who designed the Shard?", "Renzo Piano.", "Where was he born?"
THOUGHT = "Norman Foster? No, he did the Gherkin."
ASKED = {"role": "user", "content": QUESTION}
ANSWERED = {"role": "assistant", "content": REPLY}


def pair(make, user="user", assistant="assistant"):
    return [make(user, QUESTION), make(assistant, REPLY)]


def replying(field, *parts):
    return [ASKED, {"role": "assistant", field: list(parts)}]


def text(words):
    return {"type": "text", "text": words}


SAVED = {
    **{
        f"{user} and {assistant}": pair(lambda r, t: {"role": r, "content": t}, user, assistant)
        for user, assistant in [
            ("human", "ai"),
            ("USER", "model"),
            ("customer", "agent"),
            ("Human", "bot"),
            ("human", "gpt"),
        ]
    },
    "text": pair(lambda r, t: {"role": r, "text": t}),
    "capitals": pair(lambda r, t: {"Role": r, "Content": t}),
    "pairs": pair(lambda r, t: [r, t], "human", "ai"),
    "sharegpt": pair(lambda r, t: {"from": r, "value": t}, "human", "gpt"),
    "cohere": pair(lambda r, t: {"role": r, "message": t}, "USER", "CHATBOT"),
    "chatgpt export": pair(lambda r, t: {"author": {"role": r}, "content": {"parts": [t]}}),
    "gemini": pair(lambda r, t: {"role": r, "parts": [{"text": t}]}, "user", "model"),
    "gemini thought": replying("parts", {"text": THOUGHT, "thought": True}, {"text": REPLY}),
    "vercel": replying(
        "parts", {"type": "step-start"}, {"type": "reasoning", "text": THOUGHT}, text(REPLY)
    ),
    "vercel with empty content": pair(lambda r, t: {"role": r, "content": "", "parts": [text(t)]}),
    "llama index": replying(
        "blocks",
        {"block_type": "thinking", "content": THOUGHT},
        {"block_type": "text", "text": REPLY},
    ),
    "haystack": replying("content", {"reasoning": {"reasoning_text": THOUGHT}}, {"text": REPLY}),
    "anthropic": [
        *replying("content", {"type": "thinking", "thinking": THOUGHT}, {"type": "tool_use"}),
        {"role": "user", "content": [{"type": "tool_result", "content": THOUGHT}]},
        ANSWERED,
    ],
    "openai tools": [
        ASKED,
        {"role": "assistant", "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": {"architect": "Norman Foster"}},
        ANSWERED,
    ],
    "openai responses": [
        {"role": "user", "content": [{"type": "input_text", "text": QUESTION}]},
        {"type": "reasoning", "summary": [{"type": "summary_text", "text": THOUGHT}]},
        {"type": "function_call", "name": "search", "arguments": "{}"},
        {"type": "function_call_output", "output": THOUGHT},
        {"type": "web_search_call", "id": "1"},
        ANSWERED | {"type": "message", "content": [{"type": "output_text", "text": REPLY}]},
    ],
    "openai speech": replying("content", {"type": "audio", "transcript": REPLY}),
    "reasoning with a role": [
        ASKED,
        ANSWERED,
        ANSWERED | {"type": "reasoning", "content": THOUGHT},
    ],
    "a string among messages": [ASKED, REPLY],
}
LANGCHAIN = [
    langchain.SystemMessage(THOUGHT),
    langchain.HumanMessage(QUESTION),
    langchain.ToolMessage(THOUGHT, tool_call_id="1"),
    langchain.AIMessage([{"type": "reasoning", "reasoning": THOUGHT}, text(REPLY)]),
]
SAVED |= {
    "langchain dump": [message.model_dump() for message in LANGCHAIN],
    "langchain dicts": langchain.messages_to_dict(LANGCHAIN),
    "langchain json": [message.to_json() for message in LANGCHAIN],
}
Role = Enum("Role", {"ASKER": "user", "ANSWERER": "assistant"})
OBJECTS = {
    "langchain": LANGCHAIN,
    "langchain chunks": [
        langchain.ChatMessage(QUESTION, role="user"),
        langchain.AIMessageChunk(REPLY),
    ],
    "tuples": pair(lambda r, t: (r, t), "human", "ai"),
    "enumerations": pair(lambda r, t: SimpleNamespace(role=r, text=t), *Role),
}


@pytest.fixture(scope="module")
def resolver():
    return gecor_infer.load()


def assert_understood(resolver, history):
    result, plain = resolver.resolve(TURN, history), resolver.resolve(TURN, [QUESTION, REPLY])
    assert (result.text, result.confidence) == ("Where was Renzo Piano born?", plain.confidence)
    messages = read_history(history)
    assert [m for m in messages if m.is_spoken] == [("user", QUESTION), ("assistant", REPLY)]
    source = result.edits[0].source
    assert messages[source.turn].content[source.start : source.end] == "Renzo Piano"


@pytest.mark.parametrize("shape", [*SAVED, *OBJECTS])
def test_every_shape_gives_one_answer(resolver, shape):
    assert_understood(resolver, (SAVED | OBJECTS)[shape])


@pytest.mark.parametrize("tag", ["think", "thinking"])
def test_leading_reasoning_is_skipped_and_still_counts_in_offsets(resolver, tag):
    reply = f"\n<{tag}>é {THOUGHT * 500}</{tag}>\n\n{REPLY}"
    plain = resolver.resolve(TURN, [QUESTION, REPLY])
    cut_short = ANSWERED | {"content": f"<{tag}>{THOUGHT}"}
    for history in [QUESTION, reply], [ASKED, ANSWERED | {"content": reply}, cut_short]:
        result = resolver.resolve(TURN, history)
        assert (result.text, result.confidence) == (plain.text, plain.confidence)
        source = result.edits[0].source
        assert (source.turn, reply[source.start : source.end]) == (1, "Renzo Piano")


def test_haystacks_messages_are_understood(resolver):
    haystack = pytest.importorskip("haystack.dataclasses")
    call = haystack.ToolCall("search", {})
    history = [
        haystack.ChatMessage.from_user(QUESTION),
        haystack.ChatMessage.from_assistant(tool_calls=[call]),
        haystack.ChatMessage.from_tool(THOUGHT, call),
        haystack.ChatMessage.from_assistant(REPLY, reasoning=THOUGHT),
    ]
    assert_understood(resolver, history)
    assert_understood(resolver, [message.to_dict() for message in history])


def test_llama_indexs_messages_are_understood(resolver):
    llama = pytest.importorskip("llama_index.core.base.llms.types")
    thought = llama.ThinkingBlock(content=THOUGHT)
    history = [
        llama.ChatMessage(QUESTION),
        llama.ChatMessage(role="assistant", blocks=[thought]),
        llama.ChatMessage(role="assistant", blocks=[thought, llama.TextBlock(text=REPLY)]),
    ]
    assert_understood(resolver, history)
    assert_understood(resolver, [message.model_dump() for message in history])


def test_geminis_messages_are_understood(resolver):
    gemini = pytest.importorskip("google.genai.types")
    call = gemini.Part.from_function_call(name="search", args={})
    history = [
        gemini.UserContent(QUESTION),
        gemini.ModelContent([gemini.Part(text=THOUGHT, thought=True), call, REPLY]),
    ]
    assert_understood(resolver, history)
    assert_understood(resolver, [message.model_dump() for message in history])


@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ({"role": "Ann", "content": "a"}, 'history[1] has the unknown role "Ann"'),
        ({"role": "\ud800", "content": "a"}, "history[1] has the unknown role"),
        (("Who is it?", "Me."), 'history[1] has the unknown role "Who is it?"'),
        ({"content": "a"}, 'history[1] has no "role" (found: content)'),
        ({"type": "note", "content": "a"}, 'history[1] has no "role" (found: type, content)'),
        ({"role": 1, "content": "a"}, "the role of history[1] is a number"),
        ({"role": "user"}, 'history[1] has no "content" (found: role)'),
        ({"role": "assistant", "body": "a"}, 'history[1] has no "content" (found: role, body)'),
        ({"role": "ai", "body": "a", "tool_calls": []}, 'history[1] has no "content"'),
        (SimpleNamespace(role="user", body="a"), 'history[1] has no "content"'),
        ({"role": "user", "content": 7}, "the content of history[1] is a number"),
        ({"role": "user", "content": {"body": "a"}}, "the content of history[1] is an object"),
        (
            {"role": "user", "parts": [{"body": "a"}]},
            'part of history[1] has no "text" (found: body',
        ),
        ({"role": "user", "parts": [7]}, 'a part of history[1] has no "text"'),
        (7, "history[1] is a number where a message belongs"),
    ],
)
def test_what_is_not_understood_is_refused_by_name(resolver, message, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        read_history([ASKED, message])
    with pytest.raises(InputError, match="^item 1: .*" + re.escape(cause)):
        resolver.resolve_batch([(TURN, []), (TURN, [ASKED, message])])


def test_strings_and_plain_messages_never_leave_the_engine(resolver, monkeypatch):
    monkeypatch.delattr("gecor_infer.messages.read_message")
    history = [{"role": "system", "content": "a"}, ASKED | {"name": "Ann"}, ("assistant", "b"), "c"]
    assert resolver.resolve("Thanks!", history).text == "Thanks!"
    with pytest.raises(AttributeError):
        resolver.resolve("Thanks!", SAVED["text"])
