// @ts-check
// A mixed model's verbs and its ℓ, as σ moves. The build has computed both at each σ.
import { dot, drag, explorer, keepDrawn, line, scale, text, written, xAxis, yAxis } from "./chart.js";

const { root, parts, data } = explorer("shrinkage");
/** @type {{clusters: [name: string, k: number, n: number][], sigmas: number[], heights: number[], shares: number[][]}} */
const { clusters, sigmas, heights, shares } = data;
const [left, right, middle, floor] = [92, 364, 208, 344];
const [peak, lowest] = [Math.max(...heights), Math.min(...heights)];
/** @type {[number, number][]} */
const [widths, range] = [[0, sigmas[sigmas.length - 1]], [lowest - (peak - lowest) / 12, peak + (peak - lowest) / 12]];
const [share, x, y] = [scale([0, 1], [left, right]), scale(widths, [left, right]), scale(range, [floor, middle + 46])];
const level = (/** @type {number} */ row) => 30 + (row * (middle - 28)) / clusters.length;

const tick = (/** @type {number} */ across, /** @type {number} */ up) => line(across, up - 5, across, up + 5, "muted");
const cross = (/** @type {number} */ across, /** @type {number} */ up) => `<path class="thin" d="M${across - 4} ${up - 4}l8 8m0-8-8 8"/>`;

const rows = clusters.map(([name, k, n], row) => {
  const [from, to, up] = [share(shares[0][row]), share(k / n), level(row)];
  return text(left - 10, up + 4, `${name} ${k}/${n}`, "end") + line(from, up, to, up, "faint") + tick(from, up) + cross(to, up);
});
parts.frame.innerHTML =
  [tick(140, 8), text(148, 12, "line"), cross(200, 8), text(210, 12, "seen"), text(276, 12, "model"), ...rows].join("") +
  xAxis([0, 1], share, middle, "share with “that”") +
  `<path class="curve" d="M${sigmas.map((sigma, i) => `${x(sigma)} ${y(heights[i])}`).join("L")}"/>` +
  xAxis(widths, x, floor, "σ") +
  `<g transform="translate(30)">${yAxis(range, y, left - 30, "log-likelihood", 4)}</g>`;

function draw() {
  const at = Math.round(parts.sigma.valueAsNumber / Number(parts.sigma.step));
  const best = heights.indexOf(peak);
  const colour = at === best ? "estimate" : "rival";
  parts.moving.innerHTML = shares[at].map((value, row) => dot(share(value), level(row), colour, 3)).join("") + dot(267, 8, colour, 3) + dot(x(sigmas[at]), y(heights[at]), `point ${colour}`);
  const meaning = !at
    ? "No verb has a shift."
    : at === best
      ? "This is the top, as nearly as the slider can get."
      : `The data are more probable with a ${at < best ? "wider" : "narrower"} bell curve.`;
  parts.sigma.setAttribute("aria-valuetext", `σ = ${written(sigmas[at], 1)}`);
  parts.readout.textContent = `At σ = ${written(sigmas[at], 1)}, ℓ = ${written(heights[at], 2)}. ${meaning}`;
  parts.details.textContent = clusters.map(([name], row) => `${name}: ${written(shares[at][row], 2)}.`).join(" ");
}

drag(parts.plot, parts.sigma, [left, right]);
keepDrawn(root, draw);
