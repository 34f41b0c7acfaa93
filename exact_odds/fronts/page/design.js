// Design a bet: its figures as it is typed, a search for its paytable, and its files.

import { asking, Panel, TYPING_MS } from "./api.js";
import { drawForm, NEW_BET, showErrors, storeBet, storedBet } from "./bet_form.js";
import { citation, drawn, table } from "./blocks.js";
import { byId, download, el, fill, focusHeadingOf, inputOf, offer } from "./dom.js";
import { addressWith, game, get, given, rules, set, withoutThousands } from "./state.js";

/** @import { Block, Cited, Fields } from "./api.js" */
/**
 * @typedef {object} Priced
 * @property {Record<string, string>} errors
 * @property {Record<string, string>} notes
 * @property {Block} tiles
 * @property {Block} lines
 * @property {Block[]} blocks
 * @property {boolean} favors
 * @property {{name: string, text: string}} [file] If there are no errors.
 */

const WITH_THE_FILE = "Download the bet file first.";
/** @type {[button: string, question: string, format: string, ending: string][]} */
const DOWNLOADS = [
  ["save-html", "report", "html", ""],
  ["save-xlsx", "report", "xlsx", ""],
  ["prove-py", "proof", "py", "-proof"],
  ["prove-xlsx", "proof", "xlsx", "-proof"],
];

/** @type {Priced["file"]} */
let file;
let reportName = "";

const figures = new Panel("design", showFigures, () => {
  showErrors({});
  fill(byId("design-strip"));
  useFile(undefined);
});
const search = new Panel("search", showPaytables);
const report = new Panel("report", (/** @type {Blob} */ content) => download(content, reportName));

const opening = new Panel("open", (/** @type {{fields: Fields}} */ { fields }) =>
  set({ from: "nothing", bet: JSON.stringify(fields) }),
);

/** @param {File} [chosen] */
export function openBetFile(chosen) {
  opening.clear();
  if (chosen) opening.ask(...asking("page/open", given("game"), chosen));
}

export function start() {
  byId("bet-file").addEventListener("change", (event) => {
    openBetFile(inputOf(event).files?.[0]);
    inputOf(event).value = "";
  });
  byId("start-from").addEventListener("change", (event) =>
    set({ from: inputOf(event).value || "nothing", bet: "" }),
  );
  byId("save-bet").addEventListener(
    "click",
    () => file && download(new Blob([file.text]), file.name),
  );
  for (const [button, question, format, ending] of DOWNLOADS) {
    byId(button).addEventListener("click", () => {
      if (!file) return;
      reportName = file.name.replace(/\.toml$/, `${ending}.${format}`);
      report.clear();
      report.ask(`page/ask/${question}`, { ...rulesOfBet(), bets: file.text, format });
    });
  }
}

function starts() {
  return { ...game().bets, ...game().examples };
}

function startedFrom() {
  return get("from") || (game().draws ? "lucky-6" : "tie");
}

/** @returns {Fields} */
export function bet() {
  const from = startedFrom();
  return (
    storedBet() ?? structuredClone(Object.hasOwn(starts(), from) ? starts()[from].fields : NEW_BET)
  );
}

/** The bet as a request has it. The form keeps its payouts as they were typed. */
export function betAsRead() {
  const fields = bet();
  for (const line of fields.line ?? [])
    if (typeof line.pays === "string") line.pays = withoutThousands(line.pays);
  return fields;
}

/** A bet that is made for certain drawing rules is priced on those; the table keeps its own. */
function rulesOfBet() {
  const { tableau } = bet();
  const amounts = paysAmounts(bet()) && given("stake", "seats");
  return { ...rules(), ...amounts, ...(tableau && { tableau }) };
}

/** Whether its figures hang on the stake and the seats. @param {Fields} fields */
export function paysAmounts(fields) {
  const hasAmounts = fields.line.some((/** @type {Fields} */ line) => line.jackpot || line.envy);
  return hasAmounts || Boolean(get("max_win").trim());
}

