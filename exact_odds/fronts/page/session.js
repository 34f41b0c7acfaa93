// Plan a session: wagers and limits in, and how it ends.

import { asking, chooseAgain, Panel, TYPING_MS } from "./api.js";
import { readingOf } from "./audit.js";
import { citation, drawn, folded } from "./blocks.js";
import { byId, el, fill, inputOf, offer } from "./dom.js";
import { catalog, game, get, given, paysFor, rules, set, withPlainAmount } from "./state.js";

/** @import { Block, Cited } from "./api.js" */

/** The log last chosen. The address has only its name. @type {File | undefined} */
let chosen;
/** @type {string | undefined} */
let drawnFrom;

const panel = new Panel("session", show);

export function start() {
  byId("replay-file").addEventListener("change", (event) => {
    [chosen] = inputOf(event).files ?? [];
    inputOf(event).value = "";
    set({ replay: chosen?.name ?? "" });
    draw();
  });
  byId("no-replay").addEventListener("click", () => {
    byId("replay-file").focus();
    set({ replay: "" });
  });
  const systems = Object.entries(catalog().systems).map(([key, [name]]) => [key, name]);
  offer(/** @type {Element} */ (document.querySelector("[data-state=system]")), systems);
  byId("add-wager").addEventListener("click", () => {
    const taken = wagers().map(([key]) => key);
    const key = ["tie", ...Object.keys(game().bets)].find((each) => !taken.includes(each)) ?? "tie";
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
  if (typedIn) drawnFrom = get("game") + text; // the form already shows it
  set({ wagers: text }, typedIn);
}

/** @param {string[]} wager @param {number} place */
function wagerRow([key, amount], place) {
  const change = (/** @type {number} */ part, /** @type {string} */ value) => {
    const all = wagers();
    all[place][part] = value;
    store(all, `wager ${place} ${part}`);
  };
  const bet = el("select", {
    id: `wager-${place}`,
    change: (event) => change(0, inputOf(event).value),
  });
  offer(
    bet,
    Object.entries(game().bets).map(([each, { name }]) => [each, name]),
    key,
  );
  const money = el("input", {
    value: amount,
    "data-field": `wagers.${place}`,
    inputmode: "decimal",
    autocomplete: "off",
    input: (event) => withPlainAmount(inputOf(event), (plain) => change(1, plain)),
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
  if (drawnFrom !== get("game") + get("wagers")) fill(byId("wagers"), ...wagers().map(wagerRow));
  drawnFrom = get("game") + get("wagers");
  byId("system-rule").textContent = catalog().systems[get("system")]?.[1] ?? "";
  const limits = given("coups", "bankroll", "goal", "table_limit", "system");
  byId("coups").setAttribute("placeholder", limits.bankroll || limits.goal ? "no limit" : "1");
  if (limits.system === "flat") delete limits.system;
  const further = given("side", "rebate", "rolling");
  const name = get("replay");
  if (name || Object.keys(further).length) byId("session-more").setAttribute("open", "");
  byId("no-replay").hidden = !name;
  byId("no-replay").textContent = `Stop replaying ${name}`;
  byId("coups").toggleAttribute("disabled", Boolean(name));
  const replayed = chosen?.name === name ? chosen : undefined;
  if (name && !replayed) return panel.withhold(el("p", { class: "notice" }, chooseAgain(name)));
  if (replayed) delete limits.coups;
  const plan = {
    ...rules(),
    ...paysFor(wagers().map(([key]) => key)),
    wagers: get("wagers").split("|"),
    ...limits,
    ...further,
  };
  const read = replayed && readingOf(replayed);
  panel.ask(...asking("page/session", { ...plan, ...read }, replayed), TYPING_MS);
}

/** @param {{blocks: Block[], details: Block[]} & Cited} answer */
function show(answer) {
  const details = folded(answer.details, "All figures");
  fill(panel.result, ...answer.blocks.map(drawn), details, citation(answer));
}
