// @ts-check
// The result's pictures, on the page and as files.
import { above, dot, line, scale, text, xAxis, yAxis } from "../explorers/chart.js";

/**
 * @typedef {[number, number]} Pair
 * @typedef {{caption: string, axis: string, reference: number, marks: {label: string, value: number, interval: Pair | null}[]}} Picture
 */

const SHARPNESS = 5;

/** @type {(height: number, description: string, marks: string[]) => string} */
const picture = (height, description, marks) =>
  `<svg viewBox="0 0 374 ${height}" role="img" aria-label="${description}">${marks.join("")}</svg>`;

/** @param {{curve: Pair[], estimate: number, interval: Pair}} result */
export function curve({ curve: points, estimate, interval: [low, high] }) {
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

/** Each label stands above its bar, where there is room for a long one. @param {Picture} drawn */
export function dots({ axis, reference, marks }) {
  const ends = [reference, ...marks.flatMap((mark) => mark.interval ?? [mark.value])];
  const [least, most] = [Math.min(...ends), Math.max(...ends)];
  const margin = (most - least || 1) / 14;
  /** @type {Pair} */
  const across = axis.includes("π") ? [Math.max(0, least - margin), Math.min(1, most + margin)] : [least - margin, most + margin];
  const [x, floor] = [scale(across, [16, 358]), 8 + 30 * marks.length];
  const rows = marks.map(({ label, value, interval }, i) => {
    const [y, room] = [24 + 30 * i, 3.2 * [...label].length];
    const bar = interval ? line(x(interval[0]), y, x(interval[1]), y, "curve") : "";
    return text(Math.max(room, Math.min(x(value), 374 - room)), y - 8, label, "middle halo") + bar + dot(x(value), y, "curve");
  });
  return picture(floor + 36, "Each value and its interval, as the table gives them.", [
    xAxis(across, x, floor, axis),
    line(x(reference), 0, x(reference), floor, "estimate dashed"),
    ...rows,
  ]);
}

/** As a PNG, which every word processor takes, and in the colours for paper.
 * @type {(drawn: SVGSVGElement, name: string) => Promise<void>} */
export async function save(drawn, name) {
  const copy = /** @type {SVGSVGElement} */ (drawn.cloneNode(true));
  const [width, height] = [374 * SHARPNESS, drawn.viewBox.baseVal.height * SHARPNESS];
  const copies = copy.querySelectorAll("*");
  drawn.style.cssText = "color-scheme: light; color: var(--ink)";
  drawn.querySelectorAll("*").forEach((part, i) => {
    const style = getComputedStyle(part);
    const names = ["color", "fill", "stroke", "stroke-width", "stroke-dasharray", "paint-order", "text-anchor", "font-size", "font-family"];
    copies[i].setAttribute("style", names.map((each) => `${each}:${style.getPropertyValue(each)}`).join(";"));
  });
  drawn.style.cssText = "";
  copy.setAttribute("width", String(width));
  copy.setAttribute("height", String(height));
  const image = Object.assign(new Image(), { src: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}` });
  await image.decode();
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.fillStyle = "white";
  pen.fillRect(0, 0, width, height);
  pen.drawImage(image, 0, 0);
  Object.assign(document.createElement("a"), { href: canvas.toDataURL(), download: `${name}.png` }).click();
}
