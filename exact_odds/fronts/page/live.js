// Live odds: the coup on the table, and every bet's edge.

import { Panel, TYPING_MS } from "./api.js";
import { citation, drawn, tiles } from "./blocks.js";
import { trendChart } from "./charts.js";
import { byId, el, fill, inputOf, markInvalid, markValid } from "./dom.js";
import { awaitingSuit, say, showGone, startKeypad, SUITS } from "./keypad.js";
import { get, given, rules, set, words } from "./state.js";

/** @import { Block, Catalog, Cited } from "./api.js" */
/** @import { Series } from "./charts.js" */
/** @typedef {{key: string, name: string, pays: string, wins: string, edge: string, favors: boolean}} Row */
/** @typedef {{rank: string, start: number, left: number}} Count */
/**
 * @typedef {object} Table
 * @property {{cards: string[], total: number | null}[]} hands
 * @property {string} commentary
 * @property {string} next
 * @property {boolean} in_play
 * @property {string} finished The cards of the coups that are over.
 * @property {string[][]} outcomes
 * @property {Row[]} bets
 * @property {string[][]} unpriced
 * @property {Count[]} counts
 * @property {object} options Those that price this moment.
 */

const MOST_CHARTED = 4;
const RECALLED = 6;
const TREND_NOTE = `Up to ${MOST_CHARTED} bets, on the same assumptions as the list. Undo to a coup for its command line.`;

/** @type {Catalog} */
let catalog;
/** @type {(Table & Cited) | undefined} */
let shown;
/** @type {Series[]} */
let series = [];
/** @type {Count[]} */
let lastCounts = [];

const table = new Panel("live", showTable, () => {
  shown = undefined;
  fill(byId("outcomes"));
  fill(byId("best"));
  const last = words("cards").slice(-RECALLED).join(" ");
  fill(byId("commentary"), last && `The last cards entered: ${last}`);
  showGone([]);
  trend.clear();
  byId("trend").hidden = true;
});
const trend = new Panel("trend", (/** @type {{series: Series[]}} */ answer) => {
  series = answer.series;
  drawTrend();
});
const paytable = new Panel("paytable", (/** @type {{blocks: Block[]} & Cited} */ answer) =>
  fill(paytable.result, ...answer.blocks.map(drawn), citation(answer)),
);

/** @param {Catalog} known */
export function start(known) {
  catalog = known;
  startKeypad();
  byId("paytable-close").addEventListener("click", () => set({ open: "" }));
  byId("paytable").addEventListener("close", () => get("view") === "live" && set({ open: "" }));
  new ResizeObserver(() => requestAnimationFrame(drawTrend)).observe(byId("keypad"));
}

export function draw() {
  say();
  const cards = words("cards").slice(0, awaitingSuit() ? -1 : undefined);
  const isTyped = document.activeElement?.matches("[data-state], #counts input");
  table.ask(
    "page/live",
    { ...rules(), ...given("remove"), cards: cards.join(" ") },
    isTyped ? TYPING_MS : 0,
  );
  if (shown && !table.result.hasAttribute("aria-busy")) showTable(shown);
}

export function leave() {
  /** @type {HTMLDialogElement} */ (byId("paytable")).close();
}

/** @param {Table & Cited} answer */
function showTable(answer) {
  shown = answer;
  drawCoup(answer);
  fill(byId("outcomes"), ...tiles(answer.outcomes));
  byId("bets-title").textContent = answer.in_play
    ? "Bets already placed on this coup, best first"
    : "Every bet on the next coup, best first";
  const [{ name, edge, favors }] = answer.bets;
  const best = `Best bet: ${name}, house edge ${edge}${favors ? ", which favors the bettor" : ""}.`;
  fill(byId("best"), !answer.in_play && best);
  fill(byId("bets"), ...answer.bets.map(betRow));
  const unpriced = answer.unpriced.map(([name, reason]) => `${name} (${reason})`);
  byId("unpriced").textContent = unpriced.length ? `Not priced: ${unpriced.join(", ")}.` : "";
  fill(byId("live-citation"), citation(answer));
  drawCounts(answer.counts);
  askTrend(answer);
  openPaytable(answer);
}

/** @param {Table} answer */
function drawCoup({ hands, commentary, next, in_play: inPlay }) {
  const waiting = awaitingSuit();
  const isFresh = !hands[1].cards.length;
  const startsCoup = Boolean(waiting) && !inPlay; // so the last coup makes way for it
  const drawnHands = ["Player", "Banker"].map((name, place) => {
    const { cards, total } = startsCoup ? { cards: [], total: null } : hands[place];
    const places = [0, 1, 2].map((at) => {
      if (cards[at]) return cardFace(cards[at]);
      const isNext =
        (inPlay || isFresh || startsCoup) && at === cards.length && next.startsWith(name);
      return el(
        "span",
        { class: isNext ? "card next" : "card empty", "aria-hidden": "true" },
        isNext && (waiting ? `${waiting} ?` : "next"),
      );
    });
    const heading = el(
      "h2",
      {},
      name,
      total !== null &&
        el("span", { class: "total" }, el("span", { class: "unseen" }, ", total "), String(total)),
    );
    return el("div", { class: "hand" }, heading, el("div", { class: "cards" }, ...places));
  });
  fill(byId("hands"), ...drawnHands);
  const prompt = waiting ? `Now the suit of the ${waiting}, or the next card.` : `Next: ${next}.`;
  if (byId("commentary").textContent !== `${commentary} ${prompt}`) {
    fill(byId("commentary"), `${commentary} `, el("strong", {}, prompt));
  }
}

