// The server words a message in the command line's flags. Here each becomes its field's label.

import { sentence } from "./dom.js";

// A user's own text, in quotes; or a flag, with any word that stands for its value.
const QUOTED_OR_FLAG = /(?<!\w)(?:'[^']*'|"[^"]*")|--([a-z][a-z\d-]*)(?: [A-Z]{2,}\b(?!=))?/g;
// The flag that a message is about starts it, or follows a file's name.
const SUBJECT = /^(?:[^:]*: )?--([a-z][a-z\d-]*)(: )?/;

/** @param {string} flag */
function fieldOf(flag) {
  return document.querySelector(
    `[data-state="${flag.replaceAll("-", "_")}"], [data-flag="${flag}"]`,
  );
}

/** @param {string} flag */
function labelOf(flag) {
  return fieldOf(flag)?.closest("label")?.firstChild?.textContent;
}

/** @param {string} message */
export function inLabels(message) {
  const labelled = (/** @type {string} */ whole, /** @type {string | undefined} */ flag) =>
    flag && labelOf(flag) ? `“${labelOf(flag)}”` : whole;
  return sentence(message.replace(QUOTED_OR_FLAG, labelled));
}

/** The field that a message is about, if any, and what to say under it. @param {string} message */
export function atField(message) {
  const [start, flag, isPlace] = message.match(SUBJECT) ?? [];
  const field = flag ? fieldOf(flag) : null;
  return { field, reason: inLabels(isPlace ? message.slice(start?.length) : message) };
}
