import random

from gecor_infer.example import Example, alternating
from gecor_infer.messages import ASSISTANT, USER
from keras_models.corpus import histories

TALK = alternating(["Tell me about Bled.", "It has a castle.", "Is it cold?", "Try Bohinj."])
OTHER = Example(alternating(["Set a timer.", "How long?"]), "Ten minutes.", "Ten minutes.")
RNG = random.Random(0)


def about(name):
    return Example(TALK, "How far is it?", f"How far is {name}?")


def test_the_assistants_turns_go_unless_the_rewrite_copies_from_them():
    assert histories.user_turns_only(about("Bled"), RNG).history == (TALK[0], TALK[2])
    assert histories.user_turns_only(about("Bohinj"), RNG) == about("Bohinj")


def test_earlier_exchanges_go_unless_the_rewrite_copies_from_them():
    assert histories.last_exchange_only(about("Bohinj"), RNG).history == TALK[2:]
    assert histories.last_exchange_only(about("the castle"), RNG) == about("the castle")


def test_a_greeting_comes_first_and_roles_still_alternate():
    for history in (TALK, TALK[1:], ()):
        greeted = histories.with_greeting(Example(history, "Hi", "Hi"), RNG).history
        assert len(greeted) > len(history)
        assert greeted[len(greeted) - len(history) :] == history
        assert greeted == alternating([turn.content for turn in greeted])


def test_a_long_reply_holds_the_short_one():
    padded = histories.with_long_reply(about("Bohinj"), RNG).history
    assert padded[:-1] == TALK[:-1]
    assert padded[-1].role == ASSISTANT
    assert "Try Bohinj.\n\n" in padded[-1].content


def test_a_long_reply_still_ends_with_its_question():
    assert histories.with_long_reply(OTHER, RNG).history[-1].content.endswith("\n\nHow long?")


def test_padding_adds_no_list_for_an_ordinal_to_point_at():
    example = Example(TALK, "The second one.", "Bohinj.")
    replies = [histories.with_long_reply(example, RNG).history[-1].content for _ in range(50)]
    assert not any("\n1. " in reply or "\n- " in reply for reply in replies)


def test_there_is_nothing_to_pad_without_a_reply():
    example = Example(TALK[:1], "Why?", "Why?")
    assert histories.with_long_reply(example, RNG) == example


def test_other_talk_is_finished_before_the_conversation_starts():
    history = histories.after_other_talk(about("Bled"), OTHER, RNG).history
    assert history[:3] == (*OTHER.history, (USER, "Ten minutes."))
    assert history[3].role == ASSISTANT
    assert history[4:] == TALK


def test_other_talk_gives_no_antecedent_to_a_pronoun_that_had_none():
    dangling = Example((), "How old is she?", "How old is she?")
    named = Example((), "How old is Bled?", "How old is Bled?")
    assert histories.after_other_talk(dangling, OTHER, RNG) == dangling
    assert histories.after_other_talk(named, OTHER, RNG).history
