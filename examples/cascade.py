"""Send only the doubtful turns to a large model, which is any callable.

python examples/cascade.py
"""

from collections.abc import Callable, Sequence

import gecor_infer

Rewriter = Callable[[str, Sequence[str]], str]
"""From an utterance and its history to a turn that stands on its own."""


def cascade(
    resolver: gecor_infer.Resolver, large_model: Rewriter, min_confidence: float = 0.5
) -> Rewriter:
    """`gecor evaluate --report` shows what each `min_confidence` keeps, and how much is right."""

    def rewrite(utterance: str, history: Sequence[str]) -> str:
        result = resolver.resolve(utterance, history, min_confidence=min_confidence)
        return large_model(utterance, history) if result.skipped else result.text

    return rewrite


def stand_in(utterance: str, history: Sequence[str]) -> str:
    """Call your large model here."""
    return f"(sent to the large model: {utterance})"


def main() -> None:
    rewrite = cascade(gecor_infer.load(), stand_in)
    history = ["What is the Shard?", "A skyscraper in London."]
    for utterance in ("How tall is it?", "Is it raining?", "And the other one, before that?"):
        print(f"{utterance} -> {rewrite(utterance, history)}")


if __name__ == "__main__":
    main()
