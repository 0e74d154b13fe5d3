// @ts-check
// The formulas that the explorers compute for themselves. A test compares them with `snippets.bernoulli`.

/** @typedef {(pi: number, k: number, n: number) => number} Formula */

// `count && term` is 0 for a label that never occurs, even where its term is infinite.

/** @type {Formula} */
export const logLikelihood = (pi, k, n) => (k && k * Math.log(pi)) + (n - k && (n - k) * Math.log1p(-pi));

/** For short sequences only: it underflows.
 * @type {Formula} */
export const likelihood = (pi, k, n) => pi ** k * (1 - pi) ** (n - k);

/** @type {Formula} */
export const slope = (pi, k, n) => (k && k / pi) - (n - k && (n - k) / (1 - pi));

/** @type {(k: number, n: number) => number} */
export const estimate = (k, n) => k / n;

/** The area under the likelihood is one over this: (n + 1) times n-choose-k.
 * @type {(k: number, n: number) => number} */
export const inverseArea = (k, n) => (k === 0 ? n + 1 : (inverseArea(k - 1, n) * (n - k + 1)) / k);
