// @ts-check
// One table of probabilities, read down a column and along a row.
import { curve, dot, drag, explorer, keepDrawn, line, point, scale, text, written, xAxis, yAxis } from "./chart.js";
import { estimate, inverseArea, likelihood } from "./formulas.js";

const { root, parts, data } = explorer("two-passes");
/** @type {{name: string, k: number, n: number}[]} */
const sequences = data.sequences.map((/** @type {number[]} */ labels) => ({
  name: labels.join(" "),
  k: labels.filter(Boolean).length,
  n: labels.length,
}));
const [left, right, floor] = [56, 316, 338];
const x = scale([0, 1], [left, right]);
const level = (/** @type {number} */ row) => 24 + row * 13.6;
const radius = (/** @type {number} */ probability) => 10 * Math.sqrt(probability);
const columns = Array.from({ length: 9 }, (_, i) => (i + 1) / 10);

parts.grid.innerHTML =
  sequences
    .map(({ name, k, n }, row) => {
      const dots = columns.map((pi) => dot(x(pi), level(row), "faint", radius(likelihood(pi, k, n))));
      return text(left - 12, level(row) + 4, name, "end") + dots.join("");
    })
    .join("") + xAxis([0, 1], x, floor, "π");
parts.sequence.append(...sequences.map(({ name }) => new Option(name)));
parts.sequence.value = data.chosen.join(" ");

let drawnRow = -1;
function draw() {
  const pi = parts.pi.valueAsNumber;
  const row = parts.sequence.selectedIndex;
  const { name, k, n } = sequences[row];
  const top = 1.15 * likelihood(estimate(k, n), k, n);
  const y = scale([0, top], [floor, 262]);
  const area = `1/${inverseArea(k, n)}`;
  if (row !== drawnRow) {
    drawnRow = row;
    const outline = curve((value) => likelihood(value, k, n), [0, 1], x, y);
    parts.row.innerHTML =
      line(left - 8, level(row), right + 2, level(row), "curve band") +
      outline.replace('"curve" d="M', `"area" d="M${right} ${floor}H${left}L`) +
      outline +
      yAxis([0, top], y, left, `L for ${name}`, 3) +
      text(right + 8, floor - 34, "area", "bold") +
      text(right + 8, floor - 21, area, "bold");
  }
  const column = sequences.map((sequence) => likelihood(pi, sequence.k, sequence.n));
  const sum = written(column.reduce((total, probability) => total + probability));
  parts.column.innerHTML =
    line(x(pi), 14, x(pi), 238, "rival band") +
    column
      .map((p, i) => dot(x(pi), level(i), "rival", radius(p)) + text(right + 14, level(i) + 4, written(p, 4), "rival"))
      .join("") +
    text(right + 14, 11, `π = ${written(pi, 2)}`, "rival bold") +
    text(right + 14, 248, `sum ${sum}`, "rival bold") +
    point(x(pi), y(column[row]), floor, "rival");
  parts.pi.setAttribute("aria-valuetext", `π = ${written(pi, 2)}`);
  parts.readout.textContent =
    `At π = ${written(pi, 2)}, the ${sequences.length} probabilities add up to ${sum}, and ` +
    `${name} has ${written(column[row], 4)}. Over all π, the area under its likelihood is ${area}.`;
}

drag(parts.plot, parts.pi, [left, right]);
keepDrawn(root, draw);
