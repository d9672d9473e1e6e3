// The turns, each a text box over a mirror of its text that holds the highlights.

import { byId, element, linked, withSpans } from "./dom.js";

const list = byId("turns");
const NAMES = { user: "User", assistant: "Assistant" };

const box = (row) => row.querySelector("textarea");

function setRole(row, role) {
  row.dataset.role = role;
  row.querySelector(".role").textContent = NAMES[role];
  box(row).setAttribute("aria-label", `${NAMES[role]}’s turn`);
  box(row).placeholder = role === "user" ? "Type what the user says" : "Type the reply";
}

function makeRow({ role, content }) {
  const row = byId("turn").content.firstElementChild.cloneNode(true);
  setRole(row, role);
  box(row).value = content;
  return row;
}

export function turns() {
  return [...list.children].map((row) => ({ role: row.dataset.role, content: box(row).value }));
}

/** The last turn is always the user's, so one is added if need be. */
export function setTurns(all) {
  if (all.at(-1)?.role !== "user") all = [...all, { role: "user", content: "" }];
  list.replaceChildren(...all.map(makeRow));
  list.lastElementChild.querySelector(".role").disabled = true;
}

export function focusTurn(index) {
  box([...list.children].at(index)).focus();
}

export function selectSource({ turn, start, end }) {
  const row = list.children[turn];
  box(row).setSelectionRange(start, end);
  box(row).focus({ preventScroll: true });
  (row.querySelector(".active") ?? row).scrollIntoView({ block: "nearest" });
}

/** Marks what each edit removes from the last turn, and where its words came from. */
export function highlight(edits) {
  const rows = [...list.children];
  const spans = rows.map(() => []);
  edits.forEach(({ start, end, source }, edit) => {
    if (start < end) spans.at(-1).push({ start, end, edit, tag: "del" });
    if (source) spans[source.turn].push({ ...source, edit, tag: "mark" });
  });
  rows.forEach((row, turn) => {
    const text = box(row).value;
    const mark = ({ start, end, edit, tag }) =>
      linked(element(tag, "", text.slice(start, end)), edit);
    // The last line needs something on it to have a height.
    row.querySelector(".mirror").replaceChildren(...withSpans(text, spans[turn], mark), "\u200b");
  });
}

export function onChange(changed) {
  list.addEventListener("input", changed);
  list.addEventListener("click", ({ target }) => {
    const row = target.closest(".turn");
    if (target.matches(".role")) {
      setRole(row, row.dataset.role === "user" ? "assistant" : "user");
      changed();
    } else if (target.matches(".remove")) {
      row.remove();
      changed();
    }
  });
}
