// Cards in, by touch or by keyboard. A suit follows its rank, and may be left out.

import { post } from "./api.js";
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
const TEXT_FIELD = "input:not([type=checkbox]), textarea";
const AS_STORED = /^(10|[02-9AJQK])[cdhs]?$/;
const TEN_OR_TWO_CARDS =
  "1 then 0 dealt an ace and a ten. If you meant one ten, undo both and press 0 or T.";

let lastKey = "";
let wasRefused = false;
/** The cards as the keypad last left them. */
let keyed = "";
/** Key presses that wait for pasted cards to be split. @type {((cards: string[]) => void)[]} */
const waiting = [];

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

/** Text that was typed or pasted is first split by the library. @param {(cards: string[]) => void} change */
async function withCards(change) {
  if (!waiting.length && words("cards").every((card) => AS_STORED.test(card)))
    return change(words("cards"));
  if (waiting.push(change) > 1) return;
  try {
    const { cards } = await (await post("page/cards", { cards: get("cards") })).json();
    set({ cards: cards.join(" ") });
    for (const each of waiting) each(words("cards"));
  } catch {
    say("That key did nothing: the cards dealt, under The shoe, could not be read.");
  }
  waiting.length = 0;
}

/** @param {string[]} cards */
function store(cards) {
  keyed = cards.join(" ");
  set({ cards: keyed }, `card ${cards.length}`); // a rank and its suit are one step for Back
}

/** @param {string} rank @param {string} [notice] */
function deal(rank, notice) {
  withCards((cards) => {
    store([...cards, rank]);
    say(notice);
  });
}

/**
 * The library found a card that the shoe cannot give. A key is taken back; pasted cards are left.
 * @param {{message: string, place: number, cards: string[], keeps_rank: boolean}} refused
 */
export function refuse({ message, place, cards, keeps_rank: keepsRank }) {
  if (get("cards") !== keyed)
    return say(
      `${message} for card ${place}, so the figures stop before it. Undo, or correct it under The shoe.`,
    );
  const isLast = place === words("cards").length;
  store([...cards, awaitingSuit()].filter(Boolean));
  say(`${message}, so that ${keepsRank ? "suit was not given" : "card was not dealt"}.`);
  wasRefused = isLast && !keepsRank;
}

/** Until the next change. @param {string} [text] */
export function say(text) {
  wasRefused = false;
  fill(byId("keypad-note"), text && el("p", { class: "notice" }, text));
}

/** @param {string} suit */
function addSuit(suit) {
  withCards((cards) => {
    const rank = cards.pop()?.replace(/[cdhs]$/, "") ?? "";
    // After a refused rank, the suit would go to the card before it.
    if (!lacksSuit(rank) || wasRefused) return;
    const notice = byId("keypad-note").textContent;
    store([...cards, rank + suit]);
    say(notice ?? "");
  });
}

function undo() {
  withCards((cards) => set({ cards: cards.slice(0, -1).join(" ") }));
}

function isDealing() {
  return get("view") === "live" && !get("open");
}

/** A control that kept the focus would take a Space or an Enter between cards as a press. */
function leaveControl() {
  /** @type {HTMLElement | null} */ (document.activeElement)?.blur();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (!isDealing() || event.ctrlKey || event.metaKey || event.altKey) return;
  const target = /** @type {Element} */ (event.target);
  const key = event.key.toUpperCase();
  const rank = OTHER_KEYS[key] ?? key;
  const isLeaving = key === "ENTER" && target.matches(`${TEXT_FIELD}, select`);
  const wouldScroll = key === " " && target === document.body && lastKey !== "";
  if (target.matches(TEXT_FIELD) && !isLeaving) return;
  if (event.repeat && key !== "TAB" && !key.startsWith("ARROW")) return event.preventDefault();
  if (RANKS.includes(rank)) {
    const followsAce = lastKey === "1" && key === "0" && !wasRefused;
    deal(rank, followsAce ? TEN_OR_TWO_CARDS : "");
  } else if (Object.hasOwn(SUITS, key.toLowerCase())) addSuit(key.toLowerCase());
  else if (key === "BACKSPACE") undo();
  else if (!isLeaving && !wouldScroll) return void (lastKey &&= key);
  lastKey = key;
  leaveControl();
  event.preventDefault();
}

/** @param {MouseEvent} event `detail` is 0 when the keyboard made the click. */
function onClick({ detail }) {
  if (detail && isDealing() && !document.activeElement?.matches(`${TEXT_FIELD}, select`))
    leaveControl();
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
  addEventListener("click", onClick);
}

/** Only a hint: such a key still works, in case an Undo is under way. @param {string[]} gone */
export function showGone(gone) {
  for (const rank of RANKS) byId(`key-${rank}`).classList.toggle("gone", gone.includes(rank));
}
