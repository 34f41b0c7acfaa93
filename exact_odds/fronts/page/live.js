// Live odds: the coup on the table, and the bets' edges.

import { Panel, TYPING_MS } from "./api.js";
import { asked, charted, drawBets, drawFamilies, MOST_CHARTED, offered } from "./bet_list.js";
import { citation, drawn, tiles } from "./blocks.js";
import { board, trendChart } from "./charts.js";
import { byId, el, fill, inputOf, markInvalid, markValid } from "./dom.js";
import { awaitingSuit, judge, say, showGone, startKeypad, SUITS } from "./keypad.js";
import { addressWith, game, get, given, paysFor, repriced, rules, set, words } from "./state.js";

/** @import { Block, Cited } from "./api.js" */
/** @import { Cell, Series } from "./charts.js" */
/** @import { Row } from "./bet_list.js" */
/** @typedef {{rank: string, label: string, start: number, left: number, typed: string}} Count */
/**
 * @typedef {object} Table
 * @property {{name: string, places: number, cards: string[], total: number | null}[]} hands
 * @property {Record<string, Cell[]>} boards
 * @property {Parameters<typeof judge>[0]} refused
 * @property {number} checked How many cards were sent.
 * @property {string} why_unpriced
 * @property {boolean} [is_over] Too few cards are left for a coup.
 * @property {string} commentary
 * @property {string} next
 * @property {boolean} in_play
 * @property {string} finished The cards of the coups that are over.
 * @property {string[][]} outcomes
 * @property {Row[]} bets
 * @property {string[][]} unpriced
 * @property {Count[]} counts
 * @property {string | null} left How many cards, in words.
 * @property {object} [options] Those that price this moment.
 */

const RECALLED = 6;
const USUAL_DECKS = ["1", "2", "4", "6", "8"];
const TREND_NOTE = `Up to ${MOST_CHARTED} bets, on the same assumptions as the list. Undo to a coup for its command line.`;

/** @type {(Table & Cited) | undefined} */
let shown;
/** @type {Series[]} */
let series = [];
/** @type {Count[]} */
let lastCounts = [];

const table = new Panel("live", showTable, () => {
  shown = undefined;
  fill(byId("outcomes"));
  drawMainEdges([]);
  fill(byId("best"));
  const last = words("cards").slice(-RECALLED).join(" ");
  fill(byId("commentary"), last && `The last cards entered: ${last}`);
  showGone([]);
  trend.clear();
  byId("trend").hidden = byId("boards").hidden = true;
});
const trend = new Panel("trend", (/** @type {{series: Series[]}} */ answer) => {
  series = answer.series;
  drawTrend();
});
const paytable = new Panel("paytable", (/** @type {{blocks: Block[]} & Cited} */ answer) =>
  fill(paytable.result, ...answer.blocks.map(drawn), citation(answer)),
);

export function start() {
  startKeypad();
  byId("family").addEventListener("change", (event) => set({ find: inputOf(event).value }));
  byId("own-pays").addEventListener("change", (event) =>
    set({ [`pays.${get("open")}`]: inputOf(event).value }),
  );
  byId("paytable-close").addEventListener("click", () => set({ open: "" }));
  byId("paytable").addEventListener("close", () => get("view") === "live" && set({ open: "" }));
  new ResizeObserver(() => requestAnimationFrame(drawTrend)).observe(byId("keypad"));
}

/** What prices a bet at this table, apart from the cards dealt. */
function terms() {
  const stake = get("max_win").trim() && given("stake");
  return { ...rules(), ...given("remove", "tens"), ...stake, ...paysFor(repriced()) };
}

export function draw() {
  say();
  drawFamilies();
  drawQuickDecks();
  if (!byId("main-edges").children.length) drawMainEdges([]);
  byId("capped-stake").hidden = !get("max_win").trim();
  const cards = words("cards").slice(0, awaitingSuit() ? -1 : undefined);
  const isTyped = document.activeElement?.matches("[data-state], #counts input");
  table.ask(
    "page/live",
    { ...terms(), also: asked(), cards: cards.join(" ") },
    isTyped ? TYPING_MS : 0,
  );
  if (shown && !table.result.hasAttribute("aria-busy")) showTable(shown);
}

