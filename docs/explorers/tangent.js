// @ts-check
// A tangent that slides along the log-likelihood.
import { above, curve, drag, explorer, keepDrawn, line, point, scale, text, written, xAxis, yAxis } from "./chart.js";
import { estimate, logLikelihood, slope } from "./formulas.js";

const { root, parts, data } = explorer("tangent");
const [left, right, floor] = [68, 366, 202];
const x = scale([0, 1], [left, right]);

let drawnK = -1;
function draw() {
  const { k, n } = parts.none.checked ? { k: 0, n: 10 } : data;
  const pi = parts.pi.valueAsNumber;
  const height = (/** @type {number} */ value) => logLikelihood(value, k, n);
  const [peak, lowest] = [height(estimate(k, n)), height(0.95)];
  /** @type {[number, number]} */
  const range = [lowest, peak + (peak - lowest) / 6];
  const y = scale(range, [floor, 6]);
  if (k !== drawnK) {
    drawnK = k;
    parts.frame.innerHTML =
      above(floor, curve(height, [0, 1], x, y)) + xAxis([0, 1], x, floor, "π") + yAxis(range, y, left, "log-likelihood");
  }

  const steepness = slope(pi, k, n);
  const isTop = Math.abs(pi - estimate(k, n)) <= Number(parts.pi.step) / 2 + 1e-12;
  const colour = isTop ? "estimate" : "rival";
  const [across, up] = [x(pi), y(height(pi))];
  // The same length on screen at any slope.
  const angle = Math.atan((steepness * (floor - 6)) / (range[1] - range[0]) / (right - left));
  const [dx, dy] = [45 * Math.cos(angle), 45 * Math.sin(angle)];
  const shown = written(steepness, Math.abs(steepness) < 100 ? 1 : 0);
  const hasSlope = Number.isFinite(steepness);
  parts.tangent.innerHTML =
    (up > floor ? "" : above(floor, line(across - dx, up + dy, across + dx, up - dy, `tangent ${colour}`))) +
    point(across, up, floor, colour) +
    text(right, 16, hasSlope ? `slope ${shown}` : "no slope", `${colour} end bold`);

  const meaning = !isTop
    ? `The curve is going ${steepness > 0 ? "uphill, so the top is to the right" : "downhill, so the top is to the left"}.`
    : k === 0
      ? "This is the top, on the boundary, although the slope is not zero."
      : "This is the top, as nearly as the slider can get: the slope changes sign here.";
  parts.pi.setAttribute("aria-valuetext", `π = ${written(pi, 3)}`);
  parts.readout.textContent = hasSlope
    ? `At π = ${written(pi, 3)} the slope is ${shown}${up > floor ? ", off the plot" : ""}. ${meaning}`
    : `At π = ${pi} the log-likelihood is −∞, off the plot, and has no slope. The top is to the ${pi ? "left" : "right"}.`;
}

drag(parts.plot, parts.pi, [left, right]);
keepDrawn(root, draw);
