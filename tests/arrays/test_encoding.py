"""Examples as actions and arrays."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gecor_infer.example import Example, alternating
from keras_models.architectures import codec_for
from keras_models.arrays.alignment import GENERATE, align
from keras_models.arrays.batches import make_batches
from keras_models.arrays.codecs import ALWAYS_KNOWN
from keras_models.arrays.vocabulary import common_words, frequent_words, uncopied_words
from keras_models.arrays.window import read_window
from keras_models.spec import END, SPECIAL_WORDS, UNKNOWN, Decoding, ModelSpec, Sizes

SPAN = ModelSpec("span", Sizes(1, 1, 1), Decoding(1, 6, 0), SPECIAL_WORDS, ("of", "'s", "?"))
FUNCTION_WORDS = {word: index for index, word in enumerate(SPAN.function_words)}

seeded = settings(derandomize=True, deadline=None, max_examples=400)
words = st.sampled_from(["a", "A", "b", "c", "d", "of", "é", "東", "?", ","])
turns = st.lists(words, min_size=1, max_size=8).map(" ".join)
histories = st.lists(turns, max_size=3).map(alternating)


def spelled(history, utterance, rewrite):
    window = read_window(utterance, alternating(history), SPAN)
    return [codec_for(SPAN).spell(window, a) for a in align(window, rewrite, FUNCTION_WORDS)]


@seeded
@given(histories, turns, st.data())
def test_an_alignment_spells_the_rewrite_with_actions_that_the_decoder_has(history, turn, data):
    window = read_window(turn, history, SPAN)
    at_hand = data.draw(st.permutations([*window.words[:-1], "of", "of", "?"]))
    rewrite = at_hand[: data.draw(st.integers(1, 8))]
    actions = align(window, " ".join(rewrite), FUNCTION_WORDS)
    written, copied = [], []
    for start, end in actions:
        if start == GENERATE:
            written.append(SPAN.function_words[end])
        else:
            assert all(window.continues[start:end])
            written += window.words[start : end + 1]
            copied += range(start, end + 1)
    assert written == [*rewrite, ""]
    assert len(copied) == len(set(copied))


@seeded
@given(histories, turns)
def test_a_complete_turn_is_one_action_and_a_new_word_is_out_of_reach(history, turn):
    window = read_window(turn, history, SPAN)
    assert align(window, turn, FUNCTION_WORDS) == [(window.utterance_start, len(window.words) - 1)]
    assert align(window, f"{turn} new", FUNCTION_WORDS) is None


def test_an_alignment_keeps_the_turns_own_words_and_copies_whole_phrases():
    history = ["How old is the Shard?", "Ada built the Shard."]
    assert spelled(history, "How tall is it?", "How tall is the Shard?") == [
        "How tall is",
        "the Shard",
        "?",
    ]
    assert spelled(history, "Her age?", "Ada's age?") == ["Ada", "'s", "age ?"]
    assert spelled([], "for six, I mean eight", "for eight") == ["for", "eight"]


def test_a_token_model_numbers_unknown_words_by_their_first_place():
    codec = codec_for(replace(SPAN, architecture="copy", vocabulary=(*SPECIAL_WORDS, "is")))
    row = codec.encode(Example(alternating(["Zed is"]), "is zed it", "is Zed new"), Random(0))
    assert {name: array.tolist() for name, array in row.items()} == {
        "context": [5, 4, 4, 5, 9, END],
        "utterance": [4, 5, 9, END],
        "rewrite": [4, 5, UNKNOWN, END],
    }


def test_word_dropout_hides_rare_words_only():
    vocabulary = (*SPECIAL_WORDS, "is", *map(str, range(ALWAYS_KNOWN)), "rare")
    codec = codec_for(replace(SPAN, vocabulary=vocabulary))
    row = codec.encode(Example((), "rare is rare", "rare is"), Random(0), word_dropout=1)
    assert row["words"].tolist() == [UNKNOWN, 4, UNKNOWN, END]


@pytest.mark.parametrize(("turn", "rewrite"), [("a " * 200, "a"), ("a", "of " * 6 + "a")])
def test_a_turn_or_a_rewrite_that_is_too_long_is_left_out(turn, rewrite):
    assert codec_for(SPAN).encode(Example((), turn, rewrite), Random(0)) is None


def test_batches_hold_each_example_once():
    codec = codec_for(SPAN)
    rows = [codec.encode(Example((), "a " * n, "a"), Random(0)) for n in range(1, 101)]
    batches = make_batches([*rows, None], codec.lengths, 8, Random(0))
    assert {len(array) for batch in batches for array in batch.arrays.values()} == {8}
    kept = [words for arrays, present in batches for words in arrays["words"][present > 0]]
    assert sorted((words == UNKNOWN).sum() for words in kept) == list(range(1, 101))


def test_word_lists_come_from_the_data():
    examples = [
        Example(alternating([f"Ask the Bill {n}"]), "his bill?", f"Bill's bill {n}?")
        for n in range(3)
    ]
    assert set(frequent_words(examples, least=4)) == {"bill", "?"}
    assert uncopied_words(examples, least=3) == ["'s"]
    assert {"the", "bill"}.intersection(common_words(examples)) == {"the"}
