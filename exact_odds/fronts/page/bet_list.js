// The bets' edges, with the pinned ones in front and the decided ones folded away.

import { byId, el, fill, inputOf, nameHolds, offer, plainName } from "./dom.js";
import { familyNames, game, get, set, words } from "./state.js";

/** @typedef {{key: string, name: string, pays: string, wins: string, edge: string, rank: number, favors: boolean, is_decided: boolean}} Row */

export const MOST_CHARTED = 4;

const MOST_FOUND = 25;

let pinsDrawn = Infinity;
/** The rows last drawn, by all that they show but their figures. @type {Map<string, HTMLElement>} */
let rowsDrawn = new Map();

/** The keys of the bets in the family that is typed, or else with a name that holds it. */
function found() {
  const [wanted, bets] = [plainName(get("find")), Object.entries(game().bets)];
  if (!wanted) return [];
  const family = bets.filter(([, { fields }]) => plainName(fields.family) === wanted);
  const named = bets.filter(([key, { name, fields }]) =>
    [key, name, fields.family, ...(fields.other_names ?? [])].some((text) =>
      nameHolds(text, get("find")),
    ),
  );
  return (family.length ? family : named).map(([key]) => key);
}

/** The bets that must be priced, beside the usual ones. */
export function asked() {
  return [...words("pins"), ...words("chart"), ...words("open"), ...found().slice(0, MOST_FOUND)];
}

export function drawFamilies() {
  const families = familyNames();
  const choices = families.map((name) => [name, name]);
  offer(
    byId("family"),
    [["", "Choose"], ...choices],
    families.includes(get("find")) ? get("find") : "",
  );
}

/** One that is not priced now takes no place. @param {Row[]} rows None, once the shoe is finished. */
export function charted(rows) {
  const keys = rows.length ? rows.map(({ key }) => key) : Object.keys(game().bets);
  return words("chart")
    .filter((key) => keys.includes(key))
    .slice(0, MOST_CHARTED);
}

/** Those that the table offers: the pinned ones, or else all. @param {Row[]} rows */
export function offered(rows) {
  const pinned = rows.filter(({ key }) => words("pins").includes(key));
  return pinned.length ? pinned : rows;
}

/** @param {Row[]} rows @param {boolean} inPlay */
export function drawBets(rows, inPlay) {
  const [ticked, pins, front] = [charted(rows), words("pins"), offered(rows)];
  const isPinning = pins.length > pinsDrawn;
  pinsDrawn = pins.length;
  const keys = found();
  const matches = rows.filter(({ key }) => keys.includes(key));
  const decided = rows.filter((row) => inPlay && row.is_decided && !matches.includes(row));
  const open = rows.filter((row) => !decided.includes(row) && !matches.includes(row));
  const earlier = rowsDrawn;
  rowsDrawn = new Map();
  const drawnRow = (/** @type {Row} */ row) => {
    const look = JSON.stringify([row.key, row.name, row.pays, row.favors, ticked, pins]);
    const made = earlier.get(look) ?? betRow(row, ticked, pins);
    [made.children[2].textContent, made.children[3].textContent] = [row.wins, row.edge];
    rowsDrawn.set(look, made);
    return made;
  };
  const table = (/** @type {Row[]} */ some) => some.length > 0 && betTable(some.map(drawnRow));
  const focused = document.activeElement?.closest("#bets, #found") && document.activeElement.id;
  const folded = (/** @type {string} */ title, /** @type {Row[]} */ some, isOpen = false) =>
    some.length > 0 &&
    el("details", { class: "more", open: isOpen }, el("summary", {}, title), table(some));
  const count = `${keys.length || "No"} ${keys.length === 1 ? "bet" : "bets"} found.`;
  const more = keys.length > MOST_FOUND ? " Type more of it to see them all." : "";
  const dealtElsewhere = keys.some((key) => game().bets[key].fields.tableau && !matches.length);
  const why = dealtElsewhere ? " Choose its drawing rules under Table rules." : "";
  fill(
    byId("found"),
    plainName(get("find")) && el("p", { class: "hint" }, count + more + why),
    table(matches),
  );
  fill(
    byId("bets"),
    table(open.filter((row) => front.includes(row))),
    folded(
      "Bets that are not pinned",
      open.filter((row) => !front.includes(row)),
      isPinning, // so there may be more to pin
    ),
    folded("Bets that are already decided", decided),
  );
  // A row that is used again loses the focus as it moves.
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/** @param {HTMLElement[]} rows */
function betTable(rows) {
  const looks = {
    Bet: "",
    Pays: "number roomy",
    Wins: "number roomy",
    "House edge": "number",
    Chart: "tick",
    Pin: "tick",
  };
  const heads = Object.entries(looks).map(([name, look]) =>
    el("th", { scope: "col", class: look }, name),
  );
  return el(
    "table",
    { class: "bets" },
    el("thead", {}, el("tr", {}, ...heads)),
    el("tbody", {}, ...rows),
  );
}

/** @param {Row} row @param {string[]} ticked @param {string[]} pins */
function betRow({ key, name, pays, favors }, ticked, pins) {
  /** @param {string} state @param {string} verb @param {string[]} chosen */
  const box = (state, verb, chosen, most = Infinity) => {
    const others = chosen.filter((each) => each !== key);
    const input = el("input", {
      id: `${state}-${key}`,
      type: "checkbox",
      checked: chosen.includes(key),
      disabled: others.length >= most,
      "aria-label": `${verb} ${name}`,
      change: (event) =>
        set({ [state]: (inputOf(event).checked ? [...others, key] : others).join(" ") }),
    });
    return el("td", { class: "tick" }, el("label", {}, input));
  };
  const click = () => set({ open: key });
  const opener = el(
    "button",
    { id: `open-${key}`, class: "link", "aria-haspopup": "dialog", click },
    name,
  );
  return el(
    "tr",
    { class: favors && "favors", "data-bet": key },
    el(
      "th",
      { scope: "row" },
      opener,
      favors && el("span", { class: "badge" }, "▲ favors the bettor"),
    ),
    el("td", { class: "number roomy" }, pays),
    el("td", { class: "number roomy" }),
    el("td", { class: "number edge" }),
    box("chart", "Chart", ticked, MOST_CHARTED),
    box("pins", "Pin", pins),
  );
}
