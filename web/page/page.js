// Rewrites the last turn whenever the conversation changes.

import { showAnswer, showNote } from "./answer.js";
import * as conversation from "./conversation.js";
import { byId, element } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { InputError, load } from "./gecor/index.js";
import { alternating, labelledTurns, readTranscript } from "./transcript.js";

// The browser optimises WebAssembly only once it has run for a while.
const WARM_UP_ROUNDS = 20;

let resolver;
let edits = [];

function explanation(result, bestAnswer) {
  if (result.skipped === "too_long") return "Left as it was: the turn is too long for the model.";
  if (!result.skipped) return result.changed ? "" : "Nothing to change.";
  const best = bestAnswer();
  return `Left as it was: the model is not sure.${best.changed ? ` Its guess: ${best.text}` : ""}`;
}

function rewrite() {
  const history = conversation.turns();
  const utterance = history.pop().content;
  if (!utterance.trim()) {
    showNote("Type the user’s turn, and its rewrite appears here.");
    return [];
  }
  const only = byId("only").value || null;
  try {
    const began = performance.now();
    const result = resolver.resolve(utterance, history, { only, terms: true });
    const milliseconds = performance.now() - began;
    const bestAnswer = () => resolver.resolve(utterance, history, { only, minConfidence: 0 });
    showAnswer({ result, utterance, history, milliseconds, note: explanation(result, bestAnswer) });
    return result.edits;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    showNote(`Not rewritten: ${error.message}.`);
    return [];
  }
}

function update() {
  edits = resolver ? rewrite() : [];
  conversation.highlight(edits);
}

function show(turns, example = null) {
  conversation.setTurns(turns);
  markExample(example);
  update();
}

function markExample(name) {
  for (const button of byId("examples").children) {
    button.setAttribute("aria-pressed", button.textContent === name);
  }
}

function activate({ target }) {
  const edit = target.closest("[data-edit]")?.dataset.edit;
  for (const part of document.querySelectorAll("[data-edit]")) {
    part.classList.toggle("active", part.dataset.edit === edit);
  }
}

for (const [name, texts] of Object.entries(EXAMPLES)) {
  const button = byId("examples").appendChild(element("button", "", name));
  button.onclick = () => show(alternating(texts), name);
}

conversation.onChange(() => {
  markExample(null);
  update();
});
byId("only").onchange = update;
byId("clear").onclick = () => {
  show([]);
  conversation.focusTurn(-1);
};
byId("add").onclick = () => {
  show([...conversation.turns(), { role: "assistant", content: "" }]);
  conversation.focusTurn(-2);
};

// A whole conversation that is pasted into an empty turn takes that turn's place.
byId("turns").addEventListener("paste", (event) => {
  const pasted = labelledTurns(event.clipboardData.getData("text"));
  const box = event.target;
  if (pasted.length < 2 || box.selectionEnd - box.selectionStart < box.value.length) return;
  event.preventDefault();
  const turns = conversation.turns();
  turns.splice([...byId("turns").children].indexOf(box.closest(".turn")), 1, ...pasted);
  show(turns);
  conversation.focusTurn(-1);
});

byId("paste").onclick = () => {
  byId("transcript").value = byId("problem").textContent = "";
  byId("dialog").showModal();
};
byId("cancel").onclick = () => byId("dialog").close();
byId("use").onclick = () => {
  try {
    const turns = readTranscript(byId("transcript").value);
    if (turns.length === 0) throw new Error("it holds no turns");
    show(turns);
  } catch (error) {
    byId("problem").textContent = `That cannot be read: ${error.message}.`;
    return;
  }
  byId("dialog").close();
  conversation.focusTurn(-1);
};

byId("answer").onpointerover = activate;
byId("answer").addEventListener("focusin", activate);
byId("answer").onclick = (event) => {
  activate(event);
  const source = edits[event.target.closest("[data-edit]")?.dataset.edit]?.source;
  if (source) conversation.selectSource(source);
};

byId("examples").firstElementChild.click();
try {
  resolver = await load();
} catch (error) {
  showNote(`The model did not load: ${error.message}`);
}
if (resolver) {
  const samples = Object.values(EXAMPLES).map((texts) => [texts.at(-1), texts.slice(0, -1)]);
  for (let round = 0; round < WARM_UP_ROUNDS; round++) resolver.resolveBatch(samples);
  update();
}
