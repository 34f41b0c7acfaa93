// Check a log: a file in, and the verdict.

import { Panel, TYPING_MS } from "./api.js";
import { citation, drawn } from "./blocks.js";
import { byId, el, fill, focusHeadingOf, inputOf } from "./dom.js";
import { get, given, rules, set } from "./state.js";

/** @import { Block, Cited } from "./api.js" */
/** @typedef {{refusal: string, suggested: {columns: string[], card_order: string}}} Refused */
/** @typedef {{verdict: string, level: string, blocks: Block[]} & Cited} Audited */

const MOST_BYTES = 100_000_000;
/** A mark and a look, by level. @type {Record<string, string[]>} */
const LOOKS = {
  clean: ["✓", "good"],
  partial: ["?", ""],
  suspect: ["!", ""],
  faulty: ["✕", "bad"],
};

/** A file cannot go in the address; only its name does. @type {Map<string, File>} */
const files = new Map();
const panel = new Panel("audit", show);

export function start() {
  byId("log-file").addEventListener("change", (event) => {
    take(inputOf(event).files?.[0]);
    inputOf(event).value = ""; // so that the same file, once mended, can be chosen again
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      const { dataTransfer } = /** @type {DragEvent} */ (event);
      if (!dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser would leave the page to show the file
      byId("drop").classList.toggle("over", name === "dragover");
      if (name === "drop") take(dataTransfer.files[0]);
    });
  }
}

/** @param {File | undefined} file */
function take(file) {
  if (!file) return;
  const isAnother = get("log") !== "" && get("log") !== file.name;
  files.set(file.name, file);
  set({
    view: "audit",
    log: file.name,
    ...(isAnother && { columns: "", rows: "", card_order: "", pattern: "" }),
  });
  draw();
}

export function draw() {
  const [name, file] = [get("log"), files.get(get("log"))];
  byId("drop-name").textContent = file
    ? `${name}: drop or choose another`
    : "Drop a log here, or choose a file";
  const options = given("rows", "card_order", "pattern", "chip");
  if (get("columns") || Object.keys(options).length) byId("reading").setAttribute("open", "");
  if (!file || file.size > MOST_BYTES) {
    let hint =
      "Each coup is replayed against the table rules, its bets are settled again, and the shuffle is tested.";
    if (name)
      hint = file
        ? `${name} is over 100 MB. Use baccarat-odds audit for it.`
        : `An address cannot hold a file. Choose ${name} again.`;
    panel.clear();
    return fill(panel.result, el("p", { class: name ? "notice" : "hint" }, hint));
  }
  const query = new URLSearchParams({ name, ...rules(), ...options });
  for (const column of get("columns").split(";"))
    if (column.trim()) query.append("columns", column.trim());
  panel.ask(`page/audit?${query}`, file, TYPING_MS);
}

/** @param {Refused | Audited} answer */
function show(answer) {
  if ("refusal" in answer) {
    const { columns, card_order: order } = answer.suggested;
    const click = () => {
      focusHeadingOf(panel.result);
      set({ columns: columns.join("; "), card_order: order });
    };
    const guess = el(
      "p",
      {},
      "This fits the first rows: ",
      el("code", {}, [...columns, order].filter(Boolean).join("; ")),
    );
    return fill(
      panel.result,
      el(
        "div",
        { class: "notice" },
        el("p", {}, answer.refusal),
        guess,
        el("button", { click }, "Read it that way"),
      ),
    );
  }
  const [mark, look] = LOOKS[answer.level];
  const verdict = el(
    "p",
    { class: `notice verdict ${look}`, role: "status" },
    el("span", { "aria-hidden": "true" }, `${mark} `),
    answer.verdict,
  );
  fill(panel.result, verdict, ...folded(answer.blocks), citation(answer));
}

/** What was checked and found comes first. Each later section opens from its heading. @param {Block[]} blocks */
function folded(blocks) {
  /** @type {HTMLElement[]} */
  const sections = [el("div", { class: "findings" })];
  for (const block of blocks) {
    if (block.kind === "heading")
      sections.push(el("details", { class: "more" }, el("summary", {}, block.text)));
    else sections.at(-1)?.append(drawn(block));
  }
  return sections;
}
