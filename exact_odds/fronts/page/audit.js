// Check a log: files in, and a verdict on each.

import { asking, changedFiles, chooseAgain, Panel, TYPING_MS } from "./api.js";
import { citation, drawn } from "./blocks.js";
import { openBetFile } from "./design.js";
import { byId, download, el, fill, focusHeadingOf, inputOf } from "./dom.js";
import { preview } from "./preview.js";
import { game, get, given, parts, paysFor, repriced, rules, set } from "./state.js";
import { WORDS } from "./transport.js";

/** @import { Block, Cited } from "./api.js" */
/** @typedef {{refusal: string, suggested: Record<string, string>}} Refused */
/** @typedef {{verdict: string, level: string, blocks: Block[], faults: Block, fault_count: number, has_stakes: boolean} & Cited} Audited */

const MOST_BYTES = 100_000_000;
const MOST_FILES = 20;
const SAMPLE = "baccarat-odds-sample.csv";
/** These describe one file, and must not carry over to the next. */
const NO_READING = {
  columns: "",
  skip: "",
  rows: "",
  select: "",
  order: "",
  card_order: "",
  pattern: "",
  winners: "",
  card_numbers: "",
  no_header: "",
  bettor: "",
};
const NO_PAYING = { chip: "", rounding: "", banker_bet: "" };
const WHAT_IS_CHECKED =
  "Each coup is replayed against the table rules, its bets are settled again, and the shuffle is tested.";
/** A mark and a look, by level. @type {Record<string, string[]>} */
const LOOKS = {
  clean: ["✓", "good"],
  partial: ["?", ""],
  suspect: ["!", ""],
  faulty: ["✕", "bad"],
};

/** Files cannot go in the address; only their names do. @type {Map<string, File[]>} */
const chosen = new Map();
/** One for each file, made when it is first needed. @type {Panel<Refused | Audited>[]} */
const panels = [];
/** The places of the verdicts that found stakes. @type {Set<number>} */
const staked = new Set();

const faults = new Panel("faults", (/** @type {Blob} */ content) =>
  download(content, "faults.csv"),
);
const luck = new Panel("luck", (/** @type {{blocks: Block[]} & Cited} */ answer) =>
  fill(luck.result, ...answer.blocks.map(drawn), citation(answer)),
);

export function start() {
  byId("drop-hint").textContent = `${WORDS.formats} ${WORDS.logs}`;
  byId("sample").addEventListener("click", async () => take([await sample()]));
  if (get("log") === SAMPLE)
    sample().then((file) => chosen.set(SAMPLE, [file]) && get("view") === "audit" && draw());
  byId("log-file").addEventListener("change", (event) => {
    take([...(inputOf(event).files ?? [])]);
    inputOf(event).value = ""; // so that the same file, once mended, can be chosen again
  });
  for (const name of ["dragover", "dragleave", "drop"]) {
    addEventListener(name, (event) => {
      const { dataTransfer } = /** @type {DragEvent} */ (event);
      if (!dataTransfer?.types.includes("Files")) return;
      event.preventDefault(); // or the browser would leave the page to show the file
      byId("drop").classList.toggle("over", name === "dragover");
      if (name !== "drop") return;
      if (get("view") === "design") openBetFile(dataTransfer.files[0]);
      else take([...dataTransfer.files]);
    });
  }
}

async function sample() {
  return new File([await (await fetch(new URL("sample.csv", import.meta.url))).blob()], SAMPLE);
}

/** Whether what was said of the log in the address is true of these files. @param {File[]} some */
function isTheSameLog(some) {
  if (some.map((file) => file.name).join(", ") !== get("log")) return false;
  const isAskedFor = !files().length || files().some((file) => changedFiles.has(file));
  const isUnchanged = (/** @type {File} */ file, /** @type {number} */ at) =>
    file.size === files()[at]?.size && file.lastModified === files()[at].lastModified;
  return isAskedFor || some.every(isUnchanged);
}

/** @param {File[]} files @param {Record<string, string>} suggested */
function take(files, suggested = {}) {
  if (!files.length) return;
  const names = files.map((file) => file.name).join(", ");
  const isAnother = get("log") !== "" && !isTheSameLog(files);
  chosen.set(names, files);
  set({
    view: "audit",
    log: names,
    ...(isAnother && { ...NO_READING, ...NO_PAYING }),
    ...suggested,
  });
  draw();
}

/** @param {number} place */
function panelAt(place) {
  const name = place ? `audit-${place + 1}` : "audit";
  if (!panels[place]) {
    const parts = ["status", "result"].map((part) => el("div", { id: `${name}-${part}` }));
    byId("verdicts").append(el("div", {}, el("h3"), ...parts));
    const lose = () => staked.delete(place) && drawLuck();
    panels[place] = new Panel(name, (answer) => show(answer, place), lose);
  }
  return panels[place];
}

