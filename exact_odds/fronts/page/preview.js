// A log's first rows as they were read, with a menu over each column for its role.

import { Panel } from "./api.js";
import { el, fill, inputOf, offer } from "./dom.js";
import { get, parts, set } from "./state.js";

/** @typedef {{name: string, role: string}} Column */

const SET_ASIDE = "set aside";

export const preview = new Panel("preview", show);

/** @param {string} name Of the column. @param {string} role */
function assign(name, role) {
  const others = parts("columns").filter(
    (each) => !each.endsWith(`=${name}`) && !each.startsWith(`${role}=`),
  );
  const skipped = parts("skip").filter((each) => each !== name);
  if (role === SET_ASIDE) skipped.push(name);
  else if (role) others.push(`${role}=${name}`);
  set({ columns: others.join("; "), skip: skipped.join("; ") });
}

/** @param {{columns: Column[], rows: string[][], parts: string[], roles: string[]}} answer */
function show({ columns, rows, parts: sheets, roles }) {
  const heads = columns.map(({ name, role }, at) => {
    const menu = el("select", {
      id: `role-${at}`,
      "aria-label": `Role of ${name}`,
      change: (event) => assign(name, inputOf(event).value),
    });
    const choices = [...new Set([role, SET_ASIDE, ...roles])].map((each) => [
      each,
      each.replaceAll("_", " ") || "not read",
    ]);
    offer(menu, choices, parts("skip").includes(name) ? SET_ASIDE : role);
    return el("th", { scope: "col" }, menu, el("div", {}, name));
  });
  const body = rows.map((cells) => el("tr", {}, ...cells.map((text) => el("td", {}, text))));
  const whole = el(
    "table",
    { class: "preview" },
    el("thead", {}, el("tr", {}, ...heads)),
    el("tbody", {}, ...body),
  );
  const sheet = el("select", {
    id: "sheet",
    change: (event) => set({ rows: inputOf(event).value, columns: "" }),
  });
  offer(
    sheet,
    [["", "Whichever holds the coups"], ...sheets.map((name) => [name, name])],
    sheets.includes(get("rows")) ? get("rows") : "",
  );
  const scrolled = preview.result.querySelector(".scroll")?.scrollLeft ?? 0;
  fill(
    preview.result,
    columns.length > 0 && el("h3", {}, "Its first rows"),
    sheets.length > 1 && el("label", { class: "field" }, "Read from", sheet),
    columns.length > 0 &&
      el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "First rows" }, whole),
  );
  preview.result.querySelector(".scroll")?.scrollTo(scrolled, 0);
}
