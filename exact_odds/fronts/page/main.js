// Starts the page, and shows the tool that the address names.

import { post, retry, setUnanswered } from "./api.js";
import * as audit from "./audit.js";
import * as design from "./design.js";
import { byId, offer } from "./dom.js";
import * as live from "./live.js";
import * as session from "./session.js";
import { addressWith, get, rules, set, watch } from "./state.js";

/** @import { Catalog } from "./api.js" */

/** @type {Record<string, {start: (catalog: Catalog) => void, draw: () => void}>} */
const VIEWS = { live, design, session, audit };
const links = /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("nav a"));

function rulesSummary() {
  const decks = get("decks").trim() || "8";
  const parts = [
    rules().shoe ? "edited counts" : `${decks} deck${decks === "1" ? "" : "s"}`,
    get("tableau"),
    get("tie_pays") && `Tie pays ${get("tie_pays")}`,
    get("commission") && `commission ${get("commission")}`,
  ];
  return parts.filter(Boolean).join(" · ");
}

function draw() {
  if (!Object.hasOwn(VIEWS, get("view"))) return set({ view: "live" });
  for (const link of links) {
    const view = link.dataset.view ?? "";
    const isShown = view === get("view");
    link.href = addressWith({ view });
    link.ariaCurrent = isShown ? "page" : null;
    byId(view).hidden = !isShown;
    if (isShown) document.title = `${link.textContent} · Baccarat odds`;
  }
  byId("rules-summary").textContent = rulesSummary();
  if (get("view") !== "live") live.leave();
  VIEWS[get("view")].draw();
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
  const tableaux = Object.keys(catalog.tableaux).map((name) => [name, name]);
  offer(/** @type {Element} */ (document.querySelector("[data-state=tableau]")), tableaux);
  byId("rules").toggleAttribute("open", matchMedia("(width >= 56rem)").matches);
  for (const view of Object.values(VIEWS)) view.start(catalog);
  for (const link of links) {
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      set({ view: link.dataset.view ?? "" });
    });
  }
  watch(draw);
}

byId("restart").textContent = `baccarat-odds serve --port ${location.port || 80}`;
byId("retry").addEventListener("click", () => {
  [...links].find((link) => link.ariaCurrent)?.focus({ preventScroll: true }); // the button will go
  retry();
});
start();
