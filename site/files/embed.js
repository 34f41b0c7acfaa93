// A small calculator for another site's frame.

import { Panel, retry, TYPING_MS } from "./api.js";
import { drawn } from "./blocks.js";
import { byId, fill, inputOf } from "./dom.js";
import { WORDS } from "./transport.js";

/** @import { Block } from "./api.js" */

const KEYS = ["game", "decks", "tableau", "tie_pays", "commission", "jackpot", "remove"];

const state = new URLSearchParams(location.hash.slice(1));
const panel = new Panel("edges", (/** @type {{blocks: Block[], assumptions: Block}} */ answer) => {
  const [edges, ...others] = answer.blocks;
  const notes = others.filter(({ kind }) => kind === "text");
  fill(panel.result, ...[edges, ...notes, answer.assumptions].map(drawn));
});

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
  panel.ask("page/ask/edges", { ...options, ...(bets.length && { bets }) }, TYPING_MS);
}

for (const field of document.querySelectorAll("input")) {
  const key = field.dataset.state ?? "";
  field.value = state.get(key) ?? "";
  field.addEventListener("input", (event) => {
    state.set(key, inputOf(event).value);
    draw();
  });
}
byId("failure").textContent = WORDS.failure;
byId("retry").addEventListener("click", retry);
draw();
