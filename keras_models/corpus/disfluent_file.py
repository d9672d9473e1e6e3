"""`gecor data disfluent`: a file of fluent turns as labelled, disfluent training data."""

from collections.abc import Sequence
from random import Random
from typing import Any

from gecor_infer.files import BadLine, ReadOptions, Request, read_requests
from gecor_infer.files.reader import file_name
from keras_models.corpus.disfluency import Rates, make_disfluent
from keras_models.corpus.speaker import Disfluent, Kind
from keras_models.datasets.errors import DataError


def read_turns(path: str, options: ReadOptions) -> list[Request]:
    requests = []
    for item in read_requests(path, options):
        if isinstance(item, BadLine):
            raise DataError(f"{file_name(path)} line {item.line}: {item.message}")
        requests.append(item)
    if not requests:
        raise DataError(f"{file_name(path)} holds no turns of a user")
    return requests


def spoken(texts: Sequence[str], rates: Rates, seed: int) -> list[Disfluent]:
    """Each kind goes to exactly its share of the turns, or to all that can take it, if fewer."""
    rng = Random(seed)
    kinds: list[set[Kind]] = [set() for _ in texts]
    for kind in Kind:
        wanted = round(getattr(rates, kind) * len(texts))
        for i in rng.sample(range(len(texts)), len(texts)):
            if wanted and _has(make_disfluent(texts[i], None, rates, rng, {kind}), kind):
                kinds[i].add(kind)
                wanted -= 1
    return [make_disfluent(text, None, rates, rng, kinds[i]) for i, text in enumerate(texts)]


def record(request: Request, turn: Disfluent) -> dict[str, Any]:
    names = {"id": request.id, "conversation_id": request.conversation or None}
    return {name: value for name, value in names.items() if value is not None} | {
        "history": [message._asdict() for message in request.history],
        "utterance": turn.text,
        "rewrite": request.rewrite or request.utterance,
        "words": [{"text": w.text, "label": w.label, "kind": w.kind} for w in turn.words],
    }


def summary(turns: Sequence[Disfluent], rates: Rates) -> str:
    shares = []
    for kind in Kind:
        count = sum(_has(turn, kind) for turn in turns)
        short = count < round(getattr(rates, kind) * len(turns))
        shares.append(f"{kind} {count / len(turns):.1%}" + " (no more can take one)" * short)
    return f"{len(turns):,} turns: {', '.join(shares)}."


def _has(turn: Disfluent, kind: Kind) -> bool:
    return any(word.kind is kind for word in turn.words)
