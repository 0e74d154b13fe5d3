// @ts-check
// Hunting for the top of the log-likelihood. The state is kept in the address, so the controls
// ask the browser not to refill them.
import { above, curve, drag, explorer, line, point, scale, text, written, xAxis, yAxis } from "./chart.js";
import { estimate, logLikelihood } from "./formulas.js";

const { root, parts, data } = explorer("arg-max");
/** @type {string} */
const labels = data.labels;
const [left, right, floor] = [68, 366, 202];
const [SMALLEST_SAMPLE, LARGEST_N, DEPTH] = [4, 1e12, 10];
let [k, n, places, problem] = [0, 0, 3, ""];
// The slider shows the nearest value that it can. Half-typed counts may narrow it for a moment.
let wantedPi = 0;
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
  x = scale([low, high], [left, right]);
  y = scale([peak - DEPTH, peak + 1.5], [floor, 6]);
  const visible = curve((value) => logLikelihood(value, k, n), [Math.max(low, top - 2 * reach), Math.min(high, top + 2 * reach)], x, y);
  parts.frame.innerHTML =
    above(floor, visible) + xAxis([low, high], x, floor, "π") + yAxis([peak - DEPTH, peak + 1.5], y, left, "log-likelihood");
  parts.size.setAttribute("aria-valuetext", `${written(n)} tokens`);
}

/** The estimate as it is shown: to the slider's places, or more if it would pass for 0 or 1. */
function writtenTop() {
  const top = estimate(k, n);
  if (k === 0 || k === n) return { sign: "=", digits: String(top) };
  const enough = Math.max(places, Math.ceil(-Math.log10(Math.min(top, 1 - top)) - 1e-3));
  return { sign: Number(top.toFixed(enough)) === top ? "=" : "≈", digits: written(top, enough) };
}

function drawMarker() {
  parts.readout.classList.toggle("problem", Boolean(problem));
  if (problem) {
    parts.marker.replaceChildren();
    return void (parts.readout.textContent = problem);
  }
  parts.pi.value = wantedPi.toFixed(places);
  const top = estimate(k, n);
  // The one step of the slider that the estimate rounds to stands for the estimate itself.
  const isTop = parts.pi.valueAsNumber.toFixed(places) === top.toFixed(places);
  const pi = isTop ? top : parts.pi.valueAsNumber;
  const height = logLikelihood(pi, k, n);
  const [across, up] = [x(pi), y(height)];
  const { sign, digits } = writtenTop();
  const [argument, shown] = [isTop ? digits : written(pi, places), written(height, 2)];
  const side = across > 270 ? -1 : 1;
  parts.marker.innerHTML =
    (up > floor ? "" : line(across, up, across, floor, "estimate dashed") + line(left, up, across, up, "rival dotted")) +
    point(across, up, floor, isTop ? "estimate" : "hollow") +
    text(left + 6, 22, `height: ${shown}`, "rival halo") +
    text(across + 7 * side, floor - 6, `${isTop ? "arg max" : "argument"}: ${argument}`, `estimate halo ${side < 0 ? "end" : ""}`);
  parts.pi.setAttribute("aria-valuetext", `π = ${argument}`);
  parts.readout.textContent = isTop
    ? `The top. The arg max is ${written(k)}/${written(n)} ${sign} ${argument}, and the height there is ${shown}.`
    : `At π = ${argument} the height is ${shown}${up > floor ? ", off the plot" : ""}. There is higher ground to the ${pi < top ? "right" : "left"}.`;
}

function placeSizeSlider() {
  if (!problem) parts.size.value = (100 * Math.log(n / SMALLEST_SAMPLE)) / Math.log(labels.length / SMALLEST_SAMPLE);
}

let pending = 0;
function remember() {
  if (!pending) return;
  clearTimeout(pending);
  pending = 0;
  const state = { k: parts.k.value, n: parts.n.value, pi: parts.pi.value, zoom: String(Number(parts.zoom.checked)) };
  if (!problem) Object.assign(state, { k, n });
  history.replaceState(null, "", `?${new URLSearchParams(state)}#${root.closest("figure")?.id}`);
}

function changed() {
  drawMarker();
  // Browsers limit how often the address may change.
  pending ||= setTimeout(remember, 400);
}

root.addEventListener("input", ({ target }) => {
  if (target === parts.size) {
    const share = parts.size.valueAsNumber / Number(parts.size.max);
    takeSample(Math.round(SMALLEST_SAMPLE * (labels.length / SMALLEST_SAMPLE) ** share));
    parts.zoom.checked = false; // on a fixed axis, the sharpening shows
  }
  if (target === parts.pi) wantedPi = parts.pi.valueAsNumber;
  else drawFrame();
  if (target === parts.size) wantedPi = estimate(k, n);
  if (target === parts.k || target === parts.n) placeSizeSlider();
  changed();
});
parts.top.addEventListener("click", () => {
  wantedPi = estimate(k, n);
  changed();
});
addEventListener("click", remember, { capture: true }); // before a link is followed
drag(parts.plot, parts.pi, [left, right]);

const asked = new URLSearchParams(location.search);
takeSample(labels.length);
for (const name of ["k", "n"]) parts[name].value = asked.get(name) ?? parts[name].value;
parts.zoom.checked = asked.get("zoom") !== "0";
drawFrame();
if (!problem) [parts.k.value, parts.n.value] = [written(k), written(n)];
placeSizeSlider();
const offCentre = 0.72 * Number(parts.pi.min) + 0.28 * Number(parts.pi.max);
const start = Number(asked.get("pi") ?? offCentre);
const isProbability = start >= 0 && start <= 1;
wantedPi = isProbability ? start : offCentre;
drawMarker();
if (!problem && !isProbability) {
  parts.readout.textContent = "The π in the address must be a number from 0 to 1. Move the slider to choose one.";
}
