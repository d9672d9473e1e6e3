// The resolver and its loading, wherever files come from. index.d.ts documents them.

import { Engine } from "./engine.js";
import { GecorError, InputError, ModelError, typeName } from "./errors.js";
import { readHistory } from "./messages.js";

const MAX_UTTERANCE_BYTES = 2 ** 20;
const MAX_MODEL_BYTES = 2 ** 30;
const ONLY = { references: 1, disfluencies: 2 };

// Each gives the number for gecor_options. The engine checks its range.
const OPTIONS = {
  beam: wholeNumber,
  alternatives: wholeNumber,
  minConfidence: (value) => (typeof value === "number" ? value : NaN),
  terms(value) {
    if (typeof value !== "boolean") throw new InputError("terms must be true or false");
    return Number(value);
  },
  only(value) {
    if (typeof value === "string" && Object.hasOwn(ONLY, value)) return ONLY[value];
    throw new InputError('only must be "references" or "disfluencies"');
  },
};

function wholeNumber(value, name) {
  if (!Number.isInteger(value)) throw new InputError(`${name} must be a whole number`);
  return Math.max(-1, Math.min(value, 2 ** 31 - 1));
}

function readOptions(options) {
  if (typeof (options ??= {}) !== "object") {
    throw new InputError(`the options must be an object, not ${typeName(options)}`);
  }
  const numbers = {};
  for (const [name, value] of Object.entries(options)) {
    if (!Object.hasOwn(OPTIONS, name)) {
      throw new InputError(`no option "${name}"; choose from ${Object.keys(OPTIONS).join(", ")}`);
    }
    if (value !== undefined && value !== null) numbers[name] = OPTIONS[name](value, name);
  }
  return numbers;
}

class Resolver {
  #engine;

  constructor(engine) {
    this.#engine = engine;
  }

  get memoryBytes() {
    return this.#engine.memoryBytes;
  }

  resolve(utterance, history, options) {
    return this.#resolve(utterance, history, readOptions(options));
  }

  resolveBatch(items, options) {
    const numbers = readOptions(options);
    if (typeof items !== "object" || !items?.[Symbol.iterator]) {
      throw new InputError("a batch must be a list of [utterance, history] pairs");
    }
    return Array.from(items, (item, index) => {
      try {
        if (!Array.isArray(item) || item.length !== 2) {
          throw new InputError("expected a pair of an utterance and a history");
        }
        return this.#resolve(item[0], item[1], numbers);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        throw new InputError(`item ${index}: ${error.message}`);
      }
    });
  }

  #resolve(utterance, history, options) {
    if (typeof utterance !== "string") {
      throw new InputError(`the utterance must be a string, not ${typeName(utterance)}`);
    }
    // The module's memory never shrinks, so this comes before anything is copied into it.
    if (utterance.length > MAX_UTTERANCE_BYTES) {
      throw new InputError("the utterance is over the limit of 1 MiB");
    }
    return this.#engine.resolve(utterance, readHistory(history), options);
  }
}

export function checkModelSize(bytes) {
  if (bytes > MAX_MODEL_BYTES) throw new ModelError("the model is over the limit of 1 GiB");
}

const isPlace = (source) => typeof source === "string" || source instanceof URL;

async function modelBytes(model, read) {
  if (isPlace(model)) {
    model = await read(model).catch((cause) => {
      if (cause instanceof ModelError) throw cause;
      throw new ModelError(`cannot read the model: ${cause.message}`, { cause });
    });
  }
  if (model instanceof ArrayBuffer) model = new Uint8Array(model);
  if (!ArrayBuffer.isView(model)) {
    throw new ModelError(`a model is a path, a URL or bytes, not ${typeName(model)}`);
  }
  checkModelSize(model.byteLength);
  return new Uint8Array(model.buffer, model.byteOffset, model.byteLength);
}

async function compile(wasm, read) {
  try {
    return await WebAssembly.compile(isPlace(wasm) ? await read(wasm) : wasm);
  } catch (cause) {
    throw new GecorError(`cannot load gecor.wasm: ${cause.message}`, { cause });
  }
}

/** Makes `load` from a function that reads the bytes at a path or URL. */
export function loader(read) {
  return async function load(model, { wasm } = {}) {
    // Bundlers know this form, and copy the two files.
    model ??= new URL("./default.gguf", import.meta.url);
    wasm ??= new URL("./gecor.wasm", import.meta.url);
    try {
      const [module, bytes] = await Promise.all([compile(wasm, read), modelBytes(model, read)]);
      return new Resolver(await Engine.create(module, bytes));
    } catch (error) {
      if (!(error instanceof ModelError && isPlace(model))) throw error;
      throw new ModelError(`${model}: ${error.message}`, { cause: error.cause });
    }
  };
}
