"""Answers requests in JSON's terms, each with its own options."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from typing import Any

from ..errors import InputError
from ..resolver import Resolver
from ..results import Result
from .json_requests import requests_of
from .options import ReadOptions
from .reader import InputFile
from .request import Answer, BadLine, Item, Record, Request

Batch = list[tuple[Record, list[Answer]]]
"""Records, each with an answer for each of its items."""

_USUAL_READING = ReadOptions()
_RECORDS_AT_ONCE = 256


def answer_request(resolver: Resolver, request: Any, **defaults: Any) -> Answer:
    """The answer to one decoded JSON request, as `gecor resolve --json` prints it.

    `defaults` are keywords for `resolve`, which the request's own replace. Raises InputError.
    """
    item, *_ = requests_of(request, 1, _USUAL_READING)
    if item.places:
        raise InputError('"messages" does not end with the user\'s; put the turn to resolve last')
    options = {**defaults, **item.options}
    return as_answer(resolver.resolve(item.utterance, item.history, **options), options, item)


def answer_source(
    resolver: Resolver, source: InputFile, threads: int = 1, **defaults: Any
) -> Iterator[Batch]:
    """A file's records with their answers, in order. None waits for input that is yet to come.

    On several threads, the engine works on some batches while the caller's thread reads the next
    and writes the last.
    """
    threads = min(threads, os.cpu_count() or 1)
    pool = ThreadPoolExecutor(threads)
    pending: deque[Future[Batch]] = deque()
    try:
        for records in source.batches():
            size = min(len(records) // threads + 1, _RECORDS_AT_ONCE)
            for start in range(0, len(records), size):
                batch = records[start : start + size]
                if threads == 1:
                    yield _answer_batch(resolver, batch, defaults)
                    continue
                pending.append(pool.submit(_answer_batch, resolver, batch, defaults))
                # Enough to keep the engine busy while a whole read is parsed.
                if len(pending) > 4 * threads:
                    yield pending.popleft().result()
            while pending and source.would_wait():
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def as_answer(result: Result, options: Mapping[str, Any], request: Request | None = None) -> Answer:
    answer: Answer = {}
    if request and request.id is not None:
        answer["id"] = request.id
    if places := request and request.places:
        answer["turn"] = places[-1]
    answer |= {
        "text": result.text,
        "changed": result.changed,
        "confidence": result.confidence,
        "edits": [
            {
                "start": edit.start,
                "end": edit.end,
                "text": edit.text,
                "source": edit.source
                and {
                    "turn": places[edit.source.turn] if places else edit.source.turn,
                    "start": edit.source.start,
                    "end": edit.source.end,
                },
            }
            for edit in result.edits
        ],
        "skipped": result.skipped,
    }
    if options.get("alternatives"):
        answer["alternatives"] = [
            {"text": other.text, "confidence": other.confidence} for other in result.alternatives
        ]
    if options.get("terms"):
        answer["terms"] = [{"text": term.text, "weight": term.weight} for term in result.terms]
    return answer


def _answer_batch(resolver: Resolver, records: list[Record], defaults: Mapping[str, Any]) -> Batch:
    items = [item for record in records for item in record.items]
    answers = iter(_answer_items(resolver, items, defaults))
    return [(record, list(islice(answers, len(record.items)))) for record in records]


def _answer_items(
    resolver: Resolver, items: Sequence[Item], defaults: Mapping[str, Any]
) -> list[Answer]:
    answers = {i: item.answer() for i, item in enumerate(items) if isinstance(item, BadLine)}
    alike: dict[str, dict[int, Request]] = defaultdict(dict)
    for i, item in enumerate(items):
        if isinstance(item, Request):
            alike[repr(item.options)][i] = item
    for group in alike.values():
        options = {**defaults, **next(iter(group.values())).options}
        try:
            turns = [(request.utterance, request.history) for request in group.values()]
            results = resolver.resolve_batch(turns, **options)
        except InputError as error:  # Only their own options can still be wrong.
            answers |= {i: BadLine(r.line, str(error), r.id).answer() for i, r in group.items()}
        else:
            for (i, request), result in zip(group.items(), results, strict=True):
                answers[i] = as_answer(result, options, request)
    return [answers[i] for i in range(len(items))]
