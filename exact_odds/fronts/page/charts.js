// Pictures of figures. Doubles only place the marks: every figure in words is the server's.

import { table } from "./blocks.js";
import { el, svg } from "./dom.js";

/** @typedef {{name: string, points: ([number, string] | null)[]}} Series An edge before each coup. */
/** @typedef {{column: number, row: number, winner: number, ties: number}} Cell */

const CELL = 18;
const BOARD = { rows: 6, leastColumns: 14 };
const LETTER = 8; // at most, in the width of a label
const HEIGHT = 190;
const MARGIN = { left: 10, right: 14, top: 10, bottom: 36 };

/** Round numbers that span a range, in about four steps. @param {number} low @param {number} high */
function ticks(low, high, leastStep = 0) {
  const rough = Math.max((high - low) / 4, leastStep);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((times) => times * power >= rough) ?? 10);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: last - first + 1 }, (_, at) =>
    Number(((first + at) * step).toPrecision(6)),
  );
}

/** @param {Series[]} series @param {number} width */
export function trendChart(series, width) {
  const percents = series.flatMap(({ points }) =>
    points.flatMap((point) => (point ? [100 * point[0]] : [])),
  );
  const coups = series[0].points.length;
  const down = ticks(Math.min(...percents) - 0.005, Math.max(...percents) + 0.005);
  const across = ticks(0, Math.max(coups - 1, 10), 1);
  const [bottom, right] = [HEIGHT - MARGIN.bottom, width - MARGIN.right];
  const left = MARGIN.left + LETTER * Math.max(...down.map((edge) => `${edge}%`.length));
  const x = (/** @type {number} */ coup) => left + ((right - left) * coup) / Math.max(...across);
  const y = (/** @type {number} */ edge) =>
    bottom - ((bottom - MARGIN.top) * (edge - down[0])) / (Math.max(...down) - down[0]);
  const lines = series.flatMap(({ points }, place) => {
    const steps = points.map(
      (point, at) => point && `${points[at - 1] ? "L" : "M"}${x(at)},${y(100 * point[0])}`,
    );
    const last = points.at(-1);
    return [
      svg("path", { class: `series series-${place}`, d: steps.filter(Boolean).join("") }),
      last &&
        svg("circle", {
          class: `dot series-${place}`,
          cx: x(coups - 1),
          cy: y(100 * last[0]),
          r: 3.5,
        }),
    ];
  });
  const picture = svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${width} ${HEIGHT}`,
      role: "img",
      "aria-label": "House edge after each coup. The figures follow.",
    },
    ...down.flatMap((edge) => [
      svg("line", {
        class: edge ? "grid" : "zero",
        x1: left,
        x2: right,
        y1: y(edge),
        y2: y(edge),
      }),
      svg("text", { x: left - 6, y: y(edge) + 4, "text-anchor": "end" }, `${edge}%`),
    ]),
    ...across.map((coup) =>
      svg("text", { x: x(coup), y: bottom + 16, "text-anchor": "middle" }, String(coup)),
    ),
    svg(
      "text",
      { x: (left + right) / 2, y: HEIGHT - 3, "text-anchor": "middle" },
      "House edge, by coups dealt",
    ),
    ...lines,
  );
  return [percents.length > 0 && picture, legend(series), figures(series)];
}

/** @param {Series[]} series */
function legend(series) {
  const entries = series.map(({ name, points }, place) => {
    const stroke = svg("path", { class: `series series-${place}`, d: "M0,4H28" });
    const sample = svg("svg", { width: 28, height: 8, "aria-hidden": "true" }, stroke);
    return el("li", {}, sample, `${name}: ${points.at(-1)?.[1] ?? "(not priced)"}`);
  });
  return el("ul", { class: "legend" }, ...entries);
}

/** @param {Series[]} series */
function figures(series) {
  const columns = ["Coups dealt", ...series.map(({ name }) => name)];
  const rows = series[0].points.map((_, at) => [
    String(at),
    ...series.map(({ points }) => points[at]?.[1] ?? ""),
  ]);
  const whole = table({ kind: "table", columns, rows, numeric: columns.map((_, at) => at > 0) });
  return el("details", { class: "more" }, el("summary", {}, "As a table"), whole);
}

/** As a casino shows its results. @param {string} name @param {Cell[]} cells @param {string[]} outcomes */
export function board(name, cells, outcomes) {
  const columns = Math.max(BOARD.leastColumns, ...cells.map(({ column }) => column + 1));
  const [width, height] = [columns * CELL, BOARD.rows * CELL];
  const lines = [
    ...Array.from({ length: columns + 1 }, (_, at) => `M${at * CELL},0V${height}`),
    ...Array.from({ length: BOARD.rows + 1 }, (_, at) => `M0,${at * CELL}H${width}`),
  ];
  const marks = cells.map(({ column, row, winner, ties }) =>
    svg(
      "g",
      {
        class: `winner-${winner}`,
        transform: `translate(${(column + 0.5) * CELL} ${(row + 0.5) * CELL})`,
      },
      svg("circle", { r: CELL / 2 - 2 }),
      ties > 0 && svg("path", { class: "tied", d: "M-7,7L7,-7" }),
      svg("text", { y: 3.5 }, ties > 1 ? String(ties) : winner === 2 ? "=" : outcomes[winner][0]),
    ),
  );
  const spoken = cells.map(({ winner, ties }) => outcomes[winner] + ", Tie".repeat(ties));
  const picture = svg(
    "svg",
    { class: "board", width, height, role: "img", "aria-label": spoken.join(", ") || "Empty" },
    svg("path", { class: "grid", d: lines.join("") }),
    ...marks,
  );
  return [
    el("h2", {}, name),
    el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": name }, picture),
  ];
}
