// A bet as a form. In the address it is JSON, shaped like the bet's file, with text for values.

import { byId, el, fill, inputOf, markInvalid, markValid, sentence } from "./dom.js";
import { game, get, set } from "./state.js";

/** @import { Fields } from "./api.js" */

export const NEW_BET = { name: "My bet", line: [{ name: "Win", when: "", pays: "" }] };
const MULTIPLIERS =
  "Before the deal, some of the 52 cards are struck, and each gets a multiplier. A weight says how often, against the rest of its list.";
const ABOUT = ["rule", "source"];

let drawnFrom = "";

/** @returns {Fields | undefined} Nothing if the address holds no bet, or a broken one. */
export function storedBet() {
  try {
    const bet = JSON.parse(get("bet"));
    const hasLines = bet.line.every((/** @type {unknown} */ line) => line instanceof Object);
    return hasLines && bet.line.length ? bet : undefined;
  } catch {
    return undefined;
  }
}

/** @param {string} key @param {unknown} value */
function isFromTheCatalog(key, value) {
  return Object.values(game().bets).some(
    ({ fields }) => JSON.stringify(fields[key]) === JSON.stringify(value),
  );
}

/** @param {Fields} bet @param {string} typedIn */
export function storeBet(bet, typedIn = "") {
  // What the catalog says of a bet is true only of the bet as it was.
  for (const key of [
    ...(ABOUT.includes(typedIn) ? [] : ABOUT),
    "other_names",
    "family",
    "paytables",
  ]) {
    if (!isFromTheCatalog(key, bet[key])) continue;
    delete bet[key];
    if (ABOUT.includes(key)) /** @type {HTMLInputElement} */ (byId(`bet-${key}`)).value = "";
  }
  if (typedIn) drawnFrom = JSON.stringify(bet); // the form already shows it
  set({ bet: JSON.stringify(bet) }, typedIn);
}

/** "2=50 3=25" and { 2: 50, 3: 25 } @param {unknown} value */
function asText(value) {
  if (!(value instanceof Object)) return String(value ?? "");
  return Object.entries(value)
    .map((pair) => pair.join("="))
    .join(" ");
}

/**
 * @param {Fields} bet
 * @param {string} path Such as line.0.when.
 * @param {string} label
 * @param {string} [example]
 */
function field(bet, path, label, example) {
  const steps = path.split(".");
  const key = steps.pop() ?? "";
  const isCode = ["when", "offered"].includes(key);
  const isLong = isCode || ABOUT.includes(key);
  const input = el(isLong ? "textarea" : "input", {
    id: `bet-${path}`,
    class: isCode && "code",
    placeholder: example && `such as ${example}`,
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    input: (event) => {
      const owner = steps.reduce((part, step) => (part[step] ??= {}), bet);
      owner[key] = inputOf(event).value;
      input.dataset.edited = "";
      if (!owner[key].trim()) delete owner[key];
      storeBet(bet, path);
    },
  });
  input.value = asText(steps.reduce((part, step) => part?.[step], bet)?.[key]);
  return el("label", { class: isLong ? "field wide" : "field" }, label, input);
}

/** @param {string} title @param {boolean} open @param {Node[]} fields */
function more(title, open, ...fields) {
  return el(
    "details",
    { class: "more", open },
    el("summary", {}, title),
    el("div", { class: "fields" }, ...fields),
  );
}

/** The lines, and each further paytable, which must move with them. @param {Fields} bet */
function byLine(bet) {
  if (isFromTheCatalog("paytables", bet.paytables)) return [bet.line]; // they will be dropped
  return [bet.line, ...Object.values(bet.paytables).map(({ pays }) => pays)];
}