function files() {
  return chosen.get(get("log")) ?? [];
}

export function draw() {
  const names = get("log");
  byId("drop-name").textContent = files().length
    ? `${names}: drop or choose another`
    : "Drop a log here, or choose a file";
  if (Object.keys(given(...Object.keys(NO_READING))).length)
    byId("reading").setAttribute("open", "");
  if (Object.keys(given(...Object.keys(NO_PAYING))).length) byId("paying").setAttribute("open", "");
  byId("banker-pays").hidden = byId("sample").hidden = !game().draws;
  if (files().length === 1 && files()[0].size <= MOST_BYTES)
    preview.ask(...asking("page/preview", options(), files()[0]), TYPING_MS);
  else preview.withhold(el("div"));
  if (files().length > MOST_FILES)
    decline(0, `That is ${files().length} files, and none was read. Give up to ${MOST_FILES}.`);
  else if (files().length) files().forEach(check);
  else if (names) decline(0, chooseAgain(names));
  else decline(0, WHAT_IS_CHECKED, "hint");
  drawLuck();
  const shown = files().length > MOST_FILES ? 1 : Math.max(files().length, 1);
  for (const [place, panel] of panels.entries()) {
    const box = /** @type {HTMLElement} */ (panel.result.parentElement);
    const heading = /** @type {HTMLElement} */ (box.firstElementChild);
    box.hidden = place >= shown;
    heading.hidden = shown === 1;
    heading.textContent = files()[place]?.name ?? "";
    if (box.hidden) decline(place, "");
  }
}

/** @param {number} place @param {string} reason */
function decline(place, reason, look = "notice") {
  panelAt(place).clear();
  fill(panelAt(place).result, reason && el("p", { class: look }, reason));
}

/** @param {File} file @param {number} place */
function check(file, place) {
  if (file.size > MOST_BYTES)
    return decline(place, `${file.name} is over 100 MB. Use baccarat-odds audit for it.`);
  panelAt(place).ask(...asking("page/audit", options(), file), TYPING_MS);
}

/** How a file is to be read, if it is the one that was checked here. @param {File} file */
export function readingOf(file) {
  return isTheSameLog([file]) ? reading() : {};
}

function reading() {
  return {
    ...given("rows", "select", "pattern", "order", "no_header"),
    ...given("card_order", "winners", "card_numbers"),
    columns: parts("columns"),
    skip: parts("skip"),
  };
}

function options() {
  const variant = repriced().includes(get("banker_bet")) ? get("banker_bet") : "banker";
  return {
    ...rules(),
    pays: paysFor(repriced()).pays?.map((text) => text.replace(RegExp(`^${variant}:`), "banker:")),
    ...given("chip", "rounding"),
    ...(get("banker_bet") && game().draws && { bets: `banker=${get("banker_bet")}` }),
    ...reading(),
  };
}

/** For one log, once its verdict has found stakes. */
function drawLuck() {
  const isJudged = staked.has(0) && !panels[0].result.hasAttribute("aria-busy");
  byId("luck").hidden = files().length !== 1 || !isJudged;
  if (byId("luck").hidden) return luck.clear();
  luck.ask(...asking("page/ask/luck", { ...options(), ...given("bettor") }, files()[0]), TYPING_MS);
}

/** @param {Audited} answer @param {File} file */
function everyFault({ faults: list, fault_count: count }, file) {
  const click = () => {
    faults.clear();
    faults.ask(...asking("page/faults", options(), file));
  };
  const listed = list.rows?.length ?? 0;
  return el(
    "details",
    { class: "more" },
    el("summary", {}, "Every fault"),
    el("div", { class: "actions" }, el("button", { click }, "Download them all")),
    listed < count && el("p", { class: "hint" }, `These are the first ${listed}.`),
    drawn(list),
  );
}

/** @param {Refused | Audited} answer @param {number} place */
function show(answer, place) {
  const panel = panelAt(place);
  if ("has_stakes" in answer && answer.has_stakes) staked.add(place);
  else staked.delete(place);
  drawLuck();
  if ("refusal" in answer) {
    const click = () => {
      focusHeadingOf(panel.result);
      take([files()[place]], answer.suggested);
    };
    const guess = el("p", {}, el("code", {}, Object.values(answer.suggested).join("; ")));
    const label = files().length > 1 ? "Read it that way, alone" : "Read it that way";
    return fill(
      panel.result,
      el(
        "div",
        { class: "notice" },
        el("p", {}, answer.refusal),
        guess,
        el("button", { click }, label),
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
  const [findings, ...others] = folded(answer.blocks);
  const list = answer.fault_count > 0 && everyFault(answer, files()[place]);
  fill(panel.result, verdict, findings, list, ...others, citation(answer));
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
