// More: a form for any question, from its declaration. Nothing here knows one by name.

import { asking, chooseAgain, Panel, TYPING_MS } from "./api.js";
import { citation, drawn } from "./blocks.js";
import {
  byId,
  download,
  el,
  fill,
  focusHeadingOf,
  inputOf,
  markFoldedValues,
  offer,
  plainName,
} from "./dom.js";
import {
  game,
  get,
  parts,
  paysFor,
  repriced,
  rules,
  set,
  showValue,
  withPlainAmount,
} from "./state.js";

/** @import { Block, Cited } from "./api.js" */
/** @typedef {{keyword: string, label: string, help: string, kind: string, required: boolean, repeatable: boolean, choices?: string[]}} Field */
/** @typedef {{topic: string, summary: string, help: string, fields: Field[], ready: Record<string, Record<string, string>>}} Question */

const PREFIX = "q.";
const FIELDS_IN_FRONT = 4;

/** @type {Record<string, Question> | undefined} */
let questions;
let drawnFor = "";
/** @type {File | undefined} */
let file;

const panel = new Panel("more", show);
const listing = new Panel("questions", learn);

export function start() {
  byId("ask").addEventListener("change", (event) => set({ ask: inputOf(event).value }));
}

/** @param {{topics: string[], questions: Record<string, Question>}} answer */
function learn(answer) {
  questions = answer.questions;
  const groups = answer.topics.map((label) => {
    const own = Object.entries(answer.questions).filter(([, { topic }]) => topic === label);
    const options = own.map(([value, { summary }]) => el("option", { value }, summary));
    return options.length > 0 && el("optgroup", { label }, ...options);
  });
  fill(byId("ask"), ...groups);
  fill(byId("ready-questions"), ...answer.topics.map(readyQuestions));
  byId("ready").toggleAttribute("open", !/[#&](ask|q\.\w+)=/.test(location.hash));
  draw();
}

/** @param {string} topic */
function readyQuestions(topic) {
  const buttons = Object.entries(questions ?? {}).flatMap(([name, question]) =>
    Object.entries(question.topic === topic ? question.ready : {}).map(([title, values]) => {
      const click = () => {
        const form = question.fields.map(({ keyword }) => [
          PREFIX + keyword,
          values[keyword] ?? "",
        ]);
        byId("ready").removeAttribute("open");
        drawnFor = "";
        set({ ask: name, ...Object.fromEntries(form) });
        draw();
        focusHeadingOf(panel.result);
      };
      return el("li", {}, el("button", { class: "link", click }, title));
    }),
  );
  return buttons.length > 0 && el("div", {}, el("h2", {}, topic), el("ul", {}, ...buttons));
}

/**
 * What a field holds, as the library reads it: without the quotes that a hint puts around an
 * example, and with the key of a bet that is called by its name.
 * @param {Field} field
 */
function valueOf({ keyword, kind, repeatable }) {
  const key = PREFIX + keyword;
  if (kind === "switch") return Boolean(get(key));
  const texts = (repeatable ? parts(key) : [get(key).trim()]).map((text) => {
    const bare = text.replace(/^["“]([^"“”]*)["”]$/, "$1");
    const named = Object.entries(game().bets).find(
      ([, bet]) => plainName(bet.name) === plainName(bare),
    );
    return keyword === "bets" && named && !Object.hasOwn(game().bets, bare) ? named[0] : bare;
  });
  return texts.length > 1 ? texts : texts[0];
}

/** @param {Field} field */
function isTableRule({ keyword }) {
  return Boolean(document.querySelector(`#rules [data-state="${keyword}"]`));
}

/** @param {Field} field */
function control({ keyword, label, help, kind, repeatable, choices }) {
  const key = PREFIX + keyword;
  const input = el(choices ? "select" : "input", {
    id: key,
    type: { switch: "checkbox", file: "file" }[kind],
    "data-field": keyword,
    list: keyword === "bets" && "bet-names",
    autocomplete: "off",
    autocapitalize: "off",
    input: (event) => {
      const { value, checked, files } = inputOf(event);
      if (kind === "amount")
        return withPlainAmount(inputOf(event), (plain) => set({ [key]: plain }, key));
      if (kind !== "file")
        return set({ [key]: kind === "switch" ? (checked ? "true" : "") : value }, key);
      [file] = files ?? [];
      set({ [key]: file?.name ?? "" });
      draw();
    },
  });
  const hint = el("p", { class: "hint" }, help, repeatable && " Put ; between several.");
  if (kind === "switch") return [el("label", { class: "check" }, input, label), hint];
  const guide = kind === "condition" && !isShared({ keyword }) ? [conditionHelp()] : [];
  return [el("label", { class: "field wide" }, label, input), hint, ...guide];
}

function conditionHelp() {
  const copy = /** @type {Element} */ (byId("condition-help").cloneNode(true));
  copy.removeAttribute("id");
  return copy;
}

/** @param {Question} question */
function drawForm({ help, fields }) {
  const own = fields.filter((field) => !isTableRule(field));
  const shared = new Set(fields.filter(isShared));
  const front = own.filter(
    (field, at) =>
      field.required || (at < FIELDS_IN_FRONT && !shared.has(field)) || field.keyword === "bets",
  );
  const group = (/** @type {Field[]} */ some) =>
    el("div", { class: "fields" }, ...some.flatMap(control));
  const rest = own.filter((field) => !front.includes(field));
  const open = rest.some(({ keyword }) => get(PREFIX + keyword));
  byId("question-form").replaceChildren();
  fill(
    byId("question-form"),
    help && el("p", { class: "hint" }, help),
    el("datalist", { id: "bet-names" }),
    group(front),
    rest.length > 0 &&
      el("details", { class: "more", open }, el("summary", {}, "Other options"), group(rest)),
  );
}

/** Most questions take it, so it is seldom what this one is about. @param {{keyword: string}} field */
function isShared({ keyword }) {
  const all = Object.values(questions ?? {});
  const taking = all.filter(({ fields }) => fields.some((each) => each.keyword === keyword));
  return 2 * taking.length > all.length;
}

export function draw() {
  if (!questions) return listing.ask("page/questions", {});
  const name = Object.hasOwn(questions, get("ask")) ? get("ask") : Object.keys(questions)[0];
  const { fields } = questions[name];
  /** @type {HTMLSelectElement} */ (byId("ask")).value = name;
  if (drawnFor !== name) {
    [drawnFor, file] = [name, undefined];
    drawForm(questions[name]);
  }
  /** @type {Record<string, unknown>} */
  const request = {};
  offer(
    byId("bet-names"),
    Object.entries(game().bets).map(([key, { name }]) => [key, name]),
  );
  for (const field of fields) {
    const { keyword, kind, choices } = field;
    const key = PREFIX + keyword;
    const input = /** @type {HTMLInputElement | null} */ (document.getElementById(key));
    if (input && choices) {
      // A link may hold a spelling that is not on the menu.
      const words = [...new Set(["", ...choices, get(key)])];
      offer(
        input,
        words.map((word) => [word, word || (field.required ? "Choose" : "The usual")]),
      );
    }
    if (input && kind !== "file") showValue(input, get(key));
    const value = valueOf(field) || rules()[keyword];
    if (value && kind !== "file") request[keyword] = value;
  }
  markFoldedValues();
  const [title] =
    Object.entries(questions[name].ready).find(([, values]) =>
      fields.every(({ keyword }) => get(PREFIX + keyword) === (values[keyword] ?? "")),
    ) ?? [];
  byId("answer-title").textContent = title ?? "The answer";
  const staked = [request.bets ?? [], parts(`${PREFIX}wagers`)].flat().map(String);
  const keys = get(`${PREFIX}log`) ? repriced() : staked.map((text) => text.split("=")[0].trim());
  const { pays } = paysFor(keys); // those chosen under Live odds, unless the form gives others
  if (pays && fields.some(({ keyword }) => keyword === "max_win")) request.pays ??= pays;
  if (!game().draws && !fields.some(({ keyword }) => keyword === "game")) {
    const reason = `This is not about ${game().name}. Choose Punto banco under Table rules.`;
    return panel.withhold(el("p", { class: "hint" }, reason));
  }
  const lost = fields.find(({ keyword, kind }) => kind === "file" && get(PREFIX + keyword));
  if (lost && !file) {
    const key = PREFIX + lost.keyword;
    const drop = el("button", { class: "slim", click: () => set({ [key]: "" }) }, "Leave it out");
    return panel.withhold(el("p", { class: "notice" }, `${chooseAgain(get(key))} `, drop));
  }
  const missing = fields.filter(
    ({ keyword, kind, required }) => required && (kind === "file" ? !file : !request[keyword]),
  );
  if (missing.length) {
    const labels = missing.map(({ label }) => `“${label}”`).join(" and ");
    return panel.withhold(el("p", { class: "hint" }, `Fill in ${labels}.`));
  }
  panel.ask(...asking(`page/ask/${name}`, request, file), TYPING_MS);
}

/** @param {Blob | ({blocks: Block[]} & Cited)} answer */
function show(answer) {
  if (!(answer instanceof Blob))
    return fill(panel.result, ...answer.blocks.map(drawn), citation(answer));
  const asText = answer.type.startsWith("text/html") ? "html" : "py";
  const name = `${drawnFor}.${answer.type.startsWith("text/") ? asText : "xlsx"}`;
  fill(panel.result, el("button", { click: () => download(answer, name) }, `Download ${name}`));
}
