"""A responder's replies beside their references, and the scores of tables 1, 2 and 5."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from gecor_infer.responder import Responder
from keras_models.datasets.babi import SILENCE
from keras_models.papers.disfluency.arrays import Dialogue, turns_of
from keras_models.papers.disfluency.corpora import SLOT_OF, is_api_call, is_corrected, values_in
from keras_models.papers.disfluency.training import THREADS, write_replies

Line = Mapping[str, Any]

_TRIGGER = ("ok let me look into some options for you", SILENCE)


def reply_lines(
    responder: Responder, test: str, dialogues: Sequence[Dialogue], heard: Sequence[Dialogue] = ()
) -> Iterator[Line]:
    """`heard` is what the responder is given, if not the dialogues as they are."""
    for number, replies in enumerate(write_replies(responder, heard or dialogues)):
        corrected = any(is_corrected(turn) for turn, _ in dialogues[number])
        for turn, (reply, (_, wanted)) in enumerate(zip(replies, dialogues[number], strict=True)):
            place = {"test": test, "dialogue": number, "turn": turn, "corrected": corrected}
            yield place | {"prediction": reply, "reference": wanted}


def triggered_lines(
    responder: Responder, test: str, dialogues: Sequence[Dialogue]
) -> Iterator[Line]:
    """A call is asked for after each turn that names a value, and should hold those so far."""
    places = [
        (number, turn)
        for number, dialogue in enumerate(dialogues)
        for turn, (said, _) in enumerate(dialogue)
        if values_in(said)
    ]
    prompts = [[*turns_of(dialogues[number][: turn + 1]), *_TRIGGER] for number, turn in places]
    with ThreadPoolExecutor(THREADS) as pool:
        replies = list(pool.map(responder.reply, prompts))
    for (number, turn), prompt, reply in zip(places, prompts, replies, strict=True):
        named = {SLOT_OF[value] for value in values_in(" ".join(prompt))}
        call, *values = dialogues[number][-1][1].split()
        known = [value if SLOT_OF[value] in named else "*" for value in values]
        place = {"test": f"{test}/triggered", "dialogue": number, "turn": turn}
        yield place | {"prediction": reply.text, "reference": " ".join([call, *known])}


def reply_scores(lines: Sequence[Line]) -> dict[str, float]:
    calls = [line for line in lines if is_api_call(line["reference"])]
    others = [line for line in lines if not is_api_call(line["reference"])]
    return {
        "sequence": _sequence_accuracy(lines),
        "api_sequence": _sequence_accuracy(calls),
        "api_word": _word_accuracy(calls),
        "utterance_sequence": _sequence_accuracy(others),
        "utterance_word": _word_accuracy(others),
        "api_sequence_corrected": _sequence_accuracy(c for c in calls if c["corrected"]),
        "api_sequence_uncorrected": _sequence_accuracy(c for c in calls if not c["corrected"]),
    }


def triggered_scores(lines: Sequence[Line]) -> dict[str, float]:
    """As in the paper, a reply that is no call at all counts against the rate, and no further."""
    calls = [line for line in lines if is_api_call(line["prediction"])]
    return {
        "trigger_rate": _percent(is_api_call(line["prediction"]) for line in lines),
        "triggered_accuracy": _percent(all(_matches(call)) for call in calls),
    }


def _matches(line: Line) -> list[bool]:
    """For each word of the reference, whether it is in its place. "*" stands for any word."""
    written = line["prediction"].split()
    return [
        word == "*" or written[i : i + 1] == [word]
        for i, word in enumerate(line["reference"].split())
    ]


def _sequence_accuracy(lines: Iterable[Line]) -> float:
    return _percent(line["prediction"] == line["reference"] for line in lines)


def _word_accuracy(lines: Iterable[Line]) -> float:
    return _percent(match for line in lines for match in _matches(line))


def _percent(outcomes: Iterable[bool]) -> float:
    counted = list(outcomes)
    return 100 * sum(counted) / max(1, len(counted))
