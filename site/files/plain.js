// What scripts add to the pages that are read: copying a citation, finding a bet, and search.

import { copyButton } from "./blocks.js";
import { byId, el, fill, nameHolds, plainName } from "./dom.js";

const MOST_HITS = 20;
const top = new URL(".", import.meta.url);

for (const address of document.querySelectorAll(".address"))
  address.textContent = new URL(address.textContent ?? "", top).href;
for (const citation of document.querySelectorAll(".cite pre"))
  citation.after(copyButton(citation, citation.nextElementSibling ? "Copy text" : "Copy BibTeX"));

/** @param {string} typed */
function findBets(typed) {
  const wanted = plainName(typed);
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-names]")]);
  for (const row of rows)
    row.hidden = !row.dataset.names?.split("|").some((name) => nameHolds(name, typed));
  for (const section of document.querySelectorAll("section"))
    section.hidden = !section.querySelector("[data-names]:not([hidden])");
  const count = rows.filter((row) => !row.hidden).length;
  const found = `${count} ${count === 1 ? "bet" : "bets"} found.`;
  byId("found").textContent = wanted && (count ? found : "No bet has that name. Try Search.");
}

/** @param {HTMLInputElement} field */
async function search(field) {
  const typed = field.value;
  byId("found").textContent = "Searching…";
  const pagefind = await import(new URL("search/pagefind.js", top).href);
  const { results } = await pagefind.search(typed);
  const pages = await Promise.all(
    results.slice(0, MOST_HITS).map((/** @type {{data: () => any}} */ hit) => hit.data()),
  );
  if (field.value !== typed) return;
  const hits = pages.map(({ raw_url: path, meta, plain_excerpt: excerpt }) => {
    const text = new DOMParser().parseFromString(excerpt, "text/html").body.textContent;
    const href = new URL(path.slice(1), top).href;
    return el("li", {}, el("a", { href }, meta.title), el("p", {}, text));
  });
  fill(byId("hits"), ...hits);
  const count = `${results.length || "No"} ${results.length === 1 ? "page" : "pages"} found.`;
  byId("found").textContent = typed.trim() && count;
}

const finder = /** @type {HTMLInputElement | null} */ (document.querySelector("input#find"));
finder?.closest("label")?.removeAttribute("hidden");
finder?.addEventListener("input", () => findBets(finder.value));

const query = /** @type {HTMLInputElement | null} */ (document.querySelector("input#search"));
if (query) {
  const ask = () =>
    search(query).catch(() => fill(byId("found"), "The index could not be fetched. Try again."));
  query.value = new URLSearchParams(location.search).get("q") ?? "";
  query.addEventListener("input", ask);
  query.focus();
  if (query.value) ask();
}
