import json
import os
import re
import shutil
from dataclasses import asdict

import pytest
from command_line import MODEL, ScriptedResolver, error_line, gecor

import gecor_infer
from gecor_infer.example import Example
from gecor_infer.messages import Message
from keras_models.datasets.load import load_examples
from keras_models.metrics.evaluation import Verdict, evaluate
from keras_models.metrics.resolution import score
from keras_models.reports.page import ERRORS_SHOWN, render_report

# Utterance: reference, the model's best answer, its confidence, and the verdict at a minimum 0.5.
CASES = {
    "Thanks.": ("thanks .", "Thanks.", 1.0, Verdict.RIGHT),
    "Is it tall?": ("Is the Shard tall?", "Is the Shard tall?", 0.95, Verdict.RIGHT),
    "Is it raining?": ("Is it raining?", "Is London raining?", 0.9, Verdict.FALSE_EDIT),
    "Is it old?": ("Is the Shard old?", "Is London old?", 0.65, Verdict.WRONG),
    "Is it open?": ("Is the Shard open?", "Is the Shard open?", 0.25, Verdict.MISSED),
}
EXAMPLES = [
    Example((Message("user", "The Shard?"),), said, case[0]) for said, case in CASES.items()
]
MARKUP = '</dd></title><script>window.ran = 1</script><img src=x onerror="window.ran = 1">&lt;<!--'


@pytest.fixture(scope="module")
def evaluation():
    return evaluate(ScriptedResolver({said: case[1:3] for said, case in CASES.items()}), EXAMPLES)


@pytest.fixture
def labelled(tmp_path):
    rows = (
        {"history": ["The Shard?", "Yes."], "utterance": e.utterance, "rewrite": e.rewrite}
        for e in EXAMPLES
    )
    (path := tmp_path / "turns.json").write_text(json.dumps(list(rows)))
    return path


def test_each_answer_is_judged(evaluation):
    assert [outcome.verdict for outcome in evaluation.outcomes] == [c[3] for c in CASES.values()]
    assert (evaluation.scores.em2, evaluation.scores.false_edits) == (pytest.approx(100 / 3), 50)
    assert (evaluation.doing_nothing.em2, evaluation.doing_nothing.false_edits) == (0, 0)


def test_confidence_is_set_against_the_best_answer_even_if_withheld(evaluation):
    assert evaluation.bands() == [
        pytest.approx(band)
        for band in [(0.2, 0.3, 1, 0.25, 1), (0.6, 0.7, 1, 0.65, 0), (0.9, 1, 3, 0.95, 2 / 3)]
    ]


def test_the_command_prints_the_scores_of_the_librarys_answers(labelled):
    resolver = gecor_infer.load(MODEL)
    outputs = [
        resolver.resolve(said, ["The Shard?", "Yes."], min_confidence=0).text for said in CASES
    ]
    scores = asdict(score([Example((), e.utterance, e.rewrite, "one") for e in EXAMPLES], outputs))
    arguments = ("evaluate", "--data", labelled, "--model", MODEL, "--min-confidence", 0)
    printed = json.loads(gecor(*arguments, "--json").stdout)
    for name in ("em", "em1", "em2", "bleu", "false_edits"):
        assert printed[name] == scores[name]
    assert scores.keys() == printed["doing_nothing"].keys() <= printed.keys()
    assert printed["turns"] == sum(printed["verdicts"].values()) == 5
    assert re.search(rf"\(EM\) +{scores['em']:.1f} +40.0\n", gecor(*arguments).stdout)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", '{"utterance": "Hi", "rewrite": ["Hello", " ", null, "Hi"]}'),
        ("b.jsonl", '{"utterance": "Hi", "Rewrites": ["Hello", "Hi"]}'),
        ("chat.json", '[{"role": "user", "content": "Hi", "rewrite": ["Hello", "Hi"]}]'),
        ("a.csv", "speaker,text,Rewrite 3,rewrite_2,rewrite\nuser,Hi,Hi,,Hello\nuser,Oh,,,\n"),
    ],
)
def test_a_turn_may_have_several_references(name, content, tmp_path):
    (data := tmp_path / name).write_text(content)
    (example,) = load_examples(str(data), "")
    assert (example.rewrite, example.other_rewrites) == ("Hello", ("Hi",))
    evaluation = evaluate(ScriptedResolver({"Hi": ("Hi", 1)}), [example])
    assert (evaluation.scores.em, evaluation.outcomes[0].verdict) == (100, Verdict.RIGHT)
    spoiled = evaluate(ScriptedResolver({"Hi": ("Bye", 1)}), [example])
    assert render_report(spoiled, "data", "model").count('<dd class="reference"') == 2


