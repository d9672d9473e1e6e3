// Offsets count UTF-16 units, so `slice` takes them as they are.

/** Where an edit's words were copied from. */
export interface Source {
  /** An index into the history as it was given; its length means the utterance. */
  turn: number;
  start: number;
  end: number;
}

/** Replaces `utterance.slice(start, end)` with `text`, which holds any spaces that it needs. */
export interface Edit {
  start: number;
  end: number;
  text: string;
  /** Null for a deletion or a generated word. */
  source: Source | null;
}

export interface Alternative {
  text: string;
  confidence: number;
}

/** A word of a keyword query, with a weight over 0 and up to 1. */
export interface Term {
  text: string;
  weight: number;
}

export interface Result {
  /** The turn, standing on its own. */
  text: string;
  changed: boolean;
  /** From 0 to 1: the chance that the model's best answer is right. */
  confidence: number;
  /** From left to right, without overlap. Applied to the utterance, they give `text`. */
  edits: Edit[];
  /** Empty unless asked for. After "low_confidence", the answer that was withheld comes first. */
  alternatives: Alternative[];
  /** Why the turn came back as it was. Later releases may add reasons. */
  skipped: "low_confidence" | "too_long" | null;
  /** Empty unless asked for. */
  terms: Term[];
}

/** An option that is left out takes the model's default. */
export interface Options {
  /** How many hypotheses to keep, from 1 (greedy) to 100. */
  beam?: number | null;
  /** How many other answers to return, at most 20. It widens the beam. */
  alternatives?: number | null;
  /** Under this, the turn comes back unchanged and `skipped`. */
  minConfidence?: number | null;
  /** Whether to give a weighted query for a keyword search too. */
  terms?: boolean | null;
  /** Limits the rewrite to one kind of edit. */
  only?: "references" | "disfluencies" | null;
}

/**
 * Earlier turns, oldest first: strings, which alternate and end with the assistant's, or chat
 * messages such as `{role, content}` and `{role, parts}`.
 */
export type History = readonly (string | object)[] | null | undefined;

/** A loaded model. It keeps no state, and the garbage collector frees it. */
export interface Resolver {
  /** Rewrites a user's turn so that it stands on its own. Throws `InputError`. */
  resolve(utterance: string, history?: History, options?: Options): Result;
  /** `resolve` for each pair of utterance and history, in order. */
  resolveBatch(items: Iterable<readonly [string, History]>, options?: Options): Result[];
  /** The size of its WebAssembly memory, which grows to fit the largest request so far. */
  readonly memoryBytes: number;
}

/** A path in Node, a URL in a browser, or the bytes themselves. */
export type Loadable = string | URL | ArrayBuffer | ArrayBufferView;

/**
 * Loads the bundled model or another. Rejects with `ModelError`.
 * `wasm` says where gecor.wasm is, for a bundler that does not copy it.
 */
export function load(model?: Loadable | null, options?: { wasm?: Loadable }): Promise<Resolver>;

/** The base of every error that GECOR throws. */
export class GecorError extends Error {}

/** A model is missing, damaged, too large or from a newer release. */
export class ModelError extends GecorError {}

/** A turn, a history or an option cannot be used. */
export class InputError extends GecorError {}
