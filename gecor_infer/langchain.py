"""LangChain: a runnable that rewrites a turn, and a retriever behind it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from langchain_core.documents import Document
from langchain_core.language_models import LanguageModelLike
from langchain_core.output_parsers import StrOutputParser
from langchain_core.prompt_values import PromptValue
from langchain_core.prompts import BasePromptTemplate
from langchain_core.retrievers import RetrieverLike
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda

from .cascade import Cascade, Model, rewrite_in, rewrite_prompt, split_last_turn
from .errors import InputError
from .messages import listed
from .resolver import Only

__all__ = ["history_aware_retriever", "turn_rewriter"]


def turn_rewriter(
    llm: LanguageModelLike | None = None,
    prompt: BasePromptTemplate | None = None,
    *,
    model: Model = None,
    min_confidence: float | None = None,
    only: Only | None = None,
    input_key: str = "input",
    history_key: str = "chat_history",
) -> Runnable[Any, str]:
    """A runnable from a conversation to its last turn, standing on its own.

    It takes `{input_key: turn, history_key: messages}`, or messages that end with the user's, bare
    or under "messages".

    Args:
        llm: Rewrites the turns under `min_confidence`, which is then 0.5 by default.
        prompt: Asks `llm`, in place of GECOR's own prompt. It gets the two keys and any others.
        model: A model's path or a `Resolver`, in place of the bundled model.
        min_confidence, only: As for `Resolver.resolve`.
    """
    cascade = Cascade(model, llm is not None, min_confidence, only)

    def read(given: Any) -> dict[str, Any]:
        fields = _fields(given, input_key, history_key)
        if input_key in fields:
            return {history_key: []} | fields
        utterance, history = split_last_turn(fields["messages"])
        return fields | {input_key: utterance, history_key: history}

    def own_prompt(fields: dict[str, Any]) -> str:
        return rewrite_prompt(fields[input_key], fields[history_key])

    def ask() -> Runnable[dict[str, Any], str]:
        assert llm is not None, "without one, no turn is doubtful"
        return (prompt or RunnableLambda(own_prompt)) | llm | StrOutputParser()

    def rewrite(given: Any, config: RunnableConfig) -> str:
        fields = read(given)
        text, _, doubtful = cascade.draft(fields[input_key], fields[history_key])
        return rewrite_in(ask().invoke(fields, config), text) if doubtful else text

    async def arewrite(given: Any, config: RunnableConfig) -> str:
        fields = read(given)
        text, _, doubtful = cascade.draft(fields[input_key], fields[history_key])
        return rewrite_in(await ask().ainvoke(fields, config), text) if doubtful else text

    return RunnableLambda(rewrite, arewrite, name="gecor")


def history_aware_retriever(
    retriever: RetrieverLike,
    llm: LanguageModelLike | None = None,
    prompt: BasePromptTemplate | None = None,
    **options: Any,
) -> Runnable[Any, list[Document]]:
    """Stands in for `create_history_aware_retriever`. `options` are those of `turn_rewriter`."""
    chain = turn_rewriter(llm, prompt, **options) | retriever
    return chain.with_config(run_name="history_aware_retriever")


def _fields(given: Any, input_key: str, history_key: str) -> dict[str, Any]:
    """The input as a dict that has `input_key` or "messages", and no history that would be lost."""
    if isinstance(given, str):
        return {input_key: given}
    if isinstance(given, PromptValue):
        given = given.to_messages()
    if isinstance(given, Sequence):
        return {"messages": list(given)}
    form = f'give {{"{input_key}": turn, "{history_key}": messages}} or a list of messages'
    if not isinstance(given, Mapping):
        raise InputError(f"the input is of type {type(given).__name__}; {form}")
    if input_key not in given and "messages" not in given:
        raise InputError(f'no "{input_key}" (found: {listed(given)}); {form}, or set input_key')
    if input_key in given and history_key not in given:
        for key in given:
            if re.search(
                "history|messages|conversation$|dialogue$|^turns$", str(key), re.IGNORECASE
            ):
                raise InputError(f'no "{history_key}", but "{key}"; set history_key="{key}"')
    return dict(given)
