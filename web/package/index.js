// The entry point in browsers and their workers.

import { checkModelSize, loader } from "./resolver.js";

export { GecorError, InputError, ModelError } from "./errors.js";

export const load = loader(async (url) => {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  checkModelSize(Number(response.headers.get("content-length")));
  return response.arrayBuffer();
});
