"""The page, in Chromium."""

import json
import re

import pytest
from playwright.sync_api import expect

import gecor_infer

HISTORY = ["What is the Shard?", "A skyscraper in London."]
TRANSCRIPT = f"User: {HISTORY[0]}\nAssistant: {HISTORY[1]}\nUser: How tall is it?"
MESSAGES = [
    {"role": "system", "content": "Be brief."},
    {"role": "user", "content": HISTORY[0]},
    {"role": "model", "parts": [{"text": HISTORY[1]}]},
    {"role": "user", "content": "How tall is it?"},
]
MARKUP = "<img src=x onerror=alert(1)> <b>&amp;</b> 😀"


@pytest.fixture(scope="module")
def loaded(chromium, site):
    page = chromium.new_page()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(site)
    expect(page.locator("#details")).to_be_visible(timeout=30_000)
    assert all(url.startswith(site) for url in requested)
    return page


@pytest.fixture
def page(loaded):
    """Whatever a test does, the page may make no request and meet no error."""
    events = []

    def note(event):
        events.append(event)

    names = ("request", "pageerror", "console", "dialog", "websocket")
    for name in names:
        loaded.on(name, note)
    loaded.set_viewport_size({"width": 1280, "height": 800})
    loaded.select_option("#only", "")
    yield loaded
    for name in names:
        loaded.remove_listener(name, note)
    assert events == []


def paste(page, text):
    page.click("#paste")
    page.fill("#transcript", text)
    page.click("#use")


def boxes(page):
    return page.locator("#turns textarea")


def typed(page):
    return [box.input_value() for box in boxes(page).all()]


def test_the_rewrite_follows_the_typing_with_its_terms_confidence_and_time(page):
    page.click("#clear")
    expect(page.locator("#details")).to_be_hidden()
    page.keyboard.type(HISTORY[0])
    expect(page.locator("#rewrite")).to_have_text(HISTORY[0])
    page.click("#add")
    page.keyboard.type(HISTORY[1])
    boxes(page).last.press_sequentially("How tall is it?")

    result = gecor_infer.load().resolve("How tall is it?", HISTORY, terms=True)
    expect(page.locator("#rewrite")).to_have_text("How tall is the Shard?")
    assert sorted(page.locator("#terms bdi").all_inner_texts()) == sorted(
        t.text for t in result.terms
    )
    shown = int(page.inner_text("#confidence").removesuffix("%"))
    assert shown == pytest.approx(100 * result.confidence, abs=3)
    assert re.fullmatch(r"(\d+\.\d|under 1) ms", page.inner_text("#time"))


def test_an_edit_leads_to_its_source_past_emoji(page):
    paste(page, TRANSCRIPT.replace("User: What", "User: 😀 What"))
    assert page.locator(".mirror mark").all_text_contents() == ["the Shard"]
    assert page.locator(".mirror del").all_text_contents() == ["it"]
    page.hover("#rewrite mark")
    expect(page.locator(".mirror mark.active")).to_have_count(1)
    page.click("#edits button")
    selected = "box => box.value.slice(box.selectionStart, box.selectionEnd)"
    assert page.locator("textarea:focus").evaluate(selected) == "the Shard"


def test_markup_and_emoji_stay_text(page):
    utterance = f"Um, what is `{MARKUP}` {MARKUP}?"
    paste(page, f"User: {MARKUP}\nAssistant: {MARKUP}\nUser: {utterance}")
    assert typed(page) == [MARKUP, MARKUP, utterance]
    assert MARKUP in page.text_content("#rewrite")
    assert MARKUP in page.text_content("#terms")
    assert page.locator("body img, body b").count() == 0


@pytest.mark.parametrize(
    "text",
    [
        TRANSCRIPT,
        TRANSCRIPT.replace("\n", "\r\n\r\n")
        .replace("User:", "**You:**")
        .replace("Assistant", "AI"),
        "\n".join([*HISTORY, "How tall is it?"]),
        json.dumps(MESSAGES, indent=2),
        json.dumps({"messages": MESSAGES}),
        json.dumps({"history": HISTORY, "utterance": "How tall is it?"}),
        json.dumps([*HISTORY, "How tall is it?"]),
    ],
    ids=["labels", "bold labels", "lines", "json", "messages", "request", "strings"],
)
def test_a_pasted_conversation_becomes_its_turns(page, text):
    paste(page, text)
    assert typed(page) == [*HISTORY, "How tall is it?"]
    assert page.locator("#turns .role").all_text_contents() == ["User", "Assistant", "User"]


def test_a_conversation_may_be_pasted_into_an_empty_turn(page):
    page.click("#clear")
    page.evaluate("text => navigator.clipboard.writeText(text)", TRANSCRIPT)
    page.keyboard.press("ControlOrMeta+V")
    expect(page.locator("#rewrite")).to_have_text("How tall is the Shard?")


def test_what_cannot_be_read_is_refused_and_the_conversation_stays(page):
    paste(page, TRANSCRIPT)
    paste(page, '[{"role": "Ann", "content": "Hi"}]')
    expect(page.locator("#problem")).to_contain_text('unknown role "Ann"')
    page.click("#cancel")
    assert typed(page) == [*HISTORY, "How tall is it?"]


def test_the_kind_of_edit_and_the_turns_can_be_changed(page):
    paste(page, TRANSCRIPT)
    page.select_option("#only", "disfluencies")
    expect(page.locator("#rewrite")).to_have_text("How tall is it?")
    page.select_option("#only", "")
    for _ in HISTORY:
        page.locator(".remove").first.click()
    expect(page.locator("#rewrite")).to_have_text("How tall is it?")


def test_each_example_shows_the_native_engines_rewrite(page):
    resolver, shown = gecor_infer.load(), set()
    for button in page.locator("#examples button").all():
        button.click()
        *history, utterance = typed(page)
        assert page.text_content("#rewrite") == resolver.resolve(utterance, history).text
        shown.add(utterance)
    assert len(shown) == 5


def test_a_phone_needs_no_scrolling_sideways_or_inside_a_turn(page):
    page.set_viewport_size({"width": 320, "height": 640})
    paste(page, f"User: {'long ' * 40}\nAssistant: a\n\nb\nUser: Open https://{'x' * 200}.org")
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert boxes(page).evaluate_all("all => all.every(b => b.scrollHeight <= b.clientHeight + 1)")


def test_opened_as_a_file_it_says_how_to_serve_it(chromium, built):
    page = chromium.new_page()
    page.goto((built / "index.html").as_uri())
    expect(page.locator("#note")).to_contain_text("http.server")
