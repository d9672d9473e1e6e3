// Between JavaScript's UTF-16 and the engine's UTF-8. The standard codecs turn a lone surrogate
// into U+FFFD, and the engine carries it along in three bytes, so those are patched by hand.

const LONE_SURROGATE = /\p{Surrogate}/gu;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Writes `text` to `bytes`, which has room for three to each unit. Returns how many it used. */
export function encode(text, bytes) {
  const { written } = encoder.encodeInto(text, bytes);
  if (written === text.length) return written;
  let at = 0;
  let from = 0;
  for (const { index } of text.matchAll(LONE_SURROGATE)) {
    const unit = text.charCodeAt(index);
    at += encoder.encode(text.slice(from, index)).length;
    bytes.set([0xed, 0x80 | ((unit >> 6) & 0x3f), 0x80 | (unit & 0x3f)], at);
    at += 3;
    from = index + 1;
  }
  return written;
}

export function decode(bytes) {
  let text = "";
  let from = 0;
  for (let at = bytes.indexOf(0xed); at >= 0; at = bytes.indexOf(0xed, at + 1)) {
    if (bytes[at + 1] < 0xa0) continue;
    const unit = 0xd000 | ((bytes[at + 1] & 0x3f) << 6) | (bytes[at + 2] & 0x3f);
    text += decoder.decode(bytes.subarray(from, at)) + String.fromCharCode(unit);
    from = at + 3;
  }
  return text + decoder.decode(bytes.subarray(from));
}

/** How many UTF-16 units `bytes` stand for. */
export function countUnits(bytes) {
  let units = 0;
  for (const byte of bytes) units += byte >= 0xf0 ? 2 : (byte & 0xc0) === 0x80 ? 0 : 1;
  return units;
}
