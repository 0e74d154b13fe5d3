// @ts-check
// The pooled estimate against those of groups. Counts and intervals come from the build.
import { dot, explorer, keepDrawn, line, scale, text, written, xAxis } from "./chart.js";
import { estimate } from "./formulas.js";

/** @typedef {[name: string, k: number, n: number, low: number | null, high: number | null]} Group */

const { root, parts, data } = explorer("groups");
const [left, right, top, floor] = [76, 322, 18, 254];
const x = scale([0, 1], [left + 8, right]);

/** @param {Group[]} groups */
function rows(groups) {
  const spacing = Math.min(30, (floor - top) / groups.length);
  const first = (top + floor - spacing * (groups.length - 1)) / 2;
  return groups.map(([name, k, n, low, high], row) => {
    const y = first + row * spacing;
    return (
      line(left, y, right, y, "grid") +
      text(left - 6, y + 4, name, "end") +
      (low === null || high === null ? "" : line(x(low), y, x(high), y, "curve")) +
      dot(x(estimate(k, n)), y, "curve", 2.8) +
      text(372, y + 4, written(estimate(k, n), 3), "end")
    );
  });
}

/** One dot a document, higher for more tokens.
 * @param {[k: number, n: number][]} documents */
function cloud(documents) {
  const largest = Math.log10(documents.reduce((most, [, n]) => Math.max(most, n), 10));
  const y = scale([0, largest], [floor - 8, top + 8]);
  const dots = documents.map(([k, n]) => `M${x(estimate(k, n))} ${y(Math.log10(n))}h0`);
  const powers = Array.from({ length: Math.floor(largest) + 1 }, (_, power) => power);
  return [
    ...powers.map((p) => line(left, y(p), right, y(p), "grid") + text(left - 6, y(p) + 4, written(10 ** p), "end")),
    `<g transform="rotate(-90)">${text(-(top + floor) / 2, 30, "tokens in the document", "middle title")}</g>`,
    `<path class="curve cloud" d="${dots.join("")}"/>`,
  ];
}

/** @param {Group} group */
const describe = ([name, k, n, low, high]) =>
  `${name}: ${written(estimate(k, n), 3)}` +
  (low === null || high === null ? "." : `, interval ${written(low, 3)} to ${written(high, 3)}.`);

/** @param {string} split */
function summary(split) {
  const groups = data.splits[split];
  if (split === "pooled") return `One estimate for ${describe(groups[0])}`;
  if (split === "document") {
    return `${written(groups.length)} documents. Short ones scatter widely by chance alone. Each is a single cluster, so it has no interval.`;
  }
  /** @type {number[]} */
  const shares = groups.map((/** @type {Group} */ [, k, n]) => estimate(k, n));
  const [lowest, highest] = [Math.min(...shares), Math.max(...shares)].map((share) => written(share, 3));
  return `By ${split}, the estimates run from ${lowest} to ${highest}, against ${written(data.pooled, 3)} when pooled.`;
}

function draw() {
  const split = /** @type {HTMLInputElement} */ (root.querySelector(":checked")).value;
  const groups = data.splits[split];
  parts.plot.innerHTML =
    (split === "document" ? cloud(groups) : rows(groups)).join("") +
    line(x(data.pooled), top, x(data.pooled), floor, "estimate dashed") +
    text(x(data.pooled), top - 6, `pooled ${written(data.pooled, 3)}`, "estimate middle") +
    xAxis([0, 1], x, floor, "estimate of π");
  parts.readout.textContent = summary(split);
  parts.details.textContent = ["pooled", "document"].includes(split) ? "" : groups.map(describe).join(" ");
}

for (const choice of root.querySelectorAll("input")) choice.disabled = !(choice.value in data.splits);
keepDrawn(root, draw);
