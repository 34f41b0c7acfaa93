// A small calculator for another site's frame.

import { Panel, retry, TYPING_MS } from "./api.js";
import { drawn } from "./blocks.js";
import { byId, fill, inputOf } from "./dom.js";
import { WORDS } from "./transport.js";

/** @import { Block } from "./api.js" */

const KEYS = ["game", "decks", "tableau", "tie_pays", "commission", "jackpot", "remove"];

let state = new URLSearchParams();
const panel = new Panel("edges", (/** @type {{blocks: Block[], assumptions: Block}} */ answer) =>
  fill(panel.result, ...[...answer.blocks, answer.assumptions].map(drawn)),
);

function draw() {
  const options = Object.fromEntries(
    [...state].filter(([key, text]) => KEYS.includes(key) && text.trim()),
  );
  const bets =
    state
      .get("bets")
      ?.split(/[\s,]+/)
      .filter(Boolean) ?? [];
  const link = new URLSearchParams({ ...options, ...(bets.length && { pins: bets.join(" ") }) });
  byId("whole").setAttribute("href", `index.html#${link}`);
  panel.ask("page/embed", { ...options, ...(bets.length && { bets }) }, TYPING_MS);
}

function readTheAddress() {
  state = new URLSearchParams(location.hash.slice(1));
  for (const field of document.querySelectorAll("input"))
    field.value = state.get(field.dataset.state ?? "") ?? "";
  draw();
}

byId("rules").addEventListener("input", (event) => {
  state.set(inputOf(event).dataset.state ?? "", inputOf(event).value);
  history.replaceState(null, "", `#${state}`); // so that a move to a new release keeps it
  draw();
});
addEventListener("hashchange", readTheAddress);
byId("failure").textContent = WORDS.failure;
byId("retry").addEventListener("click", retry);
readTheAddress();
