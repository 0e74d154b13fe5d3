// @ts-check
// A line's log-likelihood, and the climb to the best line. A test compares both with `snippets.logistic`.

/** @typedef {[intercept: number, slope: number]} Line */
/** @typedef {[predictor: number, k: number, n: number][]} Counts */

/** @type {(line: Line, predictor: number) => number} */
export const probability = ([intercept, slope], predictor) => 1 / (1 + Math.exp(-intercept - slope * predictor));

/** @type {(line: Line, counts: Counts) => number} */
export function height(line, counts) {
  let sum = 0;
  for (const [predictor, k, n] of counts) {
    const pi = probability(line, predictor);
    sum += k * Math.log(pi) + (n - k) * Math.log1p(-pi);
  }
  return sum;
}

/** Where the top would be, from here, if the slopes and curvatures underfoot held all the way.
 * @type {(line: Line, counts: Counts) => Line} */
function newtonStep(line, counts) {
  let [rise, tilt, aa, ab, bb] = [0, 0, 0, 0, 0];
  for (const [predictor, k, n] of counts) {
    const pi = probability(line, predictor);
    const weight = n * pi * (1 - pi);
    rise += k - n * pi;
    tilt += (k - n * pi) * predictor;
    aa += weight;
    ab += weight * predictor;
    bb += weight * predictor ** 2;
  }
  const determinant = aa * bb - ab ** 2;
  return [(bb * rise - ab * tilt) / determinant, (aa * tilt - ab * rise) / determinant];
}

/** The lines that Newton's method visits. A step is halved for as long as half of it leads higher.
 * @type {(start: Line, counts: Counts, keepOnPlot: (line: Line) => Line) => Line[]} */
export function climb(start, counts, keepOnPlot) {
  /** @type {(line: Line, other: Line) => boolean} */
  const isHigher = (line, other) => height(line, counts) > height(other, counts) + 1e-10;
  const path = [start];
  for (;;) {
    const here = path[path.length - 1];
    const step = newtonStep(here, counts);
    const at = (/** @type {number} */ size) => keepOnPlot([here[0] + size * step[0], here[1] + size * step[1]]);
    let size = 1;
    while (size > 1e-6 && (isHigher(at(size / 2), at(size)) || !isHigher(at(size), here))) size /= 2;
    if (!isHigher(at(size), here)) return path;
    path.push(at(size));
  }
}
