// Every bet's edge, with the pinned ones in front and the decided ones folded away.

import { byId, el, fill, inputOf } from "./dom.js";
import { game, set, words } from "./state.js";

/** @typedef {{key: string, name: string, pays: string, wins: string, edge: string, favors: boolean, is_decided: boolean}} Row */

export const MOST_CHARTED = 4;

let pinsDrawn = Infinity;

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
  const decided = rows.filter((row) => inPlay && row.is_decided);
  const open = rows.filter((row) => !decided.includes(row));
  const table = (/** @type {Row[]} */ some) =>
    some.length > 0 && betTable(some.map((row) => betRow(row, ticked, pins)));
  const folded = (/** @type {string} */ title, /** @type {Row[]} */ some, isOpen = false) =>
    some.length > 0 &&
    el("details", { class: "more", open: isOpen }, el("summary", {}, title), table(some));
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
function betRow({ key, name, pays, wins, edge, favors }, ticked, pins) {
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
    el("td", { class: "number roomy" }, wins),
    el("td", { class: "number edge" }, edge),
    box("chart", "Chart", ticked, MOST_CHARTED),
    box("pins", "Pin", pins),
  );
}
