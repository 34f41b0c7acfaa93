// Cards in, by touch or by keyboard. A suit follows its rank, and may be left out.

import { post } from "./api.js";
import { byId, el, fill } from "./dom.js";
import { get, rules, set, words } from "./state.js";

const RANKS = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];
const ANY_TEN = "0";
/** @type {Record<string, string[]>} */
export const SUITS = {
  c: ["♣", "clubs"],
  d: ["♦", "diamonds"],
  h: ["♥", "hearts"],
  s: ["♠", "spades"],
};
/** @type {Record<string, string>} */
const OTHER_KEYS = { 1: "A", T: "10" };
/** @type {Record<string, string>} */
const SPOKEN = { A: "Ace", J: "Jack", Q: "Queen", K: "King" };
const TEXT_FIELD = "input:not([type=checkbox]), textarea";
const AS_STORED = /^(10|[02-9AJQKX])[cdhs]?$/;
const TEN_OR_TWO_CARDS =
  "1 then 0 dealt an ace and a ten-value card. If you meant one ten, undo both and press T.";

let lastKey = "";
const REFUSAL_MS = 5000;
let [heldUntil, clearing] = [0, 0];
let wasRefused = false;
/**
 * The keys that the library has yet to pass, each with its card's place and what stood there.
 * Only one of these is ever taken back.
 * @type {{place: number, before?: string}[]}
 */
let unchecked = [];
/** The shoe and its cards as the keypad last left them. */
let keyedShoe = "";
/** Key presses that wait for pasted cards to be split. @type {((cards: string[]) => void)[]} */
const waiting = [];

/** @param {string} card */
function lacksSuit(card) {
  return [...RANKS, ANY_TEN, "X"].includes(card);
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

/** @param {string} cards */
function shoeWith(cards) {
  return JSON.stringify([rules(), get("remove"), cards]);
}

/** Keys that came before any other change are earlier input, like the rest. */
function uncheckedKeys() {
  return keyedShoe === shoeWith(get("cards")) ? unchecked : [];
}

/** @param {string[]} cards @param {typeof unchecked} keys @param {Record<string, string>} [more] */
function store(cards, keys, more) {
  [unchecked, keyedShoe] = [keys, shoeWith(cards.join(" "))];
  // A rank and its suit are one step for Back.
  set({ cards: cards.join(" "), ...more }, `card ${cards.length}`);
}

/** @param {string} rank @param {string} [notice] */
function deal(rank, notice) {
  withCards((cards) => {
    // In other links and in pasted cards, a 10 may have been typed for any ten-value card.
    const isFirstTen = rank === "10" && !cards.includes("10");
    const keys = [...uncheckedKeys(), { place: cards.length }];
    store([...cards, rank], keys, isFirstTen ? { tens: "exact" } : {});
    say(notice);
  });
}

/**
 * Take in the library's word on the first `checked` cards. If the shoe cannot give one of them, the
 * key that has just dealt it is taken back; any other card stays, with a message.
 * @param {{message: string, place: number, lacks_rank: boolean} | null} refused
 * @param {number} checked
 */
export function judge(refused, checked) {
  const keys = uncheckedKeys();
  const key = keys.filter(({ place }) => place === refused?.place).at(refused?.lacks_rank ? 0 : -1);
  if (refused && key) return takeBack(key, refused.message);
  unchecked = keys.filter(({ place }) => place >= checked);
  if (refused)
    say(
      `${refused.message} for card ${refused.place + 1}, so the figures stop before it. Every card` +
        " is kept: change the shoe back, or correct the cards under The shoe.",
    );
}

/** @param {(typeof unchecked)[number]} key @param {string} message */
function takeBack(key, message) {
  const cards = words("cards");
  const [isRank, isLast] = [!key.before, key.place === cards.length - 1];
  cards.splice(key.place, 1, ...(key.before ? [key.before] : []));
  const moved = (/** @type {number} */ place) => place - Number(isRank && place > key.place);
  const others = unchecked.filter((other) => (isRank ? other.place !== key.place : other !== key));
  store(
    cards,
    others.map((other) => ({ ...other, place: moved(other.place) })),
  );
  say(`${message}, so that ${isRank ? "card was not dealt" : "suit was not given"}.`);
  wasRefused = isRank && isLast;
  heldUntil = performance.now() + REFUSAL_MS;
}

/** Until the next change, but a refusal stays long enough for a fast typist to see. @param {string} [text] */
export function say(text) {
  wasRefused = false;
  clearTimeout(clearing);
  const rest = heldUntil - performance.now();
  if (!text && rest > 0) return void (clearing = setTimeout(fill, rest, byId("keypad-note")));
  fill(byId("keypad-note"), text && el("p", { class: "notice" }, text));
}

/** @param {string} suit */
function addSuit(suit) {
  withCards((cards) => {
    const before = cards.pop() ?? "";
    const rank = before.replace(/[cdhs]$/, "");
    // After a refused rank, the suit would go to the card before it.
    if (!lacksSuit(rank) || wasRefused) return;
    const notice = byId("keypad-note").textContent;
    store([...cards, rank + suit], [...uncheckedKeys(), { place: cards.length, before }]);
    say(notice ?? "");
  });
}

function undo() {
  withCards((cards) => {
    const kept = cards.slice(0, -1);
    unchecked = uncheckedKeys().filter(({ place }) => place < kept.length);
    keyedShoe = shoeWith(kept.join(" "));
    set({ cards: kept.join(" ") });
  });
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
  if (RANKS.includes(rank) || rank === ANY_TEN) {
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
      { class: "word long", click: () => set({ cards: "", remove: "", shoe: "", tens: "" }) },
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