def test_a_reference_that_is_no_text_is_named(tmp_path):
    (data := tmp_path / "a.jsonl").write_text('{"utterance": "Hi", "rewrite": ["Hi", 7]}')
    assert 'line 1: "rewrite" is a number' in error_line(gecor("evaluate", "--data", data))


def test_a_known_set_is_scored_on_its_test_turns(public_data):
    printed = json.loads(gecor("evaluate", "--data", "camrest", "--model", MODEL, "--json").stdout)
    assert (printed["turns"], round(printed["doing_nothing"]["em"], 1)) == (539, 52.7)


def test_faults_get_one_line_before_any_work(labelled, tmp_path):
    command = ("evaluate", "--model", MODEL, "--data")
    done = gecor(*command, labelled, "--report", tmp_path / "absent/report.html")
    assert "no folder" in error_line(done)
    assert not done.stdout
    empty_cache = os.environ | {"GECOR_DATA": str(tmp_path)}
    assert "gecor data fetch camrest" in error_line(gecor(*command, "camrest", env=empty_cache))
    assert gecor(*command, labelled, "--report", labelled).returncode == 2
    assert gecor(*command, labelled, "--split", "test").returncode == 2


def test_a_report_of_many_errors_stays_small():
    many = [Example((Message("user", "long " * 1000),) * 50, "a", "b")] * 1000
    page = render_report(evaluate(ScriptedResolver({"a": ("a", 1)}), many), "data", "model")
    assert "Missed (1,000)" in page
    assert page.count("<article>") == ERRORS_SHOWN
    assert len(page) < 1_000_000


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (program := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("install Chromium to test the report in a browser")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program)


def test_the_page_shows_scores_confidence_and_errors(browser, evaluation):
    page = browser.new_page(viewport={"width": 375, "height": 800})
    page.set_content(render_report(evaluation, "data", "model"))

    def texts(selector):
        return page.locator(selector).all_inner_texts()

    assert texts("#scores tbody tr:last-child td") == ["50.0", "0.0"]
    assert texts("#confidence td") == ["100.0%", "60.0%", "80.0%", "50.0%", "60.0%", "66.7%"]
    assert page.locator("svg #bands > path").count() == 3
    assert texts("#false_edit .output") == ["Is London raining?"]
    assert texts("#wrong mark") == ["London", "the Shard"]
    assert texts("#missed .withheld") == ["Is the Shard open?"]
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_markup_in_users_text_stays_text(browser, tmp_path):
    data, report = tmp_path / "<img src=x>.jsonl", tmp_path / "report.html"
    history = [{"role": "system", "content": "a"}, {"role": "user", "content": MARKUP + "\ud800"}]
    data.write_text(json.dumps({"history": history, "utterance": MARKUP, "rewrite": MARKUP * 3}))
    assert gecor("evaluate", "--data", data, "--model", MODEL, "--report", report).returncode == 0
    page, requests = browser.new_page(), []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report.as_uri())
    assert page.title() == page.inner_text("h1") == "GECOR on <img src=x>.jsonl"
    assert page.inner_text(".history") == MARKUP + "\\ud800"
    assert (page.inner_text(".said"), page.inner_text(".reference")) == (MARKUP, MARKUP * 3)
    assert page.locator("script, img").count() == 0
    assert requests == [report.as_uri()]
