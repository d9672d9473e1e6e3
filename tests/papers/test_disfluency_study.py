import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from tiny_bookings import bookings, write_corpora
from tiny_models import model_path

from gecor_infer.responder import Responder
from keras_models.corpus.speaker import Kind
from keras_models.papers import runs
from keras_models.papers.disfluency import corpora, predictions, probes, responders
from keras_models.papers.disfluency import study as disfluency
from keras_models.papers.disfluency import with_resolver as resolver
from keras_models.papers.results import read_predictions
from keras_models.spec import RESPONDERS, Sizes

COUNT = 30


@pytest.fixture
def made_up_data(tmp_path, monkeypatch):
    write_corpora(tmp_path, COUNT)
    monkeypatch.setenv("GECOR_DATA", str(tmp_path))
    monkeypatch.setattr(resolver, "BUNDLED_MODEL", model_path("span"))


def line(prediction, reference, corrected=False):
    return {"prediction": prediction, "reference": reference, "corrected": corrected}


def test_calls_and_utterances_are_scored_apart_and_words_by_their_place():
    scores = predictions.reply_scores(
        [
            line("api_call thai rome two cheap", "api_call thai rome two cheap"),
            line("api_call rome thai two", "api_call thai rome two cheap", corrected=True),
            line("go ahead now", "go ahead"),
        ]
    )
    assert scores == {
        "sequence": pytest.approx(100 / 3),
        "api_sequence": 50,
        "api_word": 70,
        "utterance_sequence": 0,
        "utterance_word": 100,
        "api_sequence_corrected": 0,
        "api_sequence_uncorrected": 100,
    }


def test_a_triggered_call_is_judged_on_the_values_named_so_far():
    (dialogue,), _ = bookings(1)
    food, city = dialogue[-1][1].split()[1:3]
    responder = Responder(model_path("attentive-responder"))
    early, late = predictions.triggered_lines(responder, "babi", [dialogue])
    assert early["reference"] == f"api_call {food} {city} * *"
    assert late["prediction"] == late["reference"] == dialogue[-1][1]
    written = ["api_call thai rome six cheap", "api_call thai paris six cheap", "go ahead", "go"]
    scores = predictions.triggered_scores([line(w, "api_call thai rome * *") for w in written])
    assert scores == {"trigger_rate": 50, "triggered_accuracy": 50}


def test_a_slot_is_labelled_with_its_latest_value():
    dialogue = [("hi", "go on"), ("in rome no paris please", "api_call paris")]
    assert probes.slot_mentions([dialogue], "location") == [
        (0, 5, "rome", 0),
        (0, 6, "rome", 1),
        (0, 7, "paris", 0),
        (0, 8, "paris", 1),
    ]


def test_a_probe_gains_nothing_by_recognising_a_dialogue():
    rng = np.random.default_rng(0)
    dialogues = np.repeat(np.arange(200), 5)
    labels = rng.integers(2, size=200)[dialogues]
    fingerprints = rng.normal(size=(200, 300))[dialogues]
    held_out, found = probes.held_out_predictions(fingerprints, labels, dialogues)
    assert (found == labels[held_out]).mean() < 0.65
    held_out, found = probes.held_out_predictions(labels[:, None] * 1.0, labels, dialogues)
    assert (found == labels[held_out]).all()


def test_each_label_meets_the_state_of_its_own_word(made_up_data, monkeypatch):
    def word_ids(spec, tensors, rows):
        return np.array([np.pad(row["words"], (0, 200 - len(row["words"]))) for row in rows])

    def check(states, words, dialogues):
        for state, word in zip(states, words, strict=True):
            assert spec.vocabulary[state] == (
                word.text if word.text in spec.vocabulary else "<unk>"
            )
        assert set(dialogues) == set(range(COUNT))

    spec, _ = responders.read_model(model_path("responder"), Responder)
    monkeypatch.setattr(probes, "encoder_states", word_ids)
    monkeypatch.setattr(probes, "probe_structure", check)
    probes.responder_structure(spec, None, corpora.labelled("fullET", "dev"))


def test_the_generated_corpus_has_the_rates_of_babi_plus(public_data):
    rates = corpora.measured_rates()
    # 2,464 restart templates in 4,024 spoken turns, by grep.
    assert rates.restart == 2464 / 4024
    turns = [
        said for d in corpora.labelled("realET", "trn") for said, _ in d if "<" not in said.text
    ]
    for kind in Kind:
        pool = [t for t in turns if kind is not Kind.CORRECTION or corpora.values_in(t.text)]
        share = np.mean([any(word.kind is kind for word in turn.words) for turn in pool])
        assert share == pytest.approx(getattr(rates, kind), abs=0.02)


def test_a_run_trains_and_leaves_its_predictions(made_up_data, tmp_path, monkeypatch):
    monkeypatch.setattr(responders, "SIZES", Sizes(8, 16, 16))
    schedule = replace(responders.SCHEDULE, epochs=25, learning_rate=0.05, batch_size=8, dropout=0)
    monkeypatch.setattr(responders, "SCHEDULE", schedule)
    runs.finish_run(disfluency, "babi/seq2seq/seed0", tmp_path / "out")
    folder = tmp_path / "out/babi/seq2seq/seed0"
    assert {path.name for path in folder.iterdir()} == {"model.gguf", "predictions.jsonl"}
    lines = [line for line in read_predictions(folder) if line["test"] == "babi"]
    assert len(lines) == 4 * COUNT
    assert predictions.reply_scores(lines)["utterance_sequence"] == 100


def test_the_study_fills_its_tables_and_notices_another_resolver(
    made_up_data, tmp_path, monkeypatch
):
    out = tmp_path / "out"
    chosen = [run for run in disfluency._RUNS if run.seed == 0]
    monkeypatch.setattr(disfluency, "_RUNS", chosen)
    monkeypatch.setattr(disfluency, "RUNS", list(map(str, chosen)))
    for run in chosen:
        (out / str(run)).mkdir(parents=True)
        shutil.copy(model_path(RESPONDERS[run.model]), out / str(run) / "model.gguf")
    runs.reproduce(disfluency, out)

    results = json.loads((out / "results.json").read_text())
    figures = {(result["row"], result["metric"]): result for result in results}
    assert len(figures) == len(results)
    assert set("12345") <= {result["table"] for result in results}
    assert all(0 <= result["ours"] <= 100 for result in results)
    assert figures["babi/babi/attention", "api_sequence"]["ours"] == 100
    assert figures["babi/babi+/attention", "api_sequence"]["paper"] == 50.4
    assert ("resolver/restart/repair", "untrained_recall") in figures
    assert len(list(out.glob("*.png"))) == 3

    fluent, said = bookings(COUNT, seed=2)
    meant = dict(zip(map(tuple, said), fluent, strict=True))
    monkeypatch.setattr(resolver, "clean", lambda _, dialogue: meant[tuple(dialogue)])
    cleaned = out / "babi/attention+resolver/seed0"
    before = read_predictions(cleaned)
    resolver.refresh(chosen[:1], out)
    assert read_predictions(cleaned) == before
    other = tmp_path / "other.gguf"
    other.write_bytes(responders.to_bytes(*responders.read_model(model_path("span"))))
    monkeypatch.setattr(resolver, "BUNDLED_MODEL", other)
    resolver.refresh(chosen[:1], out)
    assert read_predictions(cleaned) != before
    assert predictions.reply_scores(read_predictions(cleaned))["sequence"] == 100
