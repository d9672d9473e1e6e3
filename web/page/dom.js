// Users' words reach the page only as text nodes, which `append` makes of strings.

export const byId = (id) => document.getElementById(id);

export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const COLOURS = 4;

/** Marks an element as a part of edit number `edit`. Its parts share a colour. */
export function linked(part, edit) {
  part.dataset.edit = edit;
  part.classList.add(`colour-${edit % COLOURS}`);
  return part;
}

/** `text` with each span, from its start to its end, replaced by `render(span)`. */
export function withSpans(text, spans, render) {
  const pieces = [];
  let at = 0;
  for (const span of [...spans].sort((a, b) => a.start - b.start)) {
    if (span.start < at) continue;
    pieces.push(text.slice(at, span.start), render(span));
    at = span.end;
  }
  return [...pieces, text.slice(at)];
}