function drawQuickDecks() {
  const chosen = !rules().shoe && (get("decks").trim() || game().usual.decks);
  const buttons = USUAL_DECKS.map((decks) => {
    const look = {
      id: `decks-${decks}`,
      class: "slim",
      "aria-label": `${decks}-deck shoe`,
      "aria-pressed": String(decks === chosen),
    };
    return el("button", { ...look, click: () => set({ decks, shoe: "" }) }, decks);
  });
  fill(byId("quick-decks"), "Decks", ...buttons);
}

/** They keep their place without figures, so that the keypad never moves. @param {Row[]} rows */
function drawMainEdges(rows) {
  const when = Object.keys(given("cards", "remove", "shoe")).length ? " now" : "";
  const edges = [...game().hands, "tie"].map((usual) => {
    const own = `${get("tableau")}-${usual}`; // some drawing rules have their own main bets
    const key = Object.hasOwn(game().bets, own) ? own : usual;
    return [
      `${game().bets[key].name} edge${when}`,
      rows.find((row) => row.key === key)?.edge ?? "–",
    ];
  });
  fill(byId("main-edges"), ...tiles(edges));
}

export function leave() {
  /** @type {HTMLDialogElement} */ (byId("paytable")).close();
}

/** @param {Table & Cited} answer */
function showTable(answer) {
  shown = answer;
  drawMainEdges(answer.bets);
  drawCoup(answer);
  fill(byId("outcomes"), ...tiles(answer.outcomes));
  const title = answer.in_play ? "Bets already placed on this coup" : "Bets on the next coup";
  byId("bets-title").textContent = answer.is_over ? "The shoe is finished" : title;
  const [best] = [...offered(answer.bets)].sort((one, other) => one.rank - other.rank);
  const among = words("pins").includes(best?.key) ? "pinned bet" : "bet";
  const favor = best?.favors ? ", which favors the bettor" : "";
  fill(
    byId("best"),
    best && !answer.in_play && `Best ${among}: ${best.name}, house edge ${best.edge}${favor}.`,
  );
  drawBets(answer.bets, answer.in_play);
  const unpriced = answer.unpriced.map(([name, reason]) => `${name} (${reason})`);
  byId("unpriced").textContent = unpriced.length
    ? `Not priced: ${unpriced.join(", ")}. ${answer.why_unpriced}`.trim()
    : "";
  fill(byId("live-citation"), !answer.is_over && citation(answer));
  drawBoards(answer);
  drawCounts(answer.counts);
  byId("shoe-summary").textContent = answer.left ? `${answer.left} left; edit them here` : "";
  askTrend(answer);
  openPaytable(answer);
  if (!table.result.hasAttribute("aria-busy")) judge(answer.refused, answer.checked);
}

/** @param {Table} answer */
function drawBoards({ boards, hands }) {
  const outcomes = [...hands.map(({ name }) => name), "Tie"];
  const last = Object.values(boards)[0].at(-1);
  byId("boards").hidden = !last;
  if (!last) return;
  const after = last.winner < 2 ? `${game().hands[last.winner]}.wins` : "tie";
  const question = { view: "more", ask: "chance", "q.condition": after, "q.after": after };
  byId("prediction").setAttribute("href", addressWith(question));
  const whole = JSON.stringify([boards, outcomes]);
  if (byId("boards-drawn").dataset.of === whole) return;
  byId("boards-drawn").dataset.of = whole;
  const pictures = Object.entries(boards).flatMap(([name, cells]) => board(name, cells, outcomes));
  fill(byId("boards-drawn"), ...pictures);
  for (const each of pictures) each.scrollLeft = each.scrollWidth;
}

