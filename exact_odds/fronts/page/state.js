// The whole state is in the address, after the #. Nothing else is remembered.

import { inputOf } from "./dom.js";

/** @type {Record<string, string>} */
const DEFAULTS = {
  view: "live",
  tableau: "standard",
  chart: "banker player",
  wagers: "banker=10",
  coups: "100",
  bankroll: "200",
  system: "flat",
};
// Browsers drop changes to the address that come too fast, so the last of a burst is made again.
const SETTLED_MS = 600;

let values = new URLSearchParams(location.hash.slice(1));
let onChange = () => {};
let lastTypedIn = "";
let settling = 0;

/** @param {string} key */
export function get(key) {
  return values.get(key) ?? DEFAULTS[key] ?? "";
}

/** @param {string} key The words of its value. */
export function words(key) {
  return get(key).split(/\s+/).filter(Boolean);
}

/**
 * Those of some keys that are filled in, as a request has them.
 * @param {string[]} keys
 * @returns {Record<string, string>}
 */
export function given(...keys) {
  return Object.fromEntries(keys.map((key) => [key, get(key).trim()]).filter(([, text]) => text));
}

/** The rules that every tool shares. Edited counts replace the decks, but a log has its own shoes. */
export function rules() {
  const found = given(
    get("shoe") && get("view") !== "audit" ? "shoe" : "decks",
    "tableau",
    "tie_pays",
    "commission",
    "jackpot",
  );
  if (found.tableau === DEFAULTS.tableau) delete found.tableau;
  return found;
}

/** @param {Record<string, string>} changes */
export function addressWith(changes) {
  const next = new URLSearchParams(values);
  for (const [key, value] of Object.entries(changes)) {
    if (value === (DEFAULTS[key] ?? "")) next.delete(key);
    else next.set(key, value);
  }
  return `#${next}`;
}

/**
 * @param {Record<string, string>} changes
 * @param {string} typedIn Names a field, so that a run of typing in it is one step for Back.
 */
export function set(changes, typedIn = "") {
  const address = addressWith(changes);
  if (address === `#${values}`) return;
  values = new URLSearchParams(address.slice(1));
  const how = typedIn && typedIn === lastTypedIn ? "replaceState" : "pushState";
  lastTypedIn = typedIn;
  clearTimeout(settling);
  settling = setTimeout(() => history.replaceState(null, "", address), SETTLED_MS);
  try {
    history[how](null, "", address);
  } finally {
    onChange();
  }
}

function boundFields() {
  return /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-state]"));
}

/** @param {() => void} draw Called now, and after every change. */
export function watch(draw) {
  onChange = () => {
    for (const field of boundFields()) {
      const value = get(field.dataset.state ?? "");
      if (field.value !== value) field.value = value;
    }
    draw();
  };
  for (const field of boundFields()) {
    const key = field.dataset.state ?? "";
    field.addEventListener("input", (event) => {
      const changes = { [key]: inputOf(event).value, ...(key === "decks" && { shoe: "" }) };
      set(changes, field.tagName === "SELECT" ? "" : key);
    });
  }
  addEventListener("popstate", () => {
    clearTimeout(settling);
    values = new URLSearchParams(location.hash.slice(1));
    lastTypedIn = "";
    onChange();
  });
  onChange();
}
