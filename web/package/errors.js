export class GecorError extends Error {
  name = "GecorError";
}

export class ModelError extends GecorError {
  name = "ModelError";
}

export class InputError extends GecorError {
  name = "InputError";
}

export function typeName(value) {
  if (value === null || value === undefined) return String(value);
  return typeof value === "object" ? (value.constructor?.name ?? "Object") : typeof value;
}
