// Cards in, by touch or by keyboard. A suit follows its rank, and may be left out.

import { byId, el, fill } from "./dom.js";
import { get, set, words } from "./state.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
/** @type {Record<string, string[]>} */
export const SUITS = {
  c: ["♣", "clubs"],
  d: ["♦", "diamonds"],
  h: ["♥", "hearts"],
  s: ["♠", "spades"],
};
/** @type {Record<string, string>} */
const OTHER_KEYS = { 1: "A", 0: "10", T: "10" };
/** @type {Record<string, string>} */
const SPOKEN = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };

let lastKey = "";

/** @param {string} card */
function lacksSuit(card) {
  return RANKS.includes(card);
}

/** The last rank, if every card before it has a suit. To price it alone would lose the suit bets. */
export function awaitingSuit() {
  const cards = words("cards");
  const last = cards.pop() ?? "";
  return cards.length && lacksSuit(last) && cards.every((card) => /[cdhs]$/.test(card)) ? last : "";
}

/** @param {string[]} cards */
function store(cards) {
  set({ cards: cards.join(" ") }, `card ${cards.length}`); // a rank and its suit are one step for Back
}

/** @param {string} rank */
function deal(rank) {
  if (byId(`key-${rank}`).getAttribute("aria-disabled") !== "true")
    return store([...words("cards"), rank]);
  say(`No ${SPOKEN[rank] ?? rank} is left in the shoe, so that card was not dealt.`);
}

/** Until the next change. @param {string} [text] */
export function say(text) {
  fill(byId("keypad-note"), text && el("p", { class: "notice" }, text));
}

/** @param {string} suit */
function addSuit(suit) {
  const cards = words("cards");
  const rank = cards.pop()?.replace(/[cdhs]$/, "") ?? "";
  // After a refused rank, the suit would go to the card before it.
  if (lacksSuit(rank) && !byId("keypad-note").hasChildNodes()) store([...cards, rank + suit]);
}

function undo() {
  set({ cards: words("cards").slice(0, -1).join(" ") });
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const inField = /** @type {Element} */ (event.target).closest(
    "input:not([type=checkbox]), select, textarea",
  );
  if (
    inField ||
    get("view") !== "live" ||
    get("open") ||
    event.ctrlKey ||
    event.metaKey ||
    event.altKey
  )
    return;
  const key = event.key.toUpperCase();
  const rank = OTHER_KEYS[key] ?? key;
  if (lastKey === "1" && key === "0" && words("cards").at(-1) === "A")
    store([...words("cards").slice(0, -1), "10"]);
  else if (RANKS.includes(rank)) deal(rank);
  else if (Object.hasOwn(SUITS, key.toLowerCase())) addSuit(key.toLowerCase());
  else if (event.key === "Backspace") undo();
  else return void (lastKey = "");
  lastKey = key;
  event.preventDefault();
}

export function startKeypad() {
  fill(
    byId("keypad"),
    ...RANKS.map((rank) =>
      el(
        "button",
        { id: `key-${rank}`, "aria-label": SPOKEN[rank], click: () => deal(rank) },
        rank,
      ),
    ),
    el("button", { class: "word", click: undo }, "Undo"),
    ...Object.entries(SUITS).map(([suit, [symbol, name]]) =>
      el(
        "button",
        {
          class: "dh".includes(suit) && "red",
          "aria-label": `of ${name}`,
          click: () => addSuit(suit),
        },
        symbol,
      ),
    ),
    el(
      "button",
      { class: "word long", click: () => set({ cards: "", remove: "", shoe: "" }) },
      "New shoe",
    ),
  );
  addEventListener("keydown", onKey);
}

/** @param {string[]} gone The ranks of which none is left. */
export function showGone(gone) {
  for (const rank of RANKS)
    byId(`key-${rank}`).setAttribute("aria-disabled", String(gone.includes(rank)));
}
