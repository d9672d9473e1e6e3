// The entry point in Node, which reads files and never opens a connection.

import { readFile, stat } from "node:fs/promises";

import { checkModelSize, loader } from "./resolver.js";

export { GecorError, InputError, ModelError } from "./errors.js";

export const load = loader(async (path) => {
  const file = await stat(path);
  if (!file.isFile()) throw new Error("it is not a file");
  checkModelSize(file.size);
  return readFile(path);
});
