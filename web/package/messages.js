// Reads chat messages by the rules of gecor_infer/messages.py. The tests give both the same shapes.

import { InputError, typeName } from "./errors.js";

// The values of gecor_role.
export const USER = 0;
export const ASSISTANT = 1;
const OTHER = 2;

const ROLES = new Map(
  [
    "user customer human client caller visitor usr prompter",
    "assistant agent bot chatbot ai model operator sys gpt chatgpt",
    "system developer tool function ipython observation functioncall toolcall reasoning thinking",
  ].flatMap((names, role) => names.split(" ").map((name) => [name, role])),
);
const SPEAKER_FIELDS = ["role", "speaker", "sender", "from", "author"];
const TEXT_FIELDS = "content parts blocks texts text value message utterance".split(" ");
const IN_PLACE_OF_TEXT = ["toolcalls", "functioncall", "reasoningcontent", "refusal", "audio"];
const UNSPOKEN_MESSAGE = /^(reasoning|thinking|functioncall|toolcall|tooluse|toolresult)$/;
const UNSPOKEN_ITEM =
  /(call|output)$|^(mcp|tool|reasoning|compaction|program)|^(itemreference|configurationupdate|currenttimereminder)$/;
const UNSPOKEN_PART =
  /reason|think|thought|tool|function|call|result|code|refusal|step|cache|cit(ation|able)|image|audio|video|media|file|document|source|data|container|textplain/;
const FORM = 'write {role: "user", content: "..."}';

const isObject = (value) => typeof value === "object" && value !== null;
const isText = (value) => typeof value === "string";
const plainName = (name) =>
  name
    .slice(0, 200)
    .normalize("NFKC")
    .replace(/[\s_\-.:]+/g, "")
    .toLowerCase();

export const roleNamed = (name) => ROLES.get(plainName(name));

/** A role and a text for each item. Strings alternate, and end with the assistant's. */
export function readHistory(history) {
  history ??= [];
  if (!Array.isArray(history)) {
    throw new InputError(`history must be an array of turns, not ${typeName(history)}`);
  }
  return Array.from(history, (item, index) =>
    isText(item)
      ? { role: (history.length - index) % 2 ? ASSISTANT : USER, text: item }
      : readMessage(item, `history[${index}]`),
  );
}

function readMessage(item, name) {
  if (!isObject(item) || (Array.isArray(item) && item.length !== 2)) {
    throw new InputError(`${name} is ${typeName(item)} where a message belongs; ${FORM}`);
  }
  const fields = fieldsOf(Array.isArray(item) ? { role: item[0], content: item[1] } : item);
  const role = roleOf(fields, name);
  if (role === OTHER) return { role, text: "" };
  const text = textIn(fields, name, 0);
  if (text !== undefined) return { role, text };
  const given = (value) => Boolean(value) && value.length !== 0;
  const isBare = role === ASSISTANT && [...fields.values()].filter(given).length === 1;
  if (isBare || IN_PLACE_OF_TEXT.some((field) => given(fields.get(field)))) {
    return { role, text: "" };
  }
  throw new InputError(`${name} has no "content" (${found(fields)}); ${FORM}`);
}

// An object's fields by plain name. One that is spelled so already wins, as does a class's getter.
function fieldsOf(item) {
  const fields = new Map();
  if (!isObject(item)) return fields;
  for (const [key, value] of Object.entries(item)) {
    if (value !== undefined) fields.set(plainName(key), value);
  }
  for (const key of ["type", ...SPEAKER_FIELDS, ...TEXT_FIELDS]) {
    if (item[key] !== undefined) fields.set(key, item[key]);
  }
  // The two ways in which LangChain saves a message.
  const inner = fields.get(fields.has("lc") ? "kwargs" : "data");
  const wraps = inner?.content !== undefined && fields.has("type");
  if (wraps && !TEXT_FIELDS.some((field) => fields.has(field))) {
    for (const [key, value] of fieldsOf(inner)) fields.set(key, value);
  }
  return fields;
}

const typeOf = (fields) =>
  plainName([fields.get("type"), fields.get("blocktype"), ""].find(isText));
const found = (fields) => `found: ${[...fields.keys()].slice(0, 12).join(", ") || "nothing"}`;

function roleOf(fields, name) {
  const type = typeOf(fields);
  if (UNSPOKEN_MESSAGE.test(type)) return OTHER;
  for (const field of SPEAKER_FIELDS) {
    const value = fields.get(field) ?? null;
    if (value === null) continue;
    const speaker = isText(value) ? value : value.role;
    if (!isText(speaker)) {
      throw new InputError(`the ${field} of ${name} is ${typeName(value)}; ${FORM}`);
    }
    const role = roleNamed(speaker);
    if (role !== undefined) return role;
    throw new InputError(
      `${name} has the unknown role ${JSON.stringify(speaker.slice(0, 40))}; ` +
        'use "user" or "assistant", or "system" for a message to skip',
    );
  }
  // LangChain's messages have only a type, such as "human" or "AIMessageChunk".
  const role = ROLES.get(type.replace(/message(chunk)?$/, ""));
  if (role !== undefined) return role;
  if (UNSPOKEN_ITEM.test(type)) return OTHER;
  throw new InputError(`${name} has no "role" (${found(fields)}); ${FORM}`);
}

// The first text among the fields that hold one. Undefined if there is no such field.
function textIn(fields, name, depth) {
  if (depth > 100) throw new InputError(`${name} is nested too deeply`);
  let text;
  for (const field of TEXT_FIELDS) {
    const value = fields.get(field);
    if (value === undefined || typeof value === "function") continue;
    if (value === null || isText(value)) {
      text = value ?? "";
    } else if (Array.isArray(value)) {
      const parts = value.map((part) => partText(part, name, depth + 1));
      text = parts.filter(isText).join("\n");
    } else if ((text = textIn(fieldsOf(value), name, depth + 1)) === undefined) {
      throw new InputError(`the ${field} of ${name} is ${typeName(value)}; give a string or parts`);
    }
    // A field that holds only a tool's call or reasoning must not give way to a copy of it.
    if (value && value.length !== 0) break;
  }
  return text;
}

// Null for a part that nobody said: reasoning, a tool's call or result, or an attachment.
function partText(part, name, depth) {
  if (isText(part) || part === null || part === undefined) return part;
  const fields = fieldsOf(part);
  if (isText(fields.get("transcript"))) return fields.get("transcript");
  if (fields.get("thought") === true || UNSPOKEN_PART.test(typeOf(fields))) return null;
  const text = textIn(fields, name, depth);
  if (text !== undefined) return text || null;
  const unknown = ([key, value]) => key !== "type" && !UNSPOKEN_PART.test(key) && isText(value);
  if (fields.size === 0 || [...fields].some(unknown)) {
    throw new InputError(`a part of ${name} has no "text" (${found(fields)})`);
  }
  return null;
}
