"""The npm package, in Node and in Chromium, against the native engine."""

import json
import re
import runpy
import subprocess
from dataclasses import asdict
from pathlib import Path

import pytest
from command_line import MODEL

import gecor_infer
from gecor_infer.files import read_requests
from gecor_infer.messages import read_history
from keras_models.datasets import load_known

TESTS = Path(__file__).parents[1]
HISTORY = ["What is the Shard?", "A skyscraper in London."]
RESOLVE = """async (gecor, [turns, options]) => (await gecor.load()).resolveBatch(turns, options)"""
# Each call's result, or its error.
ATTEMPT = """async (gecor, calls) => {
  const resolver = await gecor.load();
  return calls.map((call) => {
    try {
      return resolver.resolve(...call);
    } catch (error) {
      return error instanceof gecor.InputError ? error.message : {unexpected: String(error)};
    }
  });
}"""


@pytest.fixture(scope="module")
def native():
    return gecor_infer.load()


def units(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


def expected(resolver, utterance, history, **options):
    """Python's result, with offsets in UTF-16 units and room for another rounding."""
    result = asdict(resolver.resolve(utterance, history, **options))
    texts = [*(message.content for message in read_history(history)), utterance]
    for edit in result["edits"]:
        source = edit["source"]
        for span, text in [
            (edit, utterance),
            *([(source, texts[source["turn"]])] if source else []),
        ]:
            span |= {end: units(text[: span[end]]) for end in ("start", "end")}
    for scored in result, *result["alternatives"], *result["terms"]:
        name = "weight" if "weight" in scored else "confidence"
        scored[name] = pytest.approx(scored[name], abs=0.03)
    return result


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"beam": 1},
        {"alternatives": 1, "min_confidence": 1},
        {"terms": True},
        {"only": "references"},
        {"only": "disfluencies"},
    ],
    ids=str,
)
def test_each_option_gives_pythons_result(node, native, options):
    turns = [("Um, how tall is it?", HISTORY), ("Book a table for six, I mean eight.", [])]
    named = {name.replace("_c", "C"): value for name, value in options.items()}
    assert node(RESOLVE, [turns, named]) == [expected(native, *turn, **options) for turn in turns]


def test_offsets_count_utf16_units_and_odd_characters_are_carried(javascript, native):
    turns = [
        ("😀 How tall is it?", ["🏙️ é What is the Shard?", HISTORY[1]]),
        ("\ufeffHow tall is it? \ud800 한 \udfff\0", ["\udc00 What is the Shard?", HISTORY[1]]),
        ("", []),
        ("word " * 3000, []),
    ]
    results = javascript(RESOLVE, [turns, {"minConfidence": 0}])
    assert results == [expected(native, *turn, min_confidence=0) for turn in turns]
    assert results[0]["edits"][0]["start"] == len("😀 How tall is ") + 1
    assert results[3]["skipped"] == "too_long"


def agreement(javascript, native, examples):
    turns = [(e.utterance, [turn._asdict() for turn in e.history]) for e in examples]
    results = zip(javascript(RESOLVE, [turns, {}]), native.resolve_batch(turns), strict=True)
    return sum(ours["text"] == theirs.text for ours, theirs in results) / len(turns)


def test_the_text_is_the_native_engines(javascript, native):
    examples = list(read_requests(TESTS / "fixtures/turns.jsonl"))
    assert agreement(javascript, native, examples) >= 0.98


def test_the_text_is_the_native_engines_on_real_chat(javascript, native, public_data):
    assert agreement(javascript, native, load_known("chat", "validation")) >= 0.995


def test_every_shape_of_message_that_python_reads_gives_its_answer(node, native):
    histories = list(runpy.run_path(str(TESTS / "infer/test_messages.py"))["SAVED"].values())
    calls = [("Where was he born?", history) for history in histories]
    assert node(ATTEMPT, calls) == [expected(native, *call) for call in calls]


def test_every_role_that_python_knows_means_the_same(node, native):
    calls = [
        ("How tall is it?", [{"role": role, "content": HISTORY[0]}], {"minConfidence": 0})
        for role in gecor_infer.messages.ROLES
    ]
    assert node(ATTEMPT, calls) == [expected(native, *c[:2], min_confidence=0) for c in calls]


