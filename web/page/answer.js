// The rewrite, its edits, its confidence and its search terms.

import { byId, element, linked, withSpans } from "./dom.js";

const percent = (share) => `${Math.round(100 * share)}%`;

function origin({ text, source }, history) {
  if (!source) return text.trim() ? "added by the model" : "removed";
  if (source.turn === history.length) return "from this turn";
  return `from turn ${source.turn + 1}, the ${history[source.turn].role}’s`;
}

function editRow(edit, number, utterance, history) {
  const [removed, added] = [utterance.slice(edit.start, edit.end).trim(), edit.text.trim()];
  const change = element("span", "change");
  if (removed) change.append(element("del", "", removed));
  if (removed && added) change.append(" → ");
  if (added) change.append(element("mark", "", added));
  const where = element("span", "origin", origin(edit, history));
  const row = element(edit.source ? "button" : "div", "edit", change, where);
  return element("li", "", linked(row, number));
}

function termChip({ text, weight }) {
  const chip = element("li", "", element("bdi", "", text), element("small", "", weight.toFixed(2)));
  chip.style.setProperty("--weight", percent(weight));
  return chip;
}

// An edit's text holds the spaces that it needs, which look wrong inside a highlight.
function insertion({ text, number }) {
  const words = text.trim();
  if (!words) return text;
  const at = text.indexOf(words);
  const mark = linked(element("mark", "", words), number);
  return element("span", "", text.slice(0, at), mark, text.slice(at + words.length));
}

export function showNote(note) {
  byId("rewrite").replaceChildren();
  byId("note").textContent = note;
  byId("details").hidden = true;
}

export function showAnswer({ result, utterance, history, milliseconds, note }) {
  const edits = result.edits.map((edit, number) => ({ ...edit, number }));
  byId("rewrite").replaceChildren(...withSpans(utterance, edits, insertion));
  byId("note").textContent = note;
  byId("details").hidden = false;
  byId("confidence").textContent = percent(result.confidence);
  byId("gauge").style.width = percent(result.confidence);
  // Some browsers round their clocks to a millisecond.
  byId("time").textContent = milliseconds > 0 ? `${milliseconds.toFixed(1)} ms` : "under 1 ms";
  byId("edits").replaceChildren(...edits.map((edit, i) => editRow(edit, i, utterance, history)));
  byId("terms").replaceChildren(...result.terms.map(termChip));
}
