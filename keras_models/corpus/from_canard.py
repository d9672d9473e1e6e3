"""CANARD's training questions, with histories made up for the titles and answers it lacks."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from random import Random

from gecor_infer.example import Example
from gecor_infer.messages import ASSISTANT, USER, Message
from keras_models.corpus.labels import added_words, has_loose_pronoun, in_style_of
from keras_models.datasets.canard import Question, training_dialogues
from keras_models.datasets.function_words import LOWER_FUNCTION_WORDS
from keras_models.datasets.words import is_reachable, words

_MOST_ADDED = 9
_NAME = re.compile(r"(?<= )[A-Z](?:\.|[\w-]*)(?: (?:(?:of|the|and|&|de|van) )*[A-Z](?:\.|[\w-]*))*")
_LEANS_ON_HISTORY = re.compile(
    r"\b(?:this|these|those|else|other|next|then|after ?wards?|one|ones)\b|\b(?:that|there)\W*$",
    re.IGNORECASE,
)
_DISPENSABLE = LOWER_FUNCTION_WORDS.union(
    words("he him his she her it its they them their this these those one ones else then s")
)
_SECTIONS = ("Career", "Early life", "History", "Later years", "Legacy", "Personal life")
_LINKS = ("of", "in the", "and", "with", "for the", "at", "was a", "to the", "as a", "had", "by")
_UNANSWERED = "I don't know."


def examples(rng: Random) -> list[Example]:
    result: list[Example] = []
    for name, raw in training_dialogues().items():
        subject = _subject(raw)
        questions = [_tidy(question, subject) for question in raw]
        answers = list(_answers(questions, rng))
        versions = [_histories(questions, answers if rng.random() < 0.5 else [], ())]
        if subject:
            titles = (
                Message(USER, subject),
                Message(ASSISTANT, _section(questions[0], subject, rng)),
            )
            versions.append(_histories(questions, answers, titles))

        for (asked, rewrite, _), *histories in zip(questions, *versions, strict=True):
            if not _is_sound(asked, rewrite, subject):
                continue
            labelled = (Example(history, asked, rewrite, name) for history in histories)
            result += filter(is_reachable, labelled)
            if asked != rewrite and _stands_alone(rewrite, subject):
                result.append(Example(rng.choice(histories), rewrite, rewrite, name))
    return result


def _subject(questions: list[Question]) -> str:
    """The name that the rewrites add most often, as fully as they give it; empty if none."""
    added = Counter(
        name
        for question in questions
        for name in _NAME.findall(question.rewrite)
        if name.lower() not in question.asked.lower()
    )
    if not added:
        return ""
    commonest = added.most_common(1)[0][0]
    if " " in commonest:
        return commonest
    names = _NAME.findall(questions[0].rewrite)
    return next((n for n in names if n.count(" ") == 1 and commonest in n.split()), commonest)


def _tidy(question: Question, subject: str) -> Question:
    """Give the question's names their capitals, and the rewrite the subject's full name."""
    asked, rewrite = " ".join(question.asked.split()), question.rewrite
    cased = {word.lower(): word for name in _NAME.findall(rewrite) for word in name.split()}
    asked = re.sub(r"(?<= )[a-z][\w-]*", lambda word: cased.get(word[0], word[0]), asked)
    if subject.lower() not in rewrite.lower():
        parts = set(subject.split()).difference(re.findall(r"[\w-]+", asked))
        if parts.issuperset(subject.split()):
            rewrite = _NAME.sub(lambda name: subject if name[0] in parts else name[0], rewrite)
    return Question(asked, in_style_of(asked, rewrite), question.keywords)


def _is_sound(asked: str, rewrite: str, subject: str) -> bool:
    """Whether the rewrite resolves the question without rewording it."""
    if asked == rewrite:
        return _stands_alone(asked, subject)
    added = added_words(asked, rewrite)
    return (
        len(added) <= _MOST_ADDED
        and not _DISPENSABLE.issuperset(added)
        and _DISPENSABLE.issuperset(added_words(rewrite, asked))
        and not has_loose_pronoun(rewrite)
        and not _loses_possessive(asked, rewrite)
        and not re.search(r",[A-Za-z]|\(", rewrite)
        and not ("besides" in added and {"else", "other"}.isdisjoint(words(asked)))
        and not (subject and rewrite.count(subject) > 1)
    )


def _loses_possessive(asked: str, rewrite: str) -> bool:
    """As in "What was The Hassles first record?"."""
    replaced = not {"his", "its", "their"}.isdisjoint(added_words(rewrite, asked))
    return replaced and not re.search(r"['’]", rewrite) and "of" not in added_words(asked, rewrite)


def _stands_alone(text: str, subject: str) -> bool:
    """Annotators passed many a bare "What was the result?", so a name is required."""
    names = _NAME.findall(text)
    return (
        bool(names)
        and not has_loose_pronoun(text)
        and not _LEANS_ON_HISTORY.search(text)
        and not (subject and text.count(subject) > 1)
    )


def _histories(
    questions: list[Question], answers: list[str], titles: tuple[Message, ...]
) -> Iterator[tuple[Message, ...]]:
    """The history of each question. Without titles, the first rewrite introduces the subject."""
    history = titles
    for index, question in enumerate(questions):
        yield history
        history += (Message(USER, question.asked if history else question.rewrite),)
        if answers:
            history += (Message(ASSISTANT, answers[index]),)


def _section(first: Question, subject: str, rng: Random) -> str:
    topics = [word for word in first.keywords if word in words(first.rewrite)]
    topics = [word for word in dict.fromkeys(topics) if word not in words(subject)]
    return " ".join(topics[:3]).capitalize() or rng.choice(_SECTIONS)


def _answers(questions: list[Question], rng: Random) -> Iterator[str]:
    """String each answer's keywords together, keeping the phrases that rewrites use whole."""
    rewrites = " . ".join(question.rewrite for question in questions)
    cased = {word.lower(): word for name in _NAME.findall(rewrites) for word in name.split()}
    phrases = set(pairwise(words(rewrites)))
    for question in questions:
        keywords = [word for word in question.keywords if word[0].isalnum()]
        asked = Counter(words(question.rewrite))
        while keywords and asked[keywords[0]]:
            asked[keywords.pop(0)] -= 1
        text = []
        for previous, word in pairwise(["", *keywords]):
            if previous and (previous, word) not in phrases and rng.random() < 0.7:
                text.append(rng.choice(_LINKS))
            text.append(cased.get(word, word))
        answer = " ".join(text)
        yield f"{answer[0].upper()}{answer[1:]}." if answer else _UNANSWERED
