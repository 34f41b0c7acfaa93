// Results that the server has laid out, as elements.

import { el, svg } from "./dom.js";

/** @import { Block, Cited } from "./api.js" */

const LONGEST_FIGURE = 30;

/** @param {Block} block @param {(row: number) => Node} [action] Heads each row, in place of its name. */
export function table({ columns = [], rows = [], numeric = [] }, action) {
  const heads = columns.map((name, at) =>
    el("th", { scope: "col", class: numeric[at] && "number" }, name),
  );
  if (action) heads[0].replaceChildren(el("span", { class: "unseen" }, "Choice"));
  const body = rows.map(([name, ...cells], row) =>
    el(
      "tr",
      {},
      el(
        "th",
        { scope: "row", class: name.length > LONGEST_FIGURE && "prose" },
        action?.(row) ?? name,
      ),
      ...cells.map((text, at) =>
        el(
          "td",
          { class: numeric[at + 1] ? "number" : text.length > LONGEST_FIGURE && "prose" },
          text,
        ),
      ),
    ),
  );
  const whole = el("table", {}, el("thead", {}, el("tr", {}, ...heads)), el("tbody", {}, ...body));
  // It may scroll sideways, which must work from the keyboard too.
  return el(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": columns.join(", ") },
    whole,
  );
}

/**
 * A table that is also a bar chart. A dashed rule parts the losses from the rest.
 * @param {Block} block
 */
function barChart({ columns: names = [], rows: bars = [], sizes = [], losses = 0 }) {
  const [least, most] = [Math.min(0, ...sizes), Math.max(0, ...sizes)];
  const percent = (/** @type {number} */ size) => `${(100 * size) / (most - least || 1)}%`;
  const rows = bars.map(([range, chance], at) => {
    const size = sizes[at];
    const place = { x: percent(Math.min(size, 0) - least), width: percent(Math.abs(size)) };
    const bar = svg("rect", { ...place, height: "100%", rx: 2 });
    return el(
      "tr",
      { class: at < losses || size < 0 ? "behind" : at > 0 && at === losses && "turning" },
      el("th", { scope: "row", class: "number" }, range),
      el("td", { class: "number" }, chance),
      el("td", {}, svg("svg", { "aria-hidden": "true" }, bar)),
    );
  });
  const heads = names.map((name) => el("th", { scope: "col", class: "number" }, name));
  const whole = el(
    "table",
    { class: "bars" },
    el("thead", {}, el("tr", {}, ...heads, el("td"))),
    el("tbody", {}, ...rows),
  );
  return el(
    "div",
    { class: "scroll", tabindex: 0, role: "group", "aria-label": names.join(", ") },
    whole,
  );
}

/** @param {Block[]} blocks @param {string} summary What they are folded under. */
export function folded(blocks, summary) {
  const heading = el("summary", {}, summary);
  return blocks.length > 0 && el("details", { class: "more" }, heading, ...blocks.map(drawn));
}

/** @param {Block} block */
export function drawn(block) {
  const rows = block.rows ?? [];
  switch (block.kind) {
    case "table":
      return table(block);
    case "bars":
      return el("div", {}, block.label && el("h3", {}, block.label), barChart(block));
    case "tiles":
      return el("dl", { class: "tiles" }, ...tiles(rows));
    case "facts":
      return el(
        "dl",
        { class: "facts" },
        ...rows.flatMap(([label, text]) => [el("dt", {}, label), el("dd", {}, text)]),
      );
    case "command":
      return el(
        "div",
        {},
        el("p", {}, block.label),
        el("p", { class: "command" }, el("code", {}, block.text)),
      );
    case "file":
      return el("pre", { class: "command" }, block.text);
    case "items":
      return el("ul", {}, ...rows.map(([text]) => el("li", {}, text)));
    default:
      return el(block.kind === "heading" ? "h3" : "p", {}, block.text);
  }
}

/** The contents of a list of class "tiles". @param {string[][]} pairs */
export function tiles(pairs) {
  return pairs.map(([label, text]) => el("div", {}, el("dt", {}, label), el("dd", {}, text)));
}

/** @param {Element} source Holds the text to copy. @param {string} label */
export function copyButton(source, label) {
  const button = el("button", { class: "slim", "aria-live": "polite" }, label);
  button.addEventListener("click", async () => {
    getSelection()?.selectAllChildren(source);
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // only a secure address has a clipboard
    }
  });
  return button;
}

/** @param {Cited} result @param {string} [note] What else the command needs. */
export function citation({ assumptions, command }, note) {
  // In pieces, so that no line ends inside an option.
  const code = el("code", {}, ...command.split(/(?<= )/).map((word) => el("span", {}, word)));
  const copy = copyButton(code, "Copy");
  return el(
    "div",
    { class: "citation" },
    Boolean(assumptions.rows?.length) && el("h3", {}, "Assumptions"),
    drawn(assumptions),
    el("div", { class: "bar" }, el("h3", {}, "The same from the command line"), copy),
    el("p", { class: "command" }, code),
    note && el("p", { class: "hint" }, note),
  );
}
