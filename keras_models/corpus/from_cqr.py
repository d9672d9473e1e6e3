"""The few rewrites in Contextual Query Rewrite (Regan et al. 2019) that change little."""

from random import Random

from gecor_infer.example import Example, alternating
from keras_models.corpus.labels import added_words, has_loose_pronoun, in_style_of
from keras_models.datasets.files import read_json
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS
from keras_models.datasets.words import is_reachable, words

_REFERRING = frozenset({"it", "there", "that", "one", "them", "their", "they", "its", "this"})
_MOST_ADDED = 6


def examples(rng: Random) -> list[Example]:
    """Each opening request as a complete turn, and each later turn that has a tight rewrite."""
    result = []
    for part in ("dev", "test"):
        for number, row in enumerate(read_json(f"cqr/cqr_kvret_{part}_public.json")):
            name, turns = f"cqr/{part}/{number}", row["dialogue"]
            if any((turn["turn"] == "driver") != (i % 2 == 0) for i, turn in enumerate(turns)):
                continue
            texts = [turn["data"]["utterance"].strip() for turn in turns]
            result += [Example((), text, text, name) for text in texts[:1] if text]
            for index in range(2, len(turns) - 1, 2):
                said, label = texts[index], turns[index + 1].get("reformulation", {})
                rewrites = [label.get("reformulated_utt"), *label.get("mturk_reformulations", ())]
                candidates = (
                    Example(alternating(texts[:index]), said, in_style_of(said, meant), name)
                    for meant in filter(None, rewrites)
                )
                if tight := list(filter(_is_tight, candidates)):
                    result.append(min(tight, key=lambda example: len(example.rewrite)))
    return result


def _is_tight(example: Example) -> bool:
    """The turn's words stay in order, but for those that refer, and one earlier phrase is added."""
    said, meant = words(example.utterance), iter(words(example.rewrite))
    added = added_words(example.utterance, example.rewrite)
    phrase = _content(added)
    return (
        all(word in meant for word in said if word not in _REFERRING)
        and 0 < len(added) <= _MOST_ADDED
        and "miles" not in added
        and any(phrase in _content(words(turn.content)) for turn in example.history)
        and not has_loose_pronoun(example.rewrite)
        and is_reachable(example)
    )


def _content(text: list[str]) -> str:
    return f" {' '.join(word for word in text if word not in LOWER_FUNCTION_WORDS)} "
