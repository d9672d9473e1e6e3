from dataclasses import replace

from tiny_models import EXAMPLES, tiny_model

from gecor_infer.example import Example, alternating
from keras_models.training.loose_rewrites import are_paraphrases, tighten

VERBS = "state give specify report describe outline list name provide share detail explain".split()
LOGS = [
    Example(alternating(["What is the Shard?", "A tower."]), "How tall is it?", loose)
    for verb in VERBS
    for loose in [f"Kindly {verb} the {verb}d height of the Shard."]
]


def test_paraphrases_are_told_from_rewrites_that_need_a_word_or_two():
    assert are_paraphrases(LOGS)
    assert not are_paraphrases(EXAMPLES)
    assert not are_paraphrases([replace(e, rewrite=f"{e.rewrite} restaurant") for e in EXAMPLES])


def test_a_few_stock_phrasings_are_paraphrases_but_another_languages_grammar_is_not():
    history = alternating(["Shard", "Londres"])
    english = [f"Kindly {verb} how tall the Shard is." for verb in VERBS[:5]]
    assert are_paraphrases([Example(history, "How tall is it?", text) for text in english] * 2)
    french = [f"Quelle hauteur {link} Shard ?" for link in ("du", "pour le", "de la", "avec")]
    assert not are_paraphrases([Example(history, "Quelle hauteur ?", text) for text in french] * 2)


def test_paraphrases_are_projected_and_counted():
    hopeless = Example((), "Is it open?", "Does the museum admit visitors?")
    result = tighten(tiny_model("span")[0], [*LOGS, EXAMPLES[0], hopeless], paraphrases=True)
    assert {e.rewrite for e in result.examples[:12]} == {"How tall is the Shard?"}
    assert result.report()[0].startswith(
        "13 of 14 training turns were usable: 1 as they were, and 12"
    )


def test_a_model_that_writes_any_word_takes_them_as_they_are():
    spec = tiny_model("copy")[0]
    result = tighten(spec, LOGS, paraphrases=True)
    assert (result.examples, result.report()) == (LOGS, [])
