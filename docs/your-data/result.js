// @ts-check
// Shows what Python found. Whatever came from the reader's file is set as text, never as markup.
import { above, dot, line, scale, text, xAxis, yAxis } from "../explorers/chart.js";

/**
 * @typedef {[number, number]} Pair
 * @typedef {{cells: string[], estimate: number, interval: Pair}} Group
 * @typedef {Record<"title" | "sentence" | "by" | "python" | "r", string>
 *   & Record<"notes" | "groupNotes" | "comparisonNotes", string[]>
 *   & Record<"facts" | "comparison", string[][]>
 *   & {estimate: number, interval: Pair, curve: Pair[], groups: Group[]}} Result
 */

const MOST_GROUPS_DRAWN = 30;

/** @type {(tag: string, ...children: (Node | string)[]) => HTMLElement} */
function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Each row's first cell is its heading.
 * @type {(columns: string[] | null, rows: string[][]) => HTMLElement} */
export function table(columns, rows) {
  const head = columns ? [element("thead", element("tr", ...columns.map((name) => element(name ? "th" : "td", name))))] : [];
  const body = rows.map((cells) => element("tr", ...cells.map((cell, i) => element(i || !cell ? "td" : "th", cell))));
  return Object.assign(element("table", ...head, element("tbody", ...body)), { className: "data" });
}

/** @type {(parts: Record<string, HTMLElement>, result: Result) => void} */
export function show(parts, result) {
  for (const name of /** @type {const} */ (["title", "sentence", "python", "r"])) parts[name].textContent = result[name];
  for (const name of /** @type {const} */ (["notes", "groupNotes", "comparisonNotes"])) {
    parts[name].replaceChildren(...result[name].map((note) => element("p", note)));
  }
  parts.facts.replaceChildren(...result.facts.map(([name, value]) => element("div", element("dt", name), element("dd", value))));
  parts.curve.innerHTML = curve(result);
  parts.split.hidden = !result.groups.length;
  parts.groups.replaceChildren(table([result.by, "k", "n", "Estimate", "95% interval"], result.groups.map((group) => group.cells)));
  parts.groupPlot.innerHTML = groups(result);
  parts.comparison.replaceChildren(...(result.comparison.length ? [table(null, result.comparison)] : []));
}

/** @type {(height: number, description: string, marks: string[]) => string} */
const picture = (height, description, marks) =>
  `<svg viewBox="0 0 374 ${height}" role="img" aria-label="${description}">${marks.join("")}</svg>`;

/** @param {Result} result */
function curve({ curve: points, estimate, interval: [low, high] }) {
  const heights = points.map(([, height]) => height);
  const peak = Math.max(...heights);
  const depth = Math.min(peak - Math.min(...heights), 40);
  /** @type {Pair[]} */
  const [across, up] = [[Math.min(points[0][0], low), Math.max(points[points.length - 1][0], high)], [peak - depth, peak + depth / 12]];
  const [x, y] = [scale(across, [62, 362]), scale(up, [170, 8])];
  return picture(206, "The log-likelihood curve, which peaks at the estimate, with the interval marked on the axis.", [
    xAxis(across, x, 170, "π"),
    yAxis(up, y, 62, "log-likelihood", 5),
    above(170, `<path class="curve" d="M${points.map(([pi, height]) => `${x(pi)} ${y(height)}`).join("L")}"/>`),
    line(x(low), 167, x(high), 167, "estimate bar"),
    line(x(estimate), 167, x(estimate), y(peak), "estimate dashed"),
    dot(x(estimate), y(peak), "estimate"),
  ]);
}

/** @param {Result} result */
function groups(result) {
  const shown = result.groups.slice(0, MOST_GROUPS_DRAWN);
  if (!shown.length) return "";
  const ends = [result.estimate, ...shown.flatMap((group) => group.interval)];
  const margin = (Math.max(...ends) - Math.min(...ends)) / 12;
  /** @type {Pair} */
  const across = [Math.max(0, Math.min(...ends) - margin), Math.min(1, Math.max(...ends) + margin)];
  const [x, floor] = [scale(across, [112, 362]), 12 + 20 * shown.length];
  const rows = shown.map(({ cells: [name], estimate, interval: [low, high] }, i) => {
    const [y, letters] = [14 + 20 * i, [...name]];
    const label = letters.length > 14 ? `${letters.slice(0, 7).join("")}…${letters.slice(-6).join("")}` : name;
    return text(104, y + 4, label, "end") + line(x(low), y, x(high), y, "curve") + dot(x(estimate), y, "curve");
  });
  return picture(floor + 36, "Each group's estimate and interval, as the table above gives them.", [
    xAxis(across, x, floor, "estimate of π"),
    line(x(result.estimate), 0, x(result.estimate), floor, "estimate dashed"),
    ...rows,
  ]);
}