/** What to show in place of figures, if the address does not hold a whole bet. */
export function damage() {
  const from = startedFrom();
  if (get("bet") ? storedBet() : from === "nothing" || Object.hasOwn(starts(), from)) return;
  const click = (/** @type {Event} */ event) => {
    focusHeadingOf(inputOf(event));
    set({ bet: "", from: "" });
  };
  const said =
    "The bet in this link is damaged, as when a link is cut short. Ask for the link again.";
  return el(
    "div",
    { class: "notice bad" },
    el("p", {}, said),
    el("button", { click }, "Start afresh"),
  );
}

export function draw() {
  const from = startedFrom();
  const choices = Object.entries(starts()).map(([key, { name }]) => [key, name]);
  offer(
    byId("start-from"),
    [["", "Nothing"], ...choices],
    Object.hasOwn(starts(), from) ? from : "",
  );
  byId("count-it").setAttribute(
    "href",
    addressWith({
      view: "count",
      counted: "designed",
      tags: "",
      trigger: "",
      ...(get("stake") && { count_stake: get("stake") }),
    }),
  );
  drawForm(bet());
  const notice = damage();
  if (notice) return figures.withhold(notice);
  figures.ask("page/design", { ...rulesOfBet(), ...given("stake"), bet: betAsRead() }, TYPING_MS);
  useFile(figures.result.hasAttribute("aria-busy") ? undefined : file, true);
}

/** @param {Priced & Cited} answer */
function showFigures(answer) {
  fill(
    byId("design-strip"),
    answer.file &&
      answer.tiles.rows
        ?.slice(0, 2)
        .map((pair) => pair.join(" "))
        .join(" · "),
  );
  showErrors(answer.errors, answer.notes);
  useFile(answer.file);
  fill(byId("design-citation"), answer.file && citation(answer, WITH_THE_FILE));
  if (!answer.file) {
    const hint = byId("bet-form").querySelector(".error")
      ? "The figures appear once the marked fields are right."
      : "The figures appear once each line says what it pays, and when.";
    return fill(byId("design-figures"), el("p", { class: "hint" }, hint));
  }
  const summary = el("summary", {}, "All statistics, and exact fractions");
  fill(
    byId("design-figures"),
    drawn(answer.tiles),
    answer.favors && el("p", { class: "notice" }, "▲ This bet favors the bettor."),
    drawn(answer.lines),
    el("details", { class: "more" }, summary, ...answer.blocks.map(drawn)),
  );
}

/**
 * The downloads and the search are of the bet as last priced, so they wait while it changes.
 * @param {Priced["file"]} priced
 * @param {boolean} isComing
 */
function useFile(priced, isComing = false) {
  file = priced;
  for (const button of ["save-bet", ...DOWNLOADS.map(([id]) => id)])
    byId(button).setAttribute("aria-disabled", String(!file));
  search.result.inert = !file;
  if (file && get("edge").trim()) {
    search.ask(
      "page/search",
      { ...rulesOfBet(), ...given("edge", "within"), bets: file.text },
      TYPING_MS,
    );
  } else if (file || !isComing) {
    search.clear();
    fill(
      search.result,
      el(
        "p",
        { class: "hint" },
        "Give a target, and this lists paytables in round numbers that come near it.",
      ),
    );
  }
}

/** @param {{table: Block, choices: Fields[][]} & Cited} answer */
function showPaytables(answer) {
  const button = (/** @type {number} */ row) => {
    const click = () => {
      storeBet({ ...bet(), line: answer.choices[row] });
      focusHeadingOf(figures.result);
    };
    return el("button", { class: "slim", "aria-label": `Use paytable ${row + 1}`, click }, "Use");
  };
  fill(
    search.result,
    table(answer.table, button),
    el("p", { class: "hint" }, "Payouts are to 1 unless marked."),
    citation(answer, WITH_THE_FILE),
  );
}
