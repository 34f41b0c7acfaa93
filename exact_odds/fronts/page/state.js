// The whole state is in the address, after the #. Nothing else is remembered.

import { post } from "./api.js";
import { withoutCurrency } from "./currency.js";
import { inputOf } from "./dom.js";

/** @import { Catalog } from "./api.js" */

/** @type {Record<string, string>} */
const DEFAULTS = {
  view: "live",
  game: "punto-banco",
  tableau: "standard",
  ask: "chance",
  coups: "100",
  bankroll: "200",
  system: "flat",
};
const VIEWS = ["live", "design", "count", "session", "audit", "more"];
// Browsers drop changes to the address after 100 or 200 in ten seconds, so a burst is coalesced.
// A reload in a gap loses the last change, so `most` is as high as 100 allows: 70 + 25 gaps.
const BURST = { most: 70, ms: 10_000, gapMs: 400 };
const DECIMAL_MARK = (1.5).toLocaleString().includes(",") ? "," : ".";
const WITH_AMOUNTS = ["tie_pays", "rebate"];
const OF_ONE_GAME =
  /^(chart|pins|open|find|pays\..*|wagers|side|from|counted|also_counted|tags|trigger|spread|main_on|tie_pays|commission)$/;
/**
 * Choices, each with the keys that mean nothing under another value of it. When it changes, those
 * are put away in the address under its old value, so that changing back restores them.
 * @type {Record<string, RegExp>}
 */
const CHOICES = { game: OF_ONE_GAME, counted: /^(tags|trigger|spread)$/, ask: /^q\./ };

let values = new URLSearchParams(location.hash.slice(1));
let onChange = () => {};
let lastTypedIn = "";
let pending = 0;
/** When the address was last written. @type {number[]} */
let written = [];
/** @type {Catalog} */
let known;

export function catalog() {
  return known;
}

export function game() {
  return known.games[Object.hasOwn(known.games, get("game")) ? get("game") : DEFAULTS.game];
}

/** The families of the game's bets, in alphabetical order. @returns {string[]} */
export function familyNames() {
  return [...new Set(Object.values(game().bets).map(({ fields }) => fields.family))].sort();
}

/** @param {string} key @returns {string} */
function usual(key) {
  if (key === "chart") return [...game().hands].reverse().join(" ");
  if (key === "counted") return game().draws ? "dragon-7" : (Object.keys(game().bets)[3] ?? "tie");
  return key === "wagers" ? `${game().hands[1]}=10` : (DEFAULTS[key] ?? "");
}

/** @param {string} key @returns {string} */
export function get(key) {
  const value = values.get(key) ?? usual(key);
  return key === "view" && !VIEWS.includes(value) ? DEFAULTS.view : value;
}

/** @param {string} key The parts of its value, which have semicolons between. */
export function parts(key) {
  return get(key)
    .split(";")
    .map((each) => each.trim())
    .filter(Boolean);
}

/** @param {string} key The words of its value. */
export function words(key) {
  return get(key).split(/\s+/).filter(Boolean);
}

/** Where a comma is no decimal mark, "1,000 to 1" reads one way only. @param {string} text */
export function withoutThousands(text) {
  const grouped = /(?<![\d.,])[1-9]\d{0,2}(,\d{3})+(?![\d,])/g;
  return DECIMAL_MARK === ","
    ? text
    : text.replace(grouped, (number) => number.replaceAll(",", ""));
}

/**
 * Those of some keys that are filled in, as a request has them.
 * @param {string[]} keys
 * @returns {Record<string, string>}
 */
export function given(...keys) {
  const read = (/** @type {string} */ key) =>
    WITH_AMOUNTS.includes(key) ? withoutThousands(get(key)) : get(key);
  return Object.fromEntries(keys.map((key) => [key, read(key).trim()]).filter(([, text]) => text));
}

/** The rules that every tool shares. Edited counts replace the decks, but a log has its own shoes. */
export function rules() {
  const found = given(
    get("shoe") && get("view") !== "audit" ? "shoe" : "decks",
    "game",
    "tableau",
    "tie_pays",
    "commission",
    "jackpot",
    "max_win",
  );
  if (found.game === DEFAULTS.game) delete found.game;
  if (found.tableau === DEFAULTS.tableau || !game().draws) delete found.tableau;
  return found;
}

