// @ts-check
// Drawing in the manner of the static figures, on a canvas of the same width.

/** @typedef {(value: number) => number} Scale */
/** @typedef {[number, number]} Range */

/** An explorer's element, its data from the build, and its named parts.
 * @param {string} name */
export function explorer(name) {
  const root = /** @type {HTMLElement} */ (document.querySelector(`[data-explorer="${name}"]`));
  /** @type {Record<string, any>} */
  const parts = {};
  for (const part of root.querySelectorAll("[data-part]")) parts[part.getAttribute("data-part") ?? ""] = part;
  return { root, parts, data: JSON.parse(root.dataset.json ?? "") };
}

/** Draws now, and whenever a control changes. After Back or a reload a browser may refill the
 * controls without an event, so `draw` must read all that it shows from them.
 * @type {(root: HTMLElement, draw: () => void) => void} */
export function keepDrawn(root, draw) {
  root.addEventListener("input", draw);
  addEventListener("pageshow", () => setTimeout(draw));
  draw();
}

/** A number in the site's notation: commas, no leading zero, a true minus.
 * @param {number} value */
export function written(value, places = 0) {
  if (!Number.isFinite(value)) return value < 0 ? "−∞" : "∞";
  const [whole, fraction] = Math.abs(value).toFixed(places).split(".");
  const sign = value < 0 && /[1-9]/.test(whole + fraction) ? "−" : "";
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ",");
  return sign + (fraction ? `${whole === "0" ? "" : grouped}.${fraction}` : grouped);
}

/** @type {(from: Range, to: Range) => Scale} */
export const scale = ([a, b], [start, end]) => (value) =>
  Math.round((start + ((value - a) / (b - a)) * (end - start)) * 100) / 100;

/** Round numbers that span a range in at most so many steps, with the decimals that they need.
 * @param {Range} range */
export function ticks([low, high], most = 6) {
  const unit = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = unit * ([1, 2, 5].find((size) => (high - low) / (size * unit) <= most) ?? 10);
  const first = Math.ceil(low / step - 1e-9);
  const length = Math.floor(high / step + 1e-9) - first + 1;
  const places = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  return { values: Array.from({ length }, (_, i) => (first + i) * step), places };
}

/** @type {(x1: number, y1: number, x2: number, y2: number, style: string) => string} */
export const line = (x1, y1, x2, y2, style) => `<path class="${style}" d="M${x1} ${y1}L${x2} ${y2}"/>`;

/** @type {(x: number, y: number, style: string, radius?: number) => string} */
export const dot = (x, y, style, radius = 3.5) => `<circle class="${style}" cx="${x}" cy="${y}" r="${radius}"/>`;

/** @type {(x: number, y: number, words: string, style?: string) => string} */
export const text = (x, y, words, style = "") =>
  `<text class="${style}" x="${x}" y="${y}">${words.replace(/[&<]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</text>`;

/** A value too far below the plot to draw, −∞ included, is kept just out of sight.
 * @type {(y: number) => number} */
const bounded = (y) => Math.min(y, 2000);

/** A point on a curve. One that is below the floor is an arrow there, never a dot at a false height.
 * @type {(x: number, y: number, floor: number, style: string) => string} */
export function point(x, y, floor, style) {
  if (y <= floor) return dot(x, y, `point ${style}`);
  const words = x > 270 ? text(x - 7, floor - 20, "off the plot", "halo end") : text(x + 7, floor - 20, "off the plot", "halo");
  return `<g class="off-plot rival"><path d="M${x} ${floor - 28}v27m-4-6 4 6 4-6"/>${words}</g>`;
}

/** @type {(height: Scale, range: Range, x: Scale, y: Scale, style?: string) => string} */
export function curve(height, [low, high], x, y, style = "curve") {
  // Closer together at the ends, where a log-likelihood bends fastest.
  const points = Array.from({ length: 161 }, (_, i) => Math.min(high, low + (high - low) * Math.sin((Math.PI * i) / 320) ** 2));
  return `<path class="${style}" d="M${points.map((pi) => `${x(pi)} ${bounded(y(height(pi)))}`).join("L")}"/>`;
}

