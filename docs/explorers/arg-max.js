// @ts-check
// Hunting for the top of the log-likelihood. The state is kept in the address.
import { above, curve, dot, drag, explorer, line, scale, text, written, xAxis, yAxis } from "./chart.js";
import { estimate, logLikelihood } from "./formulas.js";

const { root, parts, data } = explorer("arg-max");
/** @type {string} */
const labels = data.labels;
const [left, right, floor] = [68, 366, 202];
const [SMALLEST_SAMPLE, LARGEST_N, DEPTH] = [4, 1e12, 10];
let [k, n, pi, places, problem] = [0, 0, 0, 3, ""];
let [x, y] = [scale([0, 1], [0, 1]), scale([0, 1], [0, 1])];

/** @param {number} size */
function takeSample(size) {
  parts.k.value = written(labels.slice(0, size).replaceAll("0", "").length);
  parts.n.value = written(size);
}

/** Why the typed counts are impossible, if they are. */
function readCounts() {
  const typed = [parts.k, parts.n].map((input) => input.value.trim());
  if (!typed.every((count) => /^(\d+|\d{1,3}(,\d{3})+)$/.test(count))) {
    return "k and n must be whole numbers, such as 3 and 10.";
  }
  [k, n] = typed.map((count) => Number(count.replaceAll(",", "")));
  if (n === 0) return "With n = 0 there are no data, and so no estimate. Make n at least 1.";
  if (k > n) return "k cannot be more than n: it counts some of the n tokens.";
  return n > LARGEST_N ? `This plot takes n up to ${written(LARGEST_N)}.` : "";
}

function drawFrame() {
  problem = readCounts();
  parts.pi.disabled = parts.top.disabled = Boolean(problem);
  if (problem) return void parts.frame.replaceChildren();
  const top = estimate(k, n);
  const peak = logLikelihood(top, k, n);
  // About where the curve leaves the plot. The two sides differ so as not to give the top away.
  const reach = 5 * Math.sqrt((top * (1 - top)) / n) + DEPTH / n;
  const [from, to] = parts.zoom.checked ? [top - 1.25 * reach, top + reach] : [0, 1];
  places = Math.max(3, Math.ceil(-Math.log10(to - from) + 1.3));
  const step = 10 ** -places;
  const low = Math.max(0, Math.floor(from / step) * step);
  const high = Math.min(1, Math.ceil(to / step) * step);
  Object.assign(parts.pi, { step: step.toFixed(places), min: low.toFixed(places), max: high.toFixed(places) });
  setPi(pi);
  x = scale([low, high], [left, right]);
  y = scale([peak - DEPTH, peak + 1.5], [floor, 6]);
  const visible = curve((value) => logLikelihood(value, k, n), [Math.max(low, top - 2 * reach), Math.min(high, top + 2 * reach)], x, y);
  parts.frame.innerHTML =
    above(floor, visible) + xAxis([low, high], x, floor, "π") + yAxis([peak - DEPTH, peak + 1.5], y, left, "log-likelihood");
  parts.size.setAttribute("aria-valuetext", `${written(n)} tokens`);
}

/** The slider keeps the value within its range and on one of its steps.
 * @param {number} value */
function setPi(value) {
  parts.pi.value = value.toFixed(places);
  pi = parts.pi.valueAsNumber;
}

function drawMarker() {
  parts.readout.classList.toggle("problem", Boolean(problem));
  if (problem) {
    parts.marker.replaceChildren();
    return void (parts.readout.textContent = problem);
  }
  const top = estimate(k, n);
  const isTop = Math.abs(pi - top) <= 10 ** -places / 2 + 1e-15;
  const height = logLikelihood(isTop ? top : pi, k, n);
  const [across, up] = [x(isTop ? top : pi), Math.min(y(height), floor)];
  const [argument, shown] = [written(pi, places), written(height, 2)];
  const side = across > 270 ? -1 : 1;
  parts.marker.innerHTML =
    line(across, up, across, floor, "estimate dashed") +
    line(left, up, across, up, "rival dotted") +
    dot(across, up, isTop ? "estimate" : "hollow") +
    text(left + 6, 22, `height: ${shown}`, "rival halo") +
    text(across + 6 * side, floor - 6, `${isTop ? "arg max" : "argument"}: ${argument}`, `estimate halo ${side < 0 ? "end" : ""}`);
  parts.pi.setAttribute("aria-valuetext", `π = ${argument}`);
  parts.readout.textContent = isTop
    ? `The top. The arg max is ${written(k)}/${written(n)} ≈ ${argument}, and the height there is ${shown}.`
    : `At π = ${argument} the height is ${shown}. There is higher ground to the ${pi < top ? "right" : "left"}.`;
}

let pending = 0;
function remember() {
  // Browsers limit how often the address may change.
  clearTimeout(pending);
  pending = setTimeout(() => {
    const state = { k: parts.k.value, n: parts.n.value, pi: String(pi), zoom: String(Number(parts.zoom.checked)) };
    if (!problem) Object.assign(state, { k, n });
    history.replaceState(null, "", `?${new URLSearchParams(state)}#${root.closest("figure")?.id}`);
  }, 200);
}

root.addEventListener("input", ({ target }) => {
  if (target === parts.size) {
    const share = parts.size.valueAsNumber / Number(parts.size.max);
    takeSample(Math.round(SMALLEST_SAMPLE * (labels.length / SMALLEST_SAMPLE) ** share));
    parts.zoom.checked = false; // on a fixed axis, the sharpening shows
  }
  if (target === parts.pi) pi = parts.pi.valueAsNumber;
  else drawFrame();
  if (target === parts.size) setPi(estimate(k, n));
  drawMarker();
  remember();
});
parts.top.addEventListener("click", () => {
  setPi(estimate(k, n));
  drawMarker();
  remember();
});
drag(parts.plot, parts.pi, [left, right]);

const asked = new URLSearchParams(location.search);
takeSample(labels.length);
for (const name of ["k", "n"]) parts[name].value = asked.get(name) ?? parts[name].value;
parts.zoom.checked = asked.get("zoom") !== "0";
drawFrame();
const start = Number(asked.get("pi") ?? 0.72 * Number(parts.pi.min) + 0.28 * Number(parts.pi.max));
if (start >= 0 && start <= 1) setPi(start);
if (!problem) parts.size.value = (100 * Math.log(n / SMALLEST_SAMPLE)) / Math.log(labels.length / SMALLEST_SAMPLE);
drawMarker();
if (!problem && !(start >= 0 && start <= 1)) {
  parts.readout.textContent = "The π in the address must be a number from 0 to 1. Move the slider to choose one.";
}
