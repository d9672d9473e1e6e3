// Pasted text as turns: {role: "user" or "assistant", content}.

import { ASSISTANT, USER, readHistory, roleNamed } from "./gecor/messages.js";

const LABEL = /^[ \t]*(?:\*\*)?([a-z]+)(?:\*\*)?[ \t]*:(?:\*\*)?[ \t]*/gim;
const ROLES = { [USER]: "user", [ASSISTANT]: "assistant" };
const CHAT_WINDOW_NAMES = new Map([
  ["you", USER],
  ["me", USER],
]);

const spoken = (turns) =>
  turns
    .map(({ role, text }) => ({ role: ROLES[role], content: text.trim() }))
    .filter(({ role, content }) => role && content);

export function alternating(texts) {
  return texts.map((content, i) => ({
    role: (texts.length - i) % 2 ? "user" : "assistant",
    content,
  }));
}

/** The turns of a text that starts with a speaker's name, or none. */
export function labelledTurns(text) {
  const role = (name) => CHAT_WINDOW_NAMES.get(name.toLowerCase()) ?? roleNamed(name);
  const labels = [...text.matchAll(LABEL)].filter((label) => role(label[1]) !== undefined);
  if (labels.length === 0 || text.slice(0, labels[0].index).trim()) return [];
  return spoken(
    labels.map((label, i) => ({
      role: role(label[1]),
      text: text.slice(label.index + label[0].length, labels[i + 1]?.index),
    })),
  );
}

function jsonTurns(text) {
  const value = JSON.parse(text);
  if (typeof value.utterance === "string") {
    return spoken([...readHistory(value.history), { role: USER, text: value.utterance }]);
  }
  const messages = Array.isArray(value) ? value : value.messages;
  if (!messages) throw new Error('the JSON has no "messages" or "utterance"');
  const plain = messages.every?.((message) => typeof message === "string");
  return spoken(readHistory(plain ? alternating(messages) : messages));
}

/** Throws an error that says why, if the text cannot be read. */
export function readTranscript(text) {
  if (/^\s*(\{|\[\s*["{[])/.test(text)) return jsonTurns(text);
  const labelled = labelledTurns(text);
  if (labelled.length > 0) return labelled;
  const lines = text.split("\n").map((line) => line.trim());
  return alternating(lines.filter(Boolean));
}