/** @type {(range: Range, x: Scale, level: number, name: string) => string} */
export function xAxis(range, x, level, name) {
  const { values, places } = ticks(range, range[1] - range[0] < 1e-3 ? 3 : 6);
  const marks = values.map(
    (value) => line(x(value), level, x(value), level + 3.5, "axis") + text(x(value), level + 15, written(value, value ? places : 0), "middle"),
  );
  const [left, right] = range.map(x);
  return line(left, level, right, level, "axis") + marks.join("") + text((left + right) / 2, level + 31, name, "middle title");
}

/** Long tick labels leave no room for the name, which then goes.
 * @type {(range: Range, y: Scale, left: number, name: string, most?: number) => string} */
export function yAxis(range, y, left, name, most = 6) {
  const { values, places } = ticks(range, most);
  const labels = values.map((value) => written(value, value ? places : 0));
  const isLong = labels[0].length > 7;
  const marks = values.map(
    (value, i) => line(left - 3.5, y(value), left, y(value), "axis") + text(left - 6, y(value) + 4, labels[i].length > 10 ? `…${labels[i].slice(-7)}` : labels[i], "end"),
  );
  const [bottom, top] = range.map(y);
  const title = `<g transform="rotate(-90)">${text(-(top + bottom) / 2, 11, name, "middle title")}</g>`;
  return line(left, bottom, left, top, "axis") + marks.join("") + (isLong ? "" : title);
}

/** Hides whatever falls below a plot's floor.
 * @type {(floor: number, content: string) => string} */
export const above = (floor, content) => `<svg width="374" height="${floor}">${content}</svg>`;

const FINGERTIP = 28; // pixels

/** Calls `moveTo` with the canvas position of a press, a tap or a sideways drag. A finger that
 * scrolls does not count, and one that lands on the `handle` drags in any direction.
 * @type {(plot: SVGSVGElement, moveTo: (x: number, y: number) => void, handle?: Element) => void} */
export function track(plot, moveTo, handle) {
  const isOnHandle = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const box = handle?.getBoundingClientRect();
    return !!box && Math.hypot(clientX - box.x - box.width / 2, clientY - box.y - box.height / 2) < FINGERTIP;
  };
  const follow = (/** @type {MouseEvent} */ event) => {
    const box = plot.getBoundingClientRect();
    moveTo(((event.clientX - box.left) * 374) / box.width, ((event.clientY - box.top) * 374) / box.width);
  };
  /** @type {PointerEvent | undefined} */
  let press;
  let isDragging = false;
  plot.addEventListener("pointerdown", (event) => {
    press = event.isPrimary && event.button === 0 ? event : undefined;
    isDragging = Boolean(press) && (event.pointerType === "mouse" || isOnHandle(event));
    if (press) plot.setPointerCapture(event.pointerId);
    if (isDragging) follow(event);
  });
  if (handle) plot.addEventListener("touchstart", (event) => isDragging && event.preventDefault(), { passive: false });
  plot.addEventListener("pointermove", (event) => {
    if (!press) return;
    isDragging ||= Math.abs(event.clientX - press.clientX) > Math.max(8, Math.abs(event.clientY - press.clientY));
    if (isDragging) follow(event);
  });
  plot.addEventListener("lostpointercapture", () => (press = undefined));
  plot.addEventListener("click", (event) => isDragging || follow(event));
  plot.classList.add("draggable");
}

/** Lets the plot move a slider whose range it spans.
 * @type {(plot: SVGSVGElement, slider: HTMLInputElement, span: Range) => void} */
export const drag = (plot, slider, [left, right]) =>
  track(plot, (x) => {
    if (slider.disabled) return;
    slider.valueAsNumber = Number(slider.min) + ((x - left) / (right - left)) * (Number(slider.max) - Number(slider.min));
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  });
