// Plan a session: wagers and limits in, and how it ends.

import { Panel, TYPING_MS } from "./api.js";
import { citation, drawn, tiles } from "./blocks.js";
import { histogram } from "./charts.js";
import { byId, el, fill, inputOf, offer } from "./dom.js";
import { get, given, rules, set } from "./state.js";

/** @import { Block, Catalog, Cited } from "./api.js" */
/** @import { Bar } from "./charts.js" */

/** @type {Catalog} */
let catalog;
/** @type {string | undefined} */
let drawnFrom;

const panel = new Panel("session", show);

/** @param {Catalog} known */
export function start(known) {
  catalog = known;
  const systems = Object.entries(known.systems).map(([key, [name]]) => [key, name]);
  offer(/** @type {Element} */ (document.querySelector("[data-state=system]")), systems);
  byId("add-wager").addEventListener("click", () => {
    const taken = wagers().map(([key]) => key);
    const key = ["tie", ...Object.keys(known.bets)].find((each) => !taken.includes(each)) ?? "tie";
    store([...wagers(), [key, "1"]]);
    byId(`wager-${taken.length}`).focus();
  });
}

/** Each a bet's key and an amount. */
function wagers() {
  return get("wagers")
    .split("|")
    .map((each) => [each.split("=")[0], each.split("=")[1] ?? ""]);
}

/** @param {string[][]} all @param {string} typedIn */
function store(all, typedIn = "") {
  const text = all.map(([key, amount]) => `${key}=${amount.replace(/[|=]/g, "")}`).join("|");
  if (typedIn) drawnFrom = text; // the form already shows it
  set({ wagers: text }, typedIn);
}

/** @param {string[]} wager @param {number} place */
function wagerRow([key, amount], place) {
  const change = (/** @type {number} */ part, /** @type {Event} */ event) => {
    const all = wagers();
    all[place][part] = inputOf(event).value;
    store(all, `wager ${place} ${part}`);
  };
  const bet = el("select", { id: `wager-${place}`, change: (event) => change(0, event) });
  offer(
    bet,
    Object.entries(catalog.bets).map(([each, { name }]) => [each, name]),
  );
  bet.value = key;
  const money = el("input", {
    value: amount,
    "data-field": `wagers.${place}`,
    inputmode: "decimal",
    autocomplete: "off",
    input: (event) => change(1, event),
  });
  const click = () => {
    store(wagers().filter((_, at) => at !== place));
    byId("add-wager").focus();
  };
  return el(
    "div",
    { class: "wager", role: "group", "aria-label": `Wager ${place + 1}` },
    el("label", { class: "field" }, "Bet", bet),
    el("label", { class: "field" }, "Amount", money),
    wagers().length > 1 && el("button", { class: "link", click }, "Remove"),
  );
}

export function draw() {
  if (drawnFrom !== get("wagers")) fill(byId("wagers"), ...wagers().map(wagerRow));
  drawnFrom = get("wagers");
  byId("system-rule").textContent = catalog.systems[get("system")]?.[1] ?? "";
  const limits = given("coups", "bankroll", "goal", "table_limit", "system");
  byId("coups").setAttribute("placeholder", limits.bankroll || limits.goal ? "no limit" : "1");
  if (limits.system === "flat") delete limits.system;
  panel.ask("page/session", { ...rules(), wagers: get("wagers").split("|"), ...limits }, TYPING_MS);
}

/** @param {{tiles: string[][], summary: string[], bars: Bar[], blocks: Block[]} & Cited} answer */
function show(answer) {
  fill(
    panel.result,
    el("dl", { class: "tiles" }, ...tiles(answer.tiles)),
    ...answer.summary.map((text) => el("p", {}, text)),
    histogram(answer.bars),
    el("details", { class: "more" }, el("summary", {}, "All figures"), ...answer.blocks.map(drawn)),
    citation(answer),
  );
}
