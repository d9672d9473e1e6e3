"""LlamaIndex: its two condensing chat engines, under their own names, with GECOR condensing."""

from functools import cached_property
from typing import Any, Self, cast

from llama_index.core import chat_engine
from llama_index.core.base.base_query_engine import BaseQueryEngine
from llama_index.core.base.base_retriever import BaseRetriever
from llama_index.core.base.llms.generic_utils import messages_to_history_str
from llama_index.core.llms import LLM, ChatMessage, MockLLM

from .cascade import Cascade, Model, rewrite_in
from .resolver import Only

__all__ = ["CondensePlusContextChatEngine", "CondenseQuestionChatEngine"]


class _Condensing:
    @cached_property
    def _cascade(self) -> Cascade:
        """For an engine that its constructor made. `from_defaults` sets another."""
        return Cascade(None, False, None, None)


class CondenseQuestionChatEngine(_Condensing, chat_engine.CondenseQuestionChatEngine):
    """Rewrites the turn, and gives it to a query engine."""

    @classmethod
    def from_defaults(  # type: ignore[override]
        cls,
        query_engine: BaseQueryEngine,
        *,
        llm: LLM | None = None,
        model: Model = None,
        min_confidence: float | None = None,
        only: Only | None = None,
        **arguments: Any,
    ) -> Self:
        """Takes LlamaIndex's keyword arguments, and these.

        Args:
            llm: Rewrites the turns under `min_confidence`, which is then 0.5 by default.
                `Settings.llm` is not used in its place.
            model: A model's path or a `Resolver`, in place of the bundled model.
            min_confidence, only: As for `Resolver.resolve`.
        """
        # The mock is never called. It keeps LlamaIndex from looking for a default, OpenAI's.
        engine = cast(Self, super().from_defaults(query_engine, llm=llm or MockLLM(), **arguments))
        engine._cascade = Cascade(model, llm is not None, min_confidence, only)
        return engine

    def _condense_question(self, chat_history: list[ChatMessage], last_message: str) -> str:
        text, _, doubtful = self._cascade.draft(last_message, chat_history)
        if not doubtful:
            return text
        return rewrite_in(super()._condense_question(chat_history, text), text)

    async def _acondense_question(self, chat_history: list[ChatMessage], last_message: str) -> str:
        text, _, doubtful = self._cascade.draft(last_message, chat_history)
        if not doubtful:
            return text
        return rewrite_in(await super()._acondense_question(chat_history, text), text)


class CondensePlusContextChatEngine(_Condensing, chat_engine.CondensePlusContextChatEngine):
    """Rewrites the turn, retrieves with it, and has `llm` answer."""

    _condense_llm: LLM

    @classmethod
    def from_defaults(  # type: ignore[override]
        cls,
        retriever: BaseRetriever,
        llm: LLM | None = None,
        *,
        condense_llm: LLM | None = None,
        model: Model = None,
        min_confidence: float | None = None,
        only: Only | None = None,
        **arguments: Any,
    ) -> Self:
        """Takes LlamaIndex's keyword arguments, and these.

        Args:
            llm: Writes the answers, and rewrites nothing.
            condense_llm: Rewrites the turns under `min_confidence`, which is then 0.5 by default.
            model: A model's path or a `Resolver`, in place of the bundled model.
            min_confidence, only: As for `Resolver.resolve`.
        """
        engine = cast(Self, super().from_defaults(retriever, llm, **arguments))
        engine._cascade = Cascade(model, condense_llm is not None, min_confidence, only)
        if condense_llm is not None:
            engine._condense_llm = condense_llm
        return engine

    def _condense_question(self, chat_history: list[ChatMessage], latest_message: str) -> str:
        text, prompt = self._draft(chat_history, latest_message)
        return rewrite_in(self._condense_llm.complete(prompt).text, text) if prompt else text

    async def _acondense_question(
        self, chat_history: list[ChatMessage], latest_message: str
    ) -> str:
        text, prompt = self._draft(chat_history, latest_message)
        if not prompt:
            return text
        return rewrite_in((await self._condense_llm.acomplete(prompt)).text, text)

    def _draft(self, history: list[ChatMessage], utterance: str) -> tuple[str, str | None]:
        """The rewrite, and the prompt for a doubtful turn."""
        if self._skip_condense:
            return utterance, None
        text, _, doubtful = self._cascade.draft(utterance, history)
        if not doubtful:
            return text, None
        transcript = messages_to_history_str(history)
        return text, self._condense_prompt_template.format(chat_history=transcript, question=text)
