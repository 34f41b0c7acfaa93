// Starts the page, and shows the tool that the address names.

import { post, retry, setUnanswered } from "./api.js";
import * as audit from "./audit.js";
import * as count from "./count.js";
import * as design from "./design.js";
import { byId, el, focusHeadingOf, markFoldedValues, offer } from "./dom.js";
import * as live from "./live.js";
import * as more from "./more.js";
import * as session from "./session.js";
import { addressWith, game, get, learn, repriced, rules, set, watch } from "./state.js";
import { WORDS } from "./transport.js";

/** @import { Catalog } from "./api.js" */

/** @type {Record<string, {start: () => void, draw: () => void}>} */
const VIEWS = { live, design, count, session, audit, more };
const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(".tools a"));

function rulesSummary() {
  const decks = get("decks").trim() || game().usual.decks;
  const parts = [
    rules().shoe ? "edited counts" : `${decks} deck${decks === "1" ? "" : "s"}`,
    game().draws ? get("tableau") : game().name,
    get("tie_pays") && `Tie pays ${get("tie_pays")}`,
    get("commission") && `commission ${get("commission")}`,
    get("jackpot") && `jackpot ${get("jackpot")}`,
    get("max_win") && `largest win ${get("max_win")}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

/** @param {string} key */
function ruleField(key) {
  return /** @type {HTMLInputElement} */ (document.querySelector(`#rules [data-state=${key}]`));
}

function drawRules() {
  byId("rules-summary").textContent = rulesSummary();
  for (const [key, usual] of Object.entries(game().usual)) ruleField(key).placeholder = usual;
  /** @type {HTMLElement} */ (ruleField("tableau").parentElement).hidden = !game().draws;
  byId("edited").hidden = !rules().shoe;
  const chosen = repriced().map((key) => `${game().bets[key].name}, ${get(`pays.${key}`)}`);
  byId("repriced").hidden = !chosen.length;
  byId("repriced-bets").textContent = `Your paytables: ${chosen.join("; ")}.`;
}

function draw() {
  for (const link of links) {
    const view = link.dataset.view ?? "";
    const isShown = view === get("view");
    link.href = addressWith({ view });
    link.ariaCurrent = isShown ? "page" : null;
    byId(view).hidden = !isShown;
    if (isShown) document.title = `${link.textContent} · Baccarat odds`;
  }
  byId("purpose").textContent = byId(get("view")).dataset.purpose ?? "";
  byId("opening").hidden = get("view") !== "live";
  drawRules();
  if (get("view") !== "live") live.leave();
  VIEWS[get("view")].draw();
  markFoldedValues();
}

async function start() {
  /** @type {Catalog} */
  let catalog;
  try {
    catalog = await (await post("page/catalog", {})).json();
  } catch {
    return setUnanswered(VIEWS, start);
  }
  setUnanswered(VIEWS);
  byId("version").textContent = catalog.version;
  learn(catalog);
  const tableaux = Object.keys(catalog.tableaux).map((name) => [name, name]);
  offer(ruleField("tableau"), tableaux);
  const games = Object.entries(catalog.games).map(([key, { name }]) => [key, name]);
  offer(ruleField("game"), games);
  byId("unedit").addEventListener("click", () => {
    ruleField("decks").focus();
    set({ shoe: "" });
  });
  byId("unreprice").addEventListener("click", () => {
    ruleField("decks").focus();
    set(Object.fromEntries(repriced().map((key) => [`pays.${key}`, ""])));
  });
  byId("change-payouts").addEventListener("click", () => {
    byId("rules").setAttribute("open", "");
    ruleField("tie_pays").focus();
  });
  byId("rules").toggleAttribute("open", matchMedia("(width >= 56rem)").matches);
  for (const view of Object.values(VIEWS)) view.start();
  for (const view of ["count", "session", "audit", "more"]) {
    const [form, answer] = byId(view).querySelectorAll(".columns > .panel");
    const click = () => focusHeadingOf(answer);
    form.append(el("button", { class: "to-answer narrow", click }, "See the answer ↓"));
  }
  for (const link of links) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      set({ view: link.dataset.view ?? "" });
    });
  }
  watch(draw);
}

byId("failure").textContent = WORDS.failure;
byId("restart").textContent = WORDS.command;
byId("retry").addEventListener("click", () => {
  [...links].find((link) => link.ariaCurrent)?.focus({ preventScroll: true }); // the button will go
  retry();
});
start();