/** @param {Table} answer */
function drawCoup({ hands, commentary, next, in_play: inPlay, is_over: isOver }) {
  const waiting = awaitingSuit();
  const isFresh = !hands[1].cards.length;
  const startsCoup = Boolean(waiting) && !inPlay; // so the last coup makes way for it
  const drawnHands = hands.map(({ name, ...hand }) => {
    const { cards, total } = startsCoup ? { cards: [], total: null } : hand;
    const places = Array.from({ length: hand.places }, (_, at) => {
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
  const toCome = waiting ? `Now the suit of the ${waiting}, or the next card.` : `Next: ${next}.`;
  const prompt = isOver ? "The shoe is finished." : toCome;
  if (byId("commentary").textContent !== `${commentary} ${prompt}`) {
    fill(byId("commentary"), `${commentary} `, el("strong", {}, prompt));
  }
}

/** @param {string} card */
function cardFace(card) {
  const [symbol, suit] = SUITS[card.slice(-1)] ?? [];
  const rank = (suit ? card.slice(0, -1) : card).replace("X", "0");
  const name = rank === "0" ? "ten-value card" : rank;
  const look = {
    class: /[dh]$/.test(card) ? "card red" : "card",
    role: "img",
    "aria-label": suit ? `${name} of ${suit}` : name,
  };
  return el("span", look, rank + (symbol ?? ""));
}

/** The fields stay, so that typing in one is never disturbed. @param {Count[]} counts */
function drawCounts(counts) {
  const box = byId("counts");
  if (box.querySelectorAll("input").length !== counts.length) {
    const fields = counts.map(({ rank, label }) => {
      const input = el("input", { id: `count-${rank}`, inputmode: "numeric", autocomplete: "off" });
      input.addEventListener("input", () => editCount(input, rank));
      return el("label", { class: "field" }, label, input);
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
  showGone(counts.filter((count) => count.left < 1).map(({ rank }) => rank));
}

/** The shoe is taken to have started with so many more, or fewer. @param {HTMLInputElement} input @param {string} edited */
function editCount(input, edited) {
  markValid(input);
  if (!/^\s*\d{1,9}\s*$/.test(input.value))
    return input.value && markInvalid(input, "Write a whole number.");
  lastCounts = lastCounts.map((count) => {
    if (count.rank !== edited) return count;
    const start = count.start + Number(input.value) - count.left;
    return { ...count, start, left: Number(input.value), typed: `${edited}=${start}` };
  });
  set({ shoe: lastCounts.map(({ typed }) => typed).join(" ") }, input.id);
}

/** @param {Table} answer */
function askTrend({ finished, bets }) {
  byId("trend").hidden = false;
  if (finished && charted(bets).length) {
    trend.ask("page/trend", { ...terms(), cards: finished, bets: charted(bets) }, TYPING_MS);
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

/** @param {string} key */
function drawPaytableChoices(key) {
  const [{ fields }, state] = [game().bets[key], `pays.${key}`];
  const inShort = (/** @type {string[]} */ pays) => pays.join("; ").replaceAll(" to 1", "");
  const usual = inShort(
    fields.line.map((/** @type {{pays?: string}} */ line) => line.pays ?? "lose"),
  );
  const named = Object.entries(fields.paytables ?? {}).map(([name, { pays }]) => [
    name,
    `${name}: ${inShort(pays)}`,
  ]);
  const buttons = [["", `Usual: ${usual}`], ...named].map(([name, label]) => {
    const look = {
      id: `paytable-named-${name}`,
      class: "slim",
      "aria-pressed": String(get(state) === name),
    };
    return el("button", { ...look, click: () => set({ [state]: name }) }, label);
  });
  fill(byId("paytable-choices"), ...buttons);
  const own = /** @type {HTMLInputElement} */ (byId("own-pays"));
  own.placeholder = `such as ${usual}`;
  if (own !== document.activeElement)
    own.value = named.some(([name]) => name === get(state)) ? "" : get(state);
}

/** @param {Table} answer */
function openPaytable({ options }) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("paytable"));
  const key = get("open");
  if (options && Object.hasOwn(game().bets, key) && get("view") === "live") {
    byId("paytable-title").textContent = game().bets[key].name;
    dialog.dataset.bet = key;
    drawPaytableChoices(key);
    paytable.ask("page/paytable", { ...options, bets: key, ...paysFor([key]) });
    if (!dialog.open) dialog.showModal();
  } else if (dialog.dataset.bet) {
    dialog.close();
    paytable.clear();
    fill(paytable.result);
    document.getElementById(`open-${dialog.dataset.bet}`)?.focus();
    delete dialog.dataset.bet;
  }
}
