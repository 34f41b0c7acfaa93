// Count a bet: which cards matter, and what a counter wins and risks.

import { Panel, TYPING_MS } from "./api.js";
import { citation, drawn, folded } from "./blocks.js";
import * as design from "./design.js";
import { byId, el, fill, inputOf, offer } from "./dom.js";
import { familyNames, game, get, given, paysFor, rules, set, words } from "./state.js";

/** @import { Block, Cited, Fields } from "./api.js" */
/** @typedef {{chart: Block, tags: {label: string, tags: string, fit: string}[], usual: string}} Effects */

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
  byId("counted").addEventListener("change", (event) => set({ counted: inputOf(event).value }));
  byId("also-counted").addEventListener("change", (event) =>
    set({ also_counted: [...others(), inputOf(event).value].join(" ") }),
  );
}

/** The further bets and families that are played, each with the tags suggested for it. */
function others() {
  return [...new Set(words("also_counted"))].filter((key) => key !== get("counted"));
}

/** @param {string[][]} bets Each a key and a name. */
function drawOthers(bets) {
  const families = familyNames();
  const keyOf = (/** @type {string} */ name) => name.toLowerCase().replaceAll(" ", "-");
  const choices = [...bets, ...families.map((name) => [keyOf(name), `${name}: the whole family`])];
  offer(byId("also-counted"), [["", "Choose"], ...choices], "");
  const buttons = others().map((key) => {
    const click = () => {
      byId("also-counted").focus();
      set({
        also_counted: others()
          .filter((each) => each !== key)
          .join(" "),
      });
    };
    return el(
      "button",
      { class: "slim", click },
      `Remove ${Object.fromEntries(choices)[key] ?? key}`,
    );
  });
  fill(byId("others-counted"), ...buttons);
}

function isDesigned() {
  return get("counted") === DESIGNED;
}

function stake() {
  return get("count_stake").trim() || (isDesigned() && get("stake").trim()) || undefined;
}

/** The bet and the rules that it is dealt under, as a request has them. @returns {Fields} */
function bet() {
  const fields = isDesigned() ? design.betAsRead() : game().bets[get("counted")]?.fields;
  const amounts = { stake: stake(), ...(isDesigned() && given("seats")) };
  return {
    ...rules(),
    ...(fields?.tableau && { tableau: fields.tableau }),
    ...(fields && design.paysAmounts(fields) && amounts),
    ...(isDesigned() ? { bet: fields } : { bets: get("counted"), ...paysFor([get("counted")]) }),
  };
}

/** The keys of the main bets that this table deals. Some drawing rules have their own. */
function mainBets() {
  const madeFor = (/** @type {string | undefined} */ tableau) =>
    game().main_bets.filter((key) => game().bets[key].fields.tableau === tableau);
  const own = madeFor(bet().tableau);
  return own.length ? own : madeFor(undefined);
}

function mainBet() {
  const [chosen, dealt] = [get("main_on"), mainBets()];
  const onPlayer = chosen.endsWith("player") && dealt.find((key) => key.endsWith("player"));
  return dealt.includes(chosen) ? chosen : onPlayer || dealt[0];
}

export function draw() {
  const named = (/** @type {string} */ key) => [key, game().bets[key].name];
  const choices = [...Object.keys(game().bets).map(named), [DESIGNED, "The bet in Design a bet"]];
  offer(byId("counted"), choices, get("counted"));
  drawOthers(choices.slice(0, -1));
  offer(byId("main-on"), mainBets().map(named), mainBet());
  byId("count-stake").setAttribute("placeholder", stake() ?? "1");
  const notice = isDesigned() && design.damage();
  if (notice) return effects.withhold(notice);
  effects.ask("page/effects", bet(), TYPING_MS);
  if (!effects.result.hasAttribute("aria-busy")) return simulate();
  counter.withhold(el("p", { class: "hint" }, "Finding the effects of removal…"));
}

function simulate() {
  if (usual === undefined) return;
  const typed = get("tags").trim();
  const tags = typed.toLowerCase() === PERFECT ? "" : typed || usual;
  const wager = get("main_bet").trim();
  const request = {
    ...bet(),
    ...(tags && { tags }),
    ...given("trigger", "spread", "cut_card", "burn", "last_coup", "pace", "risk", "shoes"),
    ...(wager && { wagers: [`${mainBet()}=${wager}`] }),
    also: others(),
    ...paysFor([get("counted"), ...others(), ...(wager ? [mainBet()] : [])]),
    stake: stake(),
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
    drawn(answer.chart),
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

/** @param {{blocks: Block[], details: Block[]} & Cited} answer */
function showCounter(answer) {
  fill(
    counter.result,
    ...answer.blocks.map(drawn),
    folded(answer.details, "All figures, with standard errors"),
    citation(answer, isDesigned() ? "Download the bet file first, in Design a bet." : ""),
  );
}