/** @param {Fields} bet @param {number} place */
function lineForm(bet, place) {
  const [line, path, title] = [bet.line[place], `line.${place}`, `Line ${place + 1}`];
  const button = (
    /** @type {string} */ text,
    /** @type {boolean} */ disabled,
    /** @type {() => number} */ change,
  ) => {
    const click = (/** @type {Event} */ event) => {
      if (/** @type {MouseEvent} */ (event).detail > 1) return; // the next line has moved under it
      const focused = change();
      storeBet(bet);
      byId(`bet-line.${focused}.name`).focus();
    };
    return el(
      "button",
      { class: "link", disabled, "aria-label": `${text}: ${title}`, click },
      text,
    );
  };
  const up = button("Move up", !place, () => {
    for (const list of byLine(bet)) list.splice(place - 1, 0, ...list.splice(place, 1));
    return place - 1;
  });
  const remove = button("Remove", bet.line.length < 2, () => {
    for (const list of byLine(bet)) list.splice(place, 1);
    return Math.max(place - 1, 0);
  });
  const commission = el("input", {
    type: "checkbox",
    checked: Boolean(line.commission),
    change: (event) => {
      line.commission = inputOf(event).checked;
      storeBet(bet, `${path}.commission`);
    },
  });
  return el(
    "div",
    { class: "line", role: "group", "aria-label": title },
    el("div", { class: "bar" }, el("h3", {}, title), el("div", { class: "actions" }, up, remove)),
    el(
      "div",
      { class: "fields" },
      field(bet, `${path}.name`, "Name"),
      field(bet, `${path}.pays`, "Pays", "8 to 1"),
      field(bet, `${path}.when`, "When", "banker.total == 6"),
    ),
    line.pays === "tie_pays" &&
      el("p", { class: "hint" }, "This follows “Tie pays” under Table rules."),
    el("div", { id: `bet-${path}`, "aria-live": "polite" }),
    more(
      "Commission, jackpot and more",
      ["commission", "loses", "jackpot", "envy", "multiplied_by"].some((key) => line[key]),
      field(bet, `${path}.loses`, "Loses only", "1/2"),
      field(bet, `${path}.jackpot`, "Share of the jackpot", "100%"),
      field(bet, `${path}.envy`, "Envy, to each other bettor", "50"),
      field(bet, `${path}.multiplied_by`, "Multiplied by", "player"),
      el("label", { class: "check" }, commission, "Takes commission"),
    ),
  );
}

/** Not while the form is itself the source of the change, which would move the caret. @param {Fields} bet */
export function drawForm(bet) {
  if (drawnFrom === JSON.stringify(bet)) return;
  drawnFrom = JSON.stringify(bet);
  const add = () => {
    for (const list of byLine(bet)) list.push(list === bet.line ? {} : "lose");
    storeBet(bet);
    byId(`bet-line.${bet.line.length - 1}.name`).focus();
  };
  const unlock = () => {
    delete bet.tableau;
    storeBet(bet);
    byId("bet-name").focus();
  };
  fill(
    byId("bet-form"),
    el("div", { class: "fields" }, field(bet, "name", "Name of the bet")),
    bet.tableau &&
      el(
        "p",
        { class: "hint" },
        `This bet is always priced on the ${bet.tableau} drawing rules. `,
        el("button", { class: "slim", click: unlock }, "Use the table's rules"),
      ),
    el(
      "p",
      { class: "hint" },
      "The first line that matches pays. If none does, the bet loses. Write push to return the stake.",
    ),
    ...bet.line.map((/** @type {Fields} */ _, /** @type {number} */ place) => lineForm(bet, place)),
    el("div", { class: "actions" }, el("button", { click: add }, "Add a line")),
    el("div", { id: "bet-", "aria-live": "polite" }),
    more(
      "A fee, multipliers, or a limited offer",
      ["fee", "multipliers", "offered"].some((key) => bet[key]),
      field(bet, "fee", "Fee", "20%"),
      field(bet, "multipliers.cards", "Cards struck = weight", "1=1 2=1 3=1"),
      field(bet, "multipliers.times", "Multiplier = weight", "2=50 3=25 8=5"),
      el("p", { class: "hint" }, MULTIPLIERS),
      field(bet, "offered", "Offered only when", "player.initial == 5"),
    ),
    more(
      "Its rule in words, and its source",
      true,
      field(bet, "rule", "Rule"),
      field(bet, "source", "Source"),
      el(
        "p",
        { class: "hint" },
        "The report quotes these. The catalog's own are dropped once the bet changes.",
      ),
    ),
  );
}

/** @param {Record<string, string>} errors By a field's path, or a line's. @param {Record<string, string>} notes */
export function showErrors(errors, notes = {}) {
  const form = byId("bet-form");
  for (const input of form.querySelectorAll("[aria-invalid]")) markValid(input);
  for (const slot of form.querySelectorAll("[aria-live]")) fill(slot);
  for (const [path, message] of Object.entries({ ...notes, ...errors })) {
    const place = document.getElementById(`bet-${path}`) ?? byId("bet-");
    const isStillToFill =
      /\.(when|pays)$/.test(path) && place.matches(":placeholder-shown:not([data-edited])");
    if (isStillToFill) continue;
    if (place.matches("input, textarea")) markInvalid(place, message);
    else fill(place, el("p", { class: path in errors ? "error" : "notice" }, sentence(message)));
  }
}
