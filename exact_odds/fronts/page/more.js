// More: a form for any question, from its declaration. Nothing here knows one by name.

import { asking, chooseAgain, Panel, TYPING_MS } from "./api.js";
import { citation, drawn } from "./blocks.js";
import { byId, download, el, fill, inputOf } from "./dom.js";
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
/** @typedef {{keyword: string, label: string, help: string, kind: string, required: boolean, repeatable: boolean}} Field */
/** @typedef {{topic: string, summary: string, help: string, fields: Field[]}} Question */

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
  draw();
}

/** @param {Field} field */
function isTableRule({ keyword }) {
  return Boolean(document.querySelector(`#rules [data-state="${keyword}"]`));
}

/** @param {Field} field */
function control({ keyword, label, help, kind, repeatable }) {
  const key = PREFIX + keyword;
  const input = el("input", {
    id: key,
    type: { switch: "checkbox", file: "file" }[kind],
    "data-field": keyword,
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
  return [el("label", { class: "field wide" }, label, input), hint];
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
    group(front),
    rest.length > 0 &&
      el("details", { class: "more", open }, el("summary", {}, "Other options"), group(rest)),
  );
}

/** Most questions take it, so it is seldom what this one is about. @param {Field} field */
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
  for (const { keyword, kind, repeatable } of fields) {
    const [key, input] = [PREFIX + keyword, document.getElementById(PREFIX + keyword)];
    if (input instanceof HTMLInputElement && kind !== "file") {
      showValue(input, get(key));
    }
    const typed = kind === "switch" ? Boolean(get(key)) : get(key).trim();
    const value =
      typed && repeatable && parts(key).length > 1 ? parts(key) : typed || rules()[keyword];
    if (value && kind !== "file") request[keyword] = value;
  }
  const staked = [...parts(`${PREFIX}bets`), ...parts(`${PREFIX}wagers`)];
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
