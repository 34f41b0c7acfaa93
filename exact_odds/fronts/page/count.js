// Count a bet: which cards matter, and what a counter wins and risks.

import { Panel, TYPING_MS } from "./api.js";
import { citation, drawn, tiles } from "./blocks.js";
import { barChart } from "./charts.js";
import * as design from "./design.js";
import { byId, el, fill, inputOf, offer } from "./dom.js";
import { game, get, given, rules, set } from "./state.js";

/** @import { Block, Cited } from "./api.js" */
/** @import { Bar } from "./charts.js" */
/** @typedef {{bars: Bar[], tags: {label: string, tags: string, fit: string}[], usual: string}} Effects */
/** @typedef {{title: string, heads: string[], bars: Bar[]}} Chart */

const DESIGNED = "designed";
const PERFECT = "perfect";

/** The tags that the library suggests for the bet on screen. @type {string | undefined} */
let usual;

const effects = new Panel("effects", showEffects, () => {
  usual = undefined;
  counter.withhold(el("p", { class: "hint" }, "The figures appear once the bet can be priced."));
});
const counter = new Panel("count", showCounter);

export function start() {
  byId("counted").addEventListener("change", (event) =>
    set({ counted: inputOf(event).value, tags: "", trigger: "" }),
  );
}

function counted() {
  return get("counted") || (game().draws ? "dragon-7" : (Object.keys(game().bets)[3] ?? "tie"));
}

function bet() {
  const isDesigned = counted() === DESIGNED;
  const { tableau } = (isDesigned ? design.bet() : game().bets[counted()]?.fields) ?? {};
  return {
    ...rules(),
    ...(tableau && { tableau }),
    ...(isDesigned ? { bet: design.bet() } : { bets: counted() }),
  };
}

export function draw() {
  const choices = Object.entries(game().bets).map(([key, { name }]) => [key, name]);
  offer(byId("counted"), [...choices, [DESIGNED, "The bet in Design a bet"]], counted());
  effects.ask("page/effects", bet(), TYPING_MS);
  if (!effects.result.hasAttribute("aria-busy")) return simulate();
  counter.withhold(el("p", { class: "hint" }, "Finding the effects of removal…"));
}

function simulate() {
  if (usual === undefined) return;
  const typed = get("tags").trim();
  const tags = typed.toLowerCase() === PERFECT ? "" : typed || usual;
  const mainBet = get("main_bet").trim();
  const request = {
    ...bet(),
    ...(tags && { tags }),
    ...given("trigger", "cut_card", "risk", "shoes"),
    ...(mainBet && { wagers: [`${game().hands[1]}=${mainBet}`] }),
    stake: get("count_stake").trim() || undefined,
    bankroll: get("count_bankroll").trim() || undefined,
    seed: get("seed").trim() || "1",
  };
  counter.ask("page/count", request, TYPING_MS);
}

/** @param {Effects} answer */
function showEffects(answer) {
  usual = answer.usual;
  byId("tags").setAttribute("placeholder", usual || PERFECT);
  /** @param {string} label @param {string} tags */
  const choice = (label, tags) =>
    el("button", { class: "slim", click: () => set({ tags, trigger: "" }) }, label);
  const hint = usual
    ? "Take suggested tags, shown with their correlation, or write your own. Balanced ones are easier to play, and may fit less well."
    : "No tags can follow this bet, but perfect play may still beat it.";
  fill(
    effects.result,
    el("h3", {}, "What removing one card does for the bettor"),
    barChart(answer.bars, ["Card", "Effect"]),
    el("p", { class: "hint" }, hint),
    el(
      "div",
      { class: "actions" },
      ...answer.tags.map(({ label, tags, fit }) => choice(`${label} (${fit})`, tags)),
      choice("Perfect play", PERFECT),
    ),
  );
  simulate();
}

/** @param {{summary: string[], tiles: string[][], charts: Chart[], blocks: Block[]} & Cited} answer */
function showCounter(answer) {
  const summary = el("summary", {}, "All figures, with standard errors");
  fill(
    counter.result,
    el("p", {}, answer.summary.join(" ")),
    answer.tiles.length > 0 && el("dl", { class: "tiles" }, ...tiles(answer.tiles)),
    ...answer.charts.flatMap(({ title, heads, bars }) => [
      el("h3", {}, title),
      barChart(bars, heads),
    ]),
    answer.blocks.length > 0 &&
      el("details", { class: "more" }, summary, ...answer.blocks.map(drawn)),
    citation(answer, counted() === DESIGNED ? "Download the bet file first, in Design a bet." : ""),
  );
}
