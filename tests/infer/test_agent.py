"""Conversations with the tiny dialogue models, in Python and on the command line."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from command_line import MODEL, error_line, gecor
from tiny_dialogues import DATABASE, RECORDS, model_path

import gecor_infer
from gecor_infer import InputError, ModelError, load_agent

MULTITASK = model_path("multitask")
TABLE_1 = ("I would like an Italian restaurant.", "I want cheap ones.", "Yes, please.")


def talk(*lines, model=MULTITASK, database=DATABASE):
    agent = load_agent(model, database)
    return [agent.say(line) for line in lines]


@pytest.mark.parametrize("architecture", ["multitask", "tscp"])
def test_the_papers_dialogue_ends_with_the_phone_number_of_the_offer(architecture):
    first, second, third = talk(*TABLE_1, model=model_path(architecture))
    assert (first.constraints, first.matches, first.offered) == (("italian",), RECORDS[:3], None)
    assert first.reply == "What price range do you have in mind?"
    assert (second.constraints, second.matches) == (("italian", "cheap"), RECORDS[:2])
    assert second.reply == "Casa Nube is in the south. Would you like their phone number?"
    assert (third.requests, third.offered) == (("phone",), RECORDS[0])
    assert third.reply == "Their phone number is 01632 960001."


def test_turns_are_resolved_with_real_names():
    turns = talk(*TABLE_1, "What is their address?")
    assert [turn.resolved for turn in turns] == [
        TABLE_1[0],
        "I want cheap italian restaurants.",
        "Yes, I would like the phone number please.",
        "What is the address of Casa Nube?",
    ]
    assert tuple(turn.resolved for turn in talk(*TABLE_1, model=model_path("tscp"))) == TABLE_1


def test_no_match_is_said_so():
    (turn,) = talk("I would like a Welsh restaurant.")
    assert (turn.matches, turn.offered) == ([], None)
    assert turn.reply == "There are no Welsh restaurants."


def test_an_unknown_word_is_copied_and_looked_up():
    (turn,) = talk("I would like a Klingon restaurant.")
    assert (turn.constraints, turn.reply) == (("klingon",), "There are no Klingon restaurants.")
    gagh = [{"name": "Gagh", "food": "Klingon"}]
    assert talk("I would like a Klingon restaurant.", database=gagh)[0].matches == gagh


def test_a_missing_field_is_said_so():
    last = talk("I would like a Thai restaurant.", *TABLE_1[1:])[-1]
    assert last.reply == "Sorry, I have no phone number for Café Sāi."


def test_a_restaurant_that_the_user_names_is_the_one_answered_about():
    last = talk(*TABLE_1[:2], "What is the postcode of the Tin Fork?")[-1]
    assert last.offered == RECORDS[1]
    assert "ZZ3 4CD" in last.reply


def test_asking_for_another_moves_on_to_the_next_match():
    last = talk(*TABLE_1[:2], "I want other cheap ones.")[-1]
    assert last.offered == RECORDS[1]
    assert "the tin fork" in last.reply


def test_declining_anything_else_keeps_the_offer():
    assert talk(*TABLE_1, "No, nothing else.")[-1].offered == RECORDS[0]


def test_a_change_of_mind_changes_the_offer():
    last = talk(*TABLE_1[:2], "No, make it expensive.", "Phone?")[-1]
    assert (last.constraints, last.offered) == (("italian", "expensive"), RECORDS[2])
    assert "01632 960003" in last.reply


def test_a_question_about_the_offer_is_no_change_of_mind():
    last = talk(*TABLE_1[:2], "Is it expensive?")[-1]
    assert (last.constraints, last.offered) == (("italian", "cheap"), RECORDS[0])
    assert last.reply == "No, the price range is cheap."


@pytest.mark.parametrize("database", [DATABASE, [], [{"name": 7}]])
def test_odd_turns_get_a_reply_without_a_placeholder(database):
    odd = ["?", "phone_slot </inf> <pad> </s>", "\ud800 \0 你", "what is their phone?", "a " * 64]
    for turn in talk(*odd * 3, database=database):
        assert turn.reply and "_slot" not in turn.reply and "</" not in turn.reply


@pytest.mark.parametrize(
    ("utterance", "message"),
    [(" ", "empty"), (None, "a string"), ("a " * 65, "64 words"), ("a" * 10_001, "characters")],
    ids=["empty", "none", "words", "characters"],
)
def test_a_refused_turn_leaves_the_conversation_as_it_was(utterance, message):
    agent = load_agent(MULTITASK.read_bytes(), RECORDS)
    agent.say(TABLE_1[0])
    with pytest.raises(InputError, match=message):
        agent.say(utterance)
    assert agent.say(TABLE_1[1]) == talk(*TABLE_1[:2])[1]


def test_conversations_that_share_a_model_do_not_disturb_each_other():
    first = load_agent(MULTITASK, DATABASE)
    first.say("I would like a Thai restaurant.")
    agents = [first.new_conversation() for _ in range(32)]
    with ThreadPoolExecutor(4) as pool:
        held = pool.map(lambda agent: [agent.say(line) for line in TABLE_1], agents)
    assert list(held) == [talk(*TABLE_1)] * 32


def test_a_model_of_the_wrong_kind_names_the_right_way():
    with pytest.raises(ModelError, match=r"span\.gguf: .*--arch multitask"):
        load_agent(MODEL, DATABASE)
    with pytest.raises(ModelError, match="load_agent"):
        gecor_infer.load(MULTITASK)
    with pytest.raises(ModelError):
        load_agent(MULTITASK.read_bytes()[:-9], DATABASE)


def test_chat_talks_to_the_agent_and_starts_again():
    lines = "\n".join([*TABLE_1, "/new", "a " * 65, "I would like a Thai restaurant."])
    done = gecor("chat", "--model", MULTITASK, "--database", DATABASE, stdin=lines)
    assert done.stdout.splitlines()[-5:-1] == [
        "  rewrite: Yes, I would like the phone number please.",
        "    state: constraints: italian, cheap; requests: phone; matches: 2",
        "assistant: Their phone number is 01632 960001.",
        "    state: constraints: thai; requests: none; matches: 1",
    ]
    assert (done.returncode, done.stderr) == (0, "Error: the turn is over the limit of 64 words\n")


def test_chat_names_what_is_missing(tmp_path):
    assert gecor("chat", "--database", DATABASE).returncode == 2
    absent = gecor("chat", "--model", MULTITASK, "--database", tmp_path / "none.json")
    assert "none.json: cannot read the database" in error_line(absent)


def test_evaluate_gives_a_dialogue_model_its_own_scores(public_data):
    arguments = "evaluate", "--model", MULTITASK, "--data"
    scores = json.loads(gecor(*arguments, "camrest", "--json").stdout)
    assert scores["turns"] == 539
    assert all(0 < scores[name] < 100 for name in ("success_f1", "entity_match", "response_bleu"))
    assert "needs belief spans" in error_line(gecor(*arguments, "canard"))