/** @param {string} card */
function cardFace(card) {
  const [symbol, suit] = SUITS[card.slice(-1)] ?? [];
  const rank = suit ? card.slice(0, -1) : card;
  const look = {
    class: /[dh]$/.test(card) ? "card red" : "card",
    role: "img",
    "aria-label": suit ? `${rank} of ${suit}` : rank,
  };
  return el("span", look, rank + (symbol ?? ""));
}

/** @param {Row} row */
function betRow({ key, name, pays, wins, edge, favors }) {
  const others = charted().filter((each) => each !== key);
  const box = el("input", {
    id: `chart-${key}`,
    type: "checkbox",
    checked: charted().includes(key),
    disabled: others.length >= MOST_CHARTED,
    "aria-label": `Chart ${name}`,
    change: (event) =>
      set({
        chart: (inputOf(event).checked ? [...others, key] : others).join(" "),
      }),
  });
  const opener = el(
    "button",
    {
      id: `open-${key}`,
      class: "link",
      "aria-haspopup": "dialog",
      click: () => set({ open: key }),
    },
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
    el("td", { class: "tick" }, el("label", {}, box)),
  );
}

/** The fields stay, so that typing in one is never disturbed. @param {Count[]} counts */
function drawCounts(counts) {
  const box = byId("counts");
  if (box.children.length !== counts.length && !box.querySelector(".error")) {
    const fields = counts.map(({ rank }) => {
      const input = el("input", { id: `count-${rank}`, inputmode: "numeric", autocomplete: "off" });
      input.addEventListener("input", () => editCount(input, rank));
      return el("label", { class: "field" }, rank, input);
    });
    fill(box, ...fields);
  }
  lastCounts = counts;
  for (const { rank, left } of counts) {
    const input = /** @type {HTMLInputElement} */ (byId(`count-${rank}`));
    if (input === document.activeElement && (!input.value || Number(input.value) === left))
      continue;
    markValid(input);
    input.value = String(left);
  }
  byId("counts-box").hidden = !counts.length;
  const left = counts.reduce((sum, count) => sum + count.left, 0);
  byId("shoe-summary").textContent = counts.length
    ? `${left.toLocaleString("en")} cards left; edit them here`
    : "";
  showGone(counts.filter((count) => count.left < 1).map(({ rank }) => rank));
}

/** The shoe is taken to have started with so many more, or fewer. @param {HTMLInputElement} input @param {string} edited */
function editCount(input, edited) {
  markValid(input);
  if (!/^\s*\d{1,9}\s*$/.test(input.value))
    return input.value && markInvalid(input, "Write a whole number.");
  lastCounts = lastCounts.map(({ rank, start, left }) =>
    rank === edited
      ? { rank, start: start + Number(input.value) - left, left: Number(input.value) }
      : { rank, start, left },
  );
  set({ shoe: lastCounts.map(({ rank, start }) => `${rank}=${start}`).join(" ") }, input.id);
}

function charted() {
  return words("chart")
    .filter((key) => Object.hasOwn(catalog.bets, key))
    .slice(0, MOST_CHARTED);
}

/** @param {Table} answer */
function askTrend({ finished }) {
  byId("trend").hidden = false;
  if (finished && charted().length) {
    trend.ask(
      "page/trend",
      { ...rules(), ...given("remove"), cards: finished, bets: charted() },
      TYPING_MS,
    );
    return;
  }
  series = [];
  trend.clear();
  const hint = `After each coup, this draws the edges of up to ${MOST_CHARTED} bets that are ticked under Chart.`;
  fill(trend.result, el("p", { class: "hint" }, hint));
}

function drawTrend() {
  const width = byId("keypad").clientWidth;
  if (series[0]?.points.length && width)
    fill(trend.result, ...trendChart(series, width), el("p", { class: "hint" }, TREND_NOTE));
}

/** @param {Table} answer */
function openPaytable({ options }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("paytable"));
  const key = get("open");
  if (Object.hasOwn(catalog.bets, key) && get("view") === "live") {
    byId("paytable-title").textContent = catalog.bets[key].name;
    dialog.dataset.bet = key;
    paytable.ask("page/paytable", { ...options, bets: key });
    if (!dialog.open) dialog.showModal();
  } else if (dialog.dataset.bet) {
    dialog.close();
    paytable.clear();
    fill(paytable.result);
    document.getElementById(`open-${dialog.dataset.bet}`)?.focus();
    delete dialog.dataset.bet;
  }
}
