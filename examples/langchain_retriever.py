"""A history-aware retriever in LangChain, with no language model.

pip install langchain-core bm25s
python examples/langchain_retriever.py
"""

from typing import Any

import bm25s
from langchain_core.documents import Document
from langchain_core.messages import AIMessage, HumanMessage, convert_to_openai_messages
from langchain_core.retrievers import RetrieverLike
from langchain_core.runnables import Runnable, RunnableLambda

import gecor_infer

PASSAGES = [
    "The Eiffel Tower is 330 metres tall.",
    "The Shard is 310 metres tall, with 72 floors in use.",
    "The Shard opened to visitors in 2013.",
    "The Eiffel Tower was built for the World's Fair of 1889.",
]


def history_aware(
    retriever: RetrieverLike, resolver: gecor_infer.Resolver
) -> Runnable[dict[str, Any], list[Document]]:
    """Takes "input" and "chat_history", as LangChain's `create_history_aware_retriever` does."""

    def standalone_query(inputs: dict[str, Any]) -> str:
        # LangChain's messages have a `type` where GECOR expects a `role`.
        history = convert_to_openai_messages(inputs.get("chat_history") or [])
        return resolver.resolve(inputs["input"], history).text

    return RunnableLambda(standalone_query) | retriever


def keyword_retriever(passages: list[str]) -> RetrieverLike:
    """BM25. A vector store's `as_retriever()` fits in the same place."""
    index = bm25s.BM25()
    index.index(bm25s.tokenize(passages, show_progress=False), show_progress=False)

    def search(query: str) -> list[Document]:
        words = bm25s.tokenize(query, show_progress=False)
        found, _ = index.retrieve(words, k=1, show_progress=False)
        return [Document(passages[i]) for i in found[0]]

    return RunnableLambda(search)


def main() -> None:
    retriever = keyword_retriever(PASSAGES)
    chain = history_aware(retriever, gecor_infer.load())
    question = "How tall is it?"
    history = [HumanMessage("What is the Shard?"), AIMessage("A skyscraper in London.")]
    print("The turn alone:", retriever.invoke(question)[0].page_content)
    found = chain.invoke({"input": question, "chat_history": history})
    print("With GECOR:    ", found[0].page_content)


if __name__ == "__main__":
    main()
