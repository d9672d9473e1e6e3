"""CamRest's training dialogues, in every version and with several kinds of history."""

import re
from random import Random

from gecor_infer.example import Example, Slot, alternating
from keras_models.corpus.labels import has_loose_pronoun, in_style_of
from keras_models.datasets import camrest
from keras_models.datasets.files import read_json
from keras_models.datasets.words import is_reachable


def examples(rng: Random) -> list[Example]:
    kinds = read_json("camrest/CamRestOTGY.json")["informable"].values()
    rivals = {value: [v for v in kind if v != value] for kind in kinds for value in kind}
    values = _any_of(list(rivals))
    names = _any_of([row["name"] for row in read_json("camrest/CamRestDB.json")])

    result = []
    for conversation, dialogue in camrest.dialogues("train").items():
        as_said: list[str] = []
        as_rewritten: list[str] = []
        for exchange in dialogue:
            complete = exchange.complete.strip()
            versions = [complete, exchange.ellipsis.strip(), exchange.coreference.strip()]
            # The annotators overlooked some pronouns for a restaurant that had just been named.
            overlooked = (
                has_loose_pronoun(complete)
                and names.search(" ".join(as_said[-1:]))
                and re.search(r"\b(?:their|they|its)\b", complete, re.IGNORECASE)
            )
            histories = (as_said, as_rewritten, as_said[-2:], as_rewritten[-2:])
            for said in [] if overlooked else dict.fromkeys(filter(None, versions)):
                slots = tuple(
                    Slot(value, rng.choice(rivals[value.lower()]))
                    for value in values.findall(names.sub("", said))
                )
                meant = in_style_of(said, complete)
                for history in dict.fromkeys(map(alternating, histories)):
                    example = Example(history, said, meant, conversation, slots)
                    if is_reachable(example):
                        result.append(example)
            as_said += [rng.choice(versions[1:]) or exchange.said("mixed"), exchange.reply]
            as_rewritten += [complete, exchange.reply]
    return result


def _any_of(phrases: list[str]) -> re.Pattern[str]:
    longest_first = sorted(phrases, key=len, reverse=True)
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, longest_first))})\b", re.IGNORECASE)
