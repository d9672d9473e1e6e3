// Calls the functions of gecor.h. Each field of its structs is one 32-bit word, and
// web/layout.cpp stops the build if the numbers below no longer fit them.

import { GecorError, InputError, ModelError } from "./errors.js";
import { countUnits, decode, encode } from "./text.js";

const TURN_WORDS = 3;
const EDIT_WORDS = 5;
const SCORED_TEXT_WORDS = 3; // an alternative or a term
const OPTION_WORDS = 6;
const ERROR_BYTES = 256;

const ERRORS = [null, ModelError, InputError];
const SKIPPED = [null, "low_confidence", "too_long"];

/** One instance of the module with one model. The garbage collector frees both together. */
export class Engine {
  #exports;
  #bytes;
  #words;
  #floats;
  #error;
  #output;
  #options;
  #defaults;
  #model;
  #workspace;

  static async create(module, model) {
    const engine = new Engine();
    const { exports } = await WebAssembly.instantiate(module, {
      env: { emscripten_notify_memory_growth: () => engine.#view() },
      wasi_snapshot_preview1: {
        // The engine looks for GECOR_ISA, and finds an empty environment.
        environ_sizes_get(count, size) {
          engine.#words[count / 4] = engine.#words[size / 4] = 0;
          return 0;
        },
        environ_get: () => 0,
        proc_exit() {
          throw new GecorError("the engine stopped; load the model again");
        },
      },
    });
    engine.#start(exports, model);
    return engine;
  }

  #start(exports, model) {
    this.#exports = exports;
    this.#view();
    exports._initialize();
    this.#error = this.#allocate(ERROR_BYTES);
    this.#output = this.#allocate(4);
    this.#options = this.#allocate(4 * OPTION_WORDS);

    const copy = this.#allocate(model.length);
    this.#bytes.set(model, copy);
    this.#model = this.#call(exports.gecor_model_load_memory, copy, model.length);
    exports.free(copy);
    this.#workspace = this.#call(exports.gecor_workspace_create);
    this.#check(
      exports.gecor_options_init(this.#model, this.#options, 4 * OPTION_WORDS, this.#error),
    );
    this.#defaults = this.#words.slice(this.#options / 4, this.#options / 4 + OPTION_WORDS);
  }

  get memoryBytes() {
    return this.#bytes.length;
  }

  /** `turns` have a gecor_role and a text. `options` are numbers, or undefined for the default. */
  resolve(utterance, turns, options) {
    const all = [...turns, { role: 0, text: utterance }];
    const tableBytes = 4 * TURN_WORDS * all.length;
    const table = this.#allocate(all.reduce((sum, turn) => sum + 3 * turn.text.length, tableBytes));
    try {
      let field = table / 4;
      let free = table + tableBytes;
      for (const { role, text } of all) {
        const size = encode(text, this.#bytes.subarray(free, free + 3 * text.length));
        this.#words[field++] = role;
        this.#words[field++] = free;
        this.#words[field++] = size;
        free += size;
      }
      this.#writeOptions(options);
      const result = this.#call(
        this.#exports.gecor_resolve,
        this.#model,
        this.#workspace,
        this.#words[field - 2],
        this.#words[field - 1],
        table,
        turns.length,
        this.#options,
      );
      return this.#readResult(result / 4, table / 4, turns.length);
    } finally {
      this.#exports.free(table);
    }
  }

  #writeOptions({ beam, alternatives, minConfidence, terms, only }) {
    const at = this.#options / 4;
    this.#words.set(this.#defaults, at);
    if (beam !== undefined) this.#words[at + 1] = beam;
    if (alternatives !== undefined) this.#words[at + 2] = alternatives;
    if (minConfidence !== undefined) this.#floats[at + 3] = minConfidence;
    if (terms !== undefined) this.#words[at + 4] = terms;
    if (only !== undefined) this.#words[at + 5] = only;
  }

  #readResult(at, table, utteranceIndex) {
    const words = this.#words;
    const text = (at) => decode(this.#bytes.subarray(words[at], words[at] + words[at + 1]));
    const list = (at, itemWords, read) =>
      Array.from({ length: words[at + 1] }, (_, i) => read(words[at] / 4 + i * itemWords));
    const span = (turn, at) => {
      const first = words[table + turn * TURN_WORDS + 1];
      const units = (from, to) => countUnits(this.#bytes.subarray(first + from, first + to));
      const start = units(0, words[at]);
      return { start, end: start + units(words[at], words[at + 1]) };
    };
    const source = (at) => (at ? { turn: words[at], ...span(words[at], at + 1) } : null);
    return {
      text: text(at),
      changed: words[at + 2] !== 0,
      confidence: this.#floats[at + 3],
      edits: list(at + 5, EDIT_WORDS, (at) => ({
        ...span(utteranceIndex, at),
        text: text(at + 2),
        source: source(words[at + 4] / 4),
      })),
      alternatives: list(at + 7, SCORED_TEXT_WORDS, (at) => ({
        text: text(at),
        confidence: this.#floats[at + 2],
      })),
      skipped: SKIPPED[words[at + 4]],
      terms: list(at + 9, SCORED_TEXT_WORDS, (at) => ({
        text: text(at),
        weight: this.#floats[at + 2],
      })),
    };
  }

  // Growing the memory empties every view of it.
  #view() {
    const { buffer } = this.#exports.memory;
    this.#bytes = new Uint8Array(buffer);
    this.#words = new Uint32Array(buffer);
    this.#floats = new Float32Array(buffer);
  }

  #allocate(size) {
    const address = size < 2 ** 31 ? this.#exports.malloc(size) : 0;
    if (!address) throw new GecorError("out of memory");
    return address;
  }

  // Calls a function whose last two arguments are its output and the error.
  #call(exported, ...inputs) {
    this.#check(exported(...inputs, this.#output, this.#error));
    return this.#words[this.#output / 4];
  }

  #check(status) {
    if (status === 0) return;
    const message = decode(this.#bytes.subarray(this.#error, this.#bytes.indexOf(0, this.#error)));
    throw new (ERRORS[status] ?? GecorError)(message.replace("min_confidence", "minConfidence"));
  }
}
