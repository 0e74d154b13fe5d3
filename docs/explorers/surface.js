// @ts-check
// A line, both as a curve over the data and as a point on the log-likelihood surface.
import { curve, dot, explorer, keepDrawn, line, scale, text, track, written, xAxis, yAxis } from "./chart.js";
import { climb, height, probability } from "./logistic.js";

/** @typedef {import("./logistic.js").Line} Line */
/** @typedef {import("./logistic.js").Counts} Counts */

const { root, parts, data } = explorer("surface");
/** @type {{counts: Counts, bins: Counts, contours: {height: number, ring: Line[], label: Line[]}[]}} */
const { counts, bins, contours } = data;
/** @type {HTMLInputElement[]} */
const sliders = [parts.intercept, parts.slope];
const [intercepts, slopes] = sliders.map(({ min, max }) => /** @type {Line} */ ([Number(min), Number(max)]));
const [left, right, top, fitFloor, hillFloor] = [48, 366, 6, 112, 178];
const [x, y] = [scale([1, 6], [left, right]), scale([0, 1], [fitFloor, top])];
const [across, up] = [scale(intercepts, [left, right]), scale(slopes, [hillFloor, top])];
const MILLISECONDS_A_STEP = 700;

/** @type {(value: number, range: Line) => number} */
const within = (value, [low, high]) => Math.min(Math.max(value, low), high);
/** @type {(line: Line) => Line} */
const keepOnPlot = ([intercept, slope]) => [within(intercept, intercepts), within(slope, slopes)];
/** @type {(lines: Line[], style: string) => string} */
const route = (lines, style) => `<path class="${style}" d="M${lines.map(([a, b]) => `${across(a)} ${up(b)}`).join("L")}"/>`;
/** @type {(line: Line) => string} */
const named = ([intercept, slope]) => `α = ${written(intercept, 3)} and β = ${written(slope, 3)}`;
/** @returns {Line} */
const chosen = () => [sliders[0].valueAsNumber, sliders[1].valueAsNumber];
const [best] = climb([0, 0], counts, keepOnPlot).slice(-1);

/** The optimiser's steps so far. They are shown only while they end where the sliders are.
 * @type {Line[]} */
let trail = [];
let timer = 0;

/** Words that lie along a short stretch of a contour.
 * @type {(ends: Line[], words: string) => string} */
function along(ends, words) {
  const [[x1, y1], [x2, y2]] = ends.map(([a, b]) => [across(a), up(b)]);
  const degrees = (Math.atan2(y2 - y1, x2 - x1) * 180) / Math.PI;
  const half = 3.4 * words.length + 4; // wide enough to part the minus sign from the contour
  const gap = `<rect x="${-half}" y="-3" width="${2 * half}" height="6" fill="var(--paper)"/>`;
  return `<g transform="translate(${(x1 + x2) / 2} ${(y1 + y2) / 2}) rotate(${degrees})">${gap}${text(0, 4, words, "muted middle halo")}</g>`;
}

function drawFrames() {
  const largest = Math.max(...bins.map(([, , n]) => n));
  const lengths = [1, 2, 3, 4, 5, 6].map(
    (power) => line(x(power), fitFloor, x(power), fitFloor + 3.5, "axis") + text(x(power), fitFloor + 15, written(2 ** power), "middle"),
  );
  parts.shares.innerHTML =
    line(left, fitFloor, right, fitFloor, "axis") +
    lengths.join("") +
    text(x(3.5), fitFloor + 31, "words in the clause", "middle title") +
    yAxis([0, 1], y, left, "share with “that”", 2) +
    bins.map(([predictor, k, n]) => dot(x(predictor), y(k / n), "curve", 4.2 * Math.sqrt(n / largest))).join("");

  const box = [left, top, right - left, hillFloor - top];
  parts.contours.innerHTML =
    `<svg x="${box[0]}" y="${box[1]}" width="${box[2]}" height="${box[3]}" viewBox="${box.join(" ")}">` +
    contours.map(({ ring }) => route(ring, "muted thin")).join("") +
    "</svg>" +
    contours.slice(1).map(({ height, label }) => along(label, written(height))).join("") +
    xAxis(intercepts, across, hillFloor, "intercept α") +
    yAxis(slopes, up, left, "slope β", 4);
}

function draw() {
  const here = chosen();
  if (trail.length && named(trail[trail.length - 1]) !== named(here)) trail = [];
  const [ll, isTop] = [height(here, counts), named(here) === named(best)];
  const colour = isTop ? "estimate" : "rival";
  parts.curve.innerHTML = curve((predictor) => probability(here, predictor), [1, 6], x, y, colour);
  parts.trail.innerHTML = trail.length ? route(trail, "rival") + trail.map(([a, b]) => dot(across(a), up(b), "rival", 2)).join("") : "";
  parts.point.innerHTML = dot(across(here[0]), up(here[1]), colour, 4);

  const shortfall = height(best, counts) - ll;
  const verdict = isTop ? "This is the top." : shortfall < 0.005 ? "That is all but the top." : `The top is ${written(shortfall, 2)} higher.`;
  const step = trail.length > 1 ? `Step ${trail.length - 1}. ` : "";
  parts.readout.textContent = `${step}With ${named(here)}, the log-likelihood is ${written(ll, 2)}. ${verdict}`;
  for (const slider of sliders) slider.setAttribute("aria-valuetext", written(slider.valueAsNumber, 3));
}

/** @param {Line} line */
function moveTo(line) {
  sliders.forEach((slider, i) => (slider.value = line[i].toFixed(3)));
  draw();
}

/** @type {(fromLeft: number, fromTop: number) => void} */
function pointAt(fromLeft, fromTop) {
  const share = [(fromLeft - left) / (right - left), (hillFloor - fromTop) / (hillFloor - top)];
  moveTo(/** @type {Line} */ ([intercepts, slopes].map(([low, high], i) => low + share[i] * (high - low))));
}

function startClimb() {
  clearTimeout(timer);
  const path = climb(chosen(), counts, keepOnPlot).filter((line, i, all) => i === 0 || named(line) !== named(all[i - 1]));
  trail = path.slice(0, 1);
  const advance = () => {
    // An empty trail means that the reader has taken over.
    if (trail.length === 0 || trail.length === path.length) return;
    trail = path.slice(0, trail.length + 1);
    moveTo(trail[trail.length - 1]);
    timer = setTimeout(advance, MILLISECONDS_A_STEP);
  };
  advance();
}

/** A slider has thousands of steps, so an arrow key takes ten.
 * @param {KeyboardEvent} event */
function stride(event) {
  const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
  if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  /** @type {HTMLInputElement} */ (event.target).stepUp(10 * direction);
  draw();
}

for (const slider of sliders) slider.addEventListener("keydown", stride);
parts.climb.addEventListener("click", startClimb);
track(parts.hill, pointAt, parts.point);
drawFrames();
keepDrawn(root, draw);
