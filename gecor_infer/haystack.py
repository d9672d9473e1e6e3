"""Haystack: a component that rewrites a turn."""

import asyncio
import os
from collections.abc import Sequence
from typing import Any, Self

from haystack import component, default_from_dict, default_to_dict
from haystack.components.generators.chat.types import ChatGenerator
from haystack.core.serialization import component_to_dict
from haystack.dataclasses import ChatMessage

from .cascade import Cascade, Draft, rewrite_in, rewrite_prompt, split_last_turn
from .resolver import Only

__all__ = ["TurnRewriter"]


@component
class TurnRewriter:
    """Turns a conversation into a query that stands on its own, for a retriever or an embedder.

    Args:
        chat_generator: Rewrites the turns under `min_confidence`, which is then 0.5 by default.
        model: A model's path, in place of the bundled model.
        min_confidence, only: As for `Resolver.resolve`.
    """

    def __init__(
        self,
        chat_generator: ChatGenerator | None = None,
        *,
        model: str | os.PathLike[str] | None = None,
        min_confidence: float | None = None,
        only: Only | None = None,
    ) -> None:
        self.chat_generator: Any = chat_generator
        self.model = None if model is None else os.fspath(model)
        self.min_confidence = min_confidence
        self.only = only
        self._cascade = Cascade(self.model, chat_generator is not None, min_confidence, only)

    @component.output_types(query=str, confidence=float)
    def run(self, messages: list[ChatMessage], query: str | None = None) -> dict[str, Any]:
        """Rewrite `query`, which follows `messages`, or without it the last of `messages`.

        `confidence` is GECOR's own, also where the generator wrote the query.
        """
        draft, prompt = self._draft(messages, query)
        return _outputs(draft, self.chat_generator.run(messages=prompt) if prompt else {})

    @component.output_types(query=str, confidence=float)
    async def run_async(
        self, messages: list[ChatMessage], query: str | None = None
    ) -> dict[str, Any]:
        """As `run`. A generator with no `run_async` runs in a thread."""
        draft, prompt = self._draft(messages, query)
        if not prompt:
            return _outputs(draft, {})
        if hasattr(self.chat_generator, "run_async"):
            return _outputs(draft, await self.chat_generator.run_async(messages=prompt))
        return _outputs(draft, await asyncio.to_thread(self.chat_generator.run, messages=prompt))

    def warm_up(self) -> None:
        if hasattr(self.chat_generator, "warm_up"):
            self.chat_generator.warm_up()

    async def warm_up_async(self) -> None:
        if hasattr(self.chat_generator, "warm_up_async"):
            await self.chat_generator.warm_up_async()
        else:
            self.warm_up()

    def close(self) -> None:
        if hasattr(self.chat_generator, "close"):
            self.chat_generator.close()

    async def close_async(self) -> None:
        if hasattr(self.chat_generator, "close_async"):
            await self.chat_generator.close_async()
        else:
            self.close()

    def to_dict(self) -> dict[str, Any]:
        generator = self.chat_generator
        return default_to_dict(
            self,
            chat_generator=generator and component_to_dict(generator, "chat_generator"),
            model=self.model,
            min_confidence=self.min_confidence,
            only=self.only,
        )

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return default_from_dict(cls, data)

    def _draft(
        self, messages: Sequence[ChatMessage], query: str | None
    ) -> tuple[Draft, list[ChatMessage]]:
        """The rewrite, and the prompt for a doubtful turn."""
        if query is None:
            query, messages = split_last_turn(messages)
        draft = self._cascade.draft(query, messages)
        if not draft.doubtful:
            return draft, []
        return draft, [ChatMessage.from_user(rewrite_prompt(query, messages))]


def _outputs(draft: Draft, generated: dict[str, Any]) -> dict[str, Any]:
    replies = generated.get("replies")
    query = rewrite_in(replies[0].text, draft.text) if replies else draft.text
    return {"query": query, "confidence": draft.confidence}