def test_bad_input_is_refused_by_name_and_leaves_the_resolver_usable(node):
    refusals = {
        "the utterance must be a string, not null": [None],
        "over the limit of 1 MiB": ["é" * (2**19 + 1)],
        "history must be an array of turns, not string": ["a", "b"],
        'history[0] has the unknown role "Ann"': ["a", [{"role": "Ann", "content": "b"}]],
        'history[0] has no "role" (found: content)': ["a", [{"content": "b"}]],
        'history[0] has no "content" (found: role, body)': ["a", [{"role": "ai", "body": "b"}]],
        'a part of history[0] has no "text"': ["a", [{"role": "user", "parts": [{"body": "b"}]}]],
        "history[0] is number": ["a", [7]],
        "beam must be from 1 to 100": ["a", [], {"beam": 2**32 + 1}],
        "beam must be a whole number": ["a", [], {"beam": 1.5}],
        "minConfidence must be from 0 to 1": ["a", [], {"minConfidence": "0.5"}],
        "terms must be true or false": ["a", [], {"terms": "no"}],
        "only must be": ["a", [], {"only": "constructor"}],
        'no option "min_confidence"': ["a", [], {"min_confidence": 0}],
    }
    *messages, last = node(ATTEMPT, [*refusals.values(), ["How tall is it?", HISTORY]])
    assert [
        cause for cause, said in zip(refusals, messages, strict=True) if cause not in said
    ] == []
    assert last["text"] == "How tall is the Shard?"


def test_a_damaged_or_missing_model_is_a_model_error(javascript):
    messages = javascript(
        """async (gecor, numbers) => {
          const whole = Uint8Array.from(numbers);
          await gecor.load(whole);
          const flipped = whole.map((byte, i) => (i === 999 ? ~byte : byte));
          const models = [whole.subarray(0, 999), flipped, new ArrayBuffer(0), "none.gguf", 7];
          const why = (error) => error instanceof gecor.ModelError && error.message;
          return Promise.all(models.map((model) => gecor.load(model).then(() => "loaded", why)));
        }""",
        list(Path(MODEL).read_bytes()),
    )
    causes = ["checksum", "checksum", "not a GGUF file", "none.gguf: cannot read", "not number"]
    assert [cause in message for cause, message in zip(causes, messages, strict=True)] == [True] * 5


def test_a_hundred_thousand_turns_and_errors_leave_the_memory_flat(node):
    before, after = node(
        """async (gecor, path) => {
          const resolver = await gecor.load(path);
          const run = (count) => {
            for (let i = 0; i < count; i++) {
              const beam = i % 10 ? 1 : 0;
              try {
                resolver.resolve(`And ${i % 1000}?`, ["Is it far?"], {beam, terms: true});
              } catch (error) {
                if (beam) throw error;
              }
            }
            return resolver.memoryBytes;
          };
          return [run(1000), run(100000)];
        }""",
        MODEL,
    )
    assert after == before < 3e6


def test_a_worker_loads_it_from_the_places_given(tab, site):
    script = f"""
        const {{ load }} = await import("{site}gecor/index.js");
        const wasm = await (await fetch("{site}gecor/gecor.wasm")).arrayBuffer();
        const resolver = await load("{site}gecor/default.gguf", {{ wasm }});
        postMessage(resolver.resolve("How tall is it?", {json.dumps(HISTORY)}).text);"""
    start = """(gecor, script) => new Promise((resolve) => {
      const url = URL.createObjectURL(new Blob([script], {type: "text/javascript"}));
      const worker = new Worker(url, {type: "module"});
      worker.onmessage = worker.onerror = (event) => resolve(event.data ?? event.message);
      setTimeout(resolve, 60000, "no answer");
    })"""
    assert tab(start, script) == "How tall is the Shard?"


def test_the_package_is_under_400_kb_without_the_model(project):
    files = (project / "node_modules/gecor").iterdir()
    sizes = {path.name: path.stat().st_size for path in files}
    assert {"CREDITS.md", "LICENSE", "gecor.wasm"} < sizes.keys()
    assert sum(sizes.values()) - sizes["default.gguf"] < 400_000


def test_the_types_accept_right_use_and_refuse_wrong(project):
    (project / "use.ts").write_text("""
        import { InputError, load, type Result } from "gecor";
        const resolver = await load(new Uint8Array(), { wasm: "gecor.wasm" });
        const result: Result = resolver.resolve("a", ["b", { role: "user" }], { terms: true });
        const turn: number | undefined = result.edits[0].source?.turn;
        const error: Error = new InputError();
        // @ts-expect-error
        resolver.resolve("a", [], { only: "pronouns" });
        // @ts-expect-error
        result.edits[0].source.turn;
    """)
    options = ["--noEmit", "--strict", "--skipDefaultLibCheck", "--target", "es2022"]
    subprocess.run(["tsc", *options, "--module", "node16", "use.ts"], cwd=project, check=True)


@pytest.mark.parametrize("page", ["docs/web.md", "web/package/README.md"])
def test_the_manuals_program_prints_what_it_shows(project, page):
    program = re.findall(r"^```js\n(.*?)^```", (TESTS.parent / page).read_text(), re.M | re.S)[0]
    (project / "example.js").write_text(program)
    printed = subprocess.check_output(["node", "example.js"], cwd=project, text=True)
    assert printed.splitlines() == re.findall(r"; // (.*)", program) != []


def test_the_package_has_the_wheels_version(project):
    package = json.loads((project / "node_modules/gecor/package.json").read_text())
    assert f'\nversion = "{package["version"]}"' in (TESTS.parent / "pyproject.toml").read_text()