/** The keys of the catalog's bets for which a paytable was chosen. */
export function repriced() {
  return Object.keys(game().bets).filter((key) => get(`pays.${key}`).trim());
}

/** The paytables chosen for some bets, as a request has them. @param {string[]} keys */
export function paysFor(keys) {
  const chosen = repriced().filter((key) => keys.includes(key));
  const pays = chosen.map((key) => `${key}: ${withoutThousands(get(`pays.${key}`).trim())}`);
  return { pays: pays.length ? pays : undefined };
}

/** @param {URLSearchParams} address @param {string} key @param {string} name */
function rename(address, key, name) {
  address.set(name, address.get(key) ?? "");
  address.delete(key);
}

/** @param {Record<string, string>} changes */
export function addressWith(changes) {
  const next = new URLSearchParams(values);
  for (const [choice, belongs] of Object.entries(CHOICES)) {
    if (!(choice in changes) || changes[choice] === get(choice)) continue;
    const [before, after] = [get(choice), changes[choice]].map((value) => `${choice}:${value}:`);
    for (const key of [...next.keys()]) if (belongs.test(key)) rename(next, key, before + key);
    for (const key of [...next.keys()])
      if (key.startsWith(after)) rename(next, key, key.slice(after.length));
  }
  for (const [key, value] of Object.entries(changes)) {
    if (value === usual(key)) next.delete(key);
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
  written = written.filter((time) => time > performance.now() - BURST.ms);
  if (written.length < BURST.most) write(how);
  else pending ||= setTimeout(write, BURST.gapMs, how);
  onChange();
}

/** @param {"pushState" | "replaceState"} how */
function write(how) {
  clearTimeout(pending);
  pending = 0;
  written.push(performance.now());
  history[how](null, "", `#${values}`);
}

/**
 * The library reads an amount as it is written in this browser's locale, and makes it plain.
 * What it cannot read is passed on, for the question to refuse at its field.
 * @param {HTMLInputElement} input
 * @param {(plain: string) => void} use
 */
export async function withPlainAmount(input, use) {
  const text = input.value;
  let plain = withoutCurrency(text);
  if (/\D/.test(plain)) {
    input.setAttribute("aria-busy", "true");
    const reading = post("page/amount", { text: plain, mark: DECIMAL_MARK });
    plain = await reading.then(
      async (response) => (await response.json()).plain,
      () => plain,
    );
    if (input.value !== text) return;
  }
  input.dataset.plain = plain;
  use(plain);
  input.removeAttribute("aria-busy");
}

/** An amount stays as it was typed. @param {HTMLInputElement} field @param {string} value */
export function showValue(field, value) {
  const isAsTyped = field.dataset.plain === value || field.hasAttribute("aria-busy");
  if (field.type === "checkbox") field.checked = Boolean(value);
  else if (field.value !== value && !isAsTyped) {
    field.value = value;
    delete field.dataset.plain;
  }
}

function boundFields() {
  return /** @type {NodeListOf<HTMLInputElement>} */ (document.querySelectorAll("[data-state]"));
}

/** @param {Catalog} catalog */
export function learn(catalog) {
  known = catalog;
}

/** @param {() => void} draw Called now, and after every change. */
export function watch(draw) {
  onChange = () => {
    for (const field of boundFields()) showValue(field, get(field.dataset.state ?? ""));
    draw();
  };
  for (const field of boundFields()) {
    const key = field.dataset.state ?? "";
    field.addEventListener("input", (event) => {
      const { value, type, checked, inputMode } = inputOf(event);
      if (inputMode) withPlainAmount(field, (plain) => set({ [key]: plain }, key));
      else if (type === "checkbox") set({ [key]: checked ? "true" : "" });
      else set({ [key]: value }, field.tagName === "SELECT" ? "" : key);
    });
  }
  // iOS fires only the second, and other browsers may ignore a change that is made so late.
  for (const leaving of ["beforeunload", "pagehide"])
    addEventListener(leaving, () => pending && write("replaceState"));
  addEventListener("popstate", () => {
    clearTimeout(pending);
    pending = 0;
    values = new URLSearchParams(location.hash.slice(1));
    lastTypedIn = "";
    onChange();
  });
  onChange();
}
