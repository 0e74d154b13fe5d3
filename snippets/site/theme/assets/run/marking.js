// @ts-check
// Marks a code exercise. The build has put in the page what the solution and each usual mistake give.
import { element } from "./editor.js";

/** @typedef {{numbers?: string[], error?: string}} Outcome What one call gave. */

/** @typedef {[low: string, high: string][]} Bounds What counts as each number of one call. */

/** @type {(outcome: Outcome, bounds: Bounds) => boolean} */
const isWithin = ({ numbers }, bounds) =>
  numbers?.length === bounds.length &&
  bounds.every(([low, high], place) => (low === "NaN" ? numbers[place] === low : +low <= +numbers[place] && +numbers[place] <= +high));

/** @param {string[]} numbers */
function written(numbers) {
  const some = numbers.slice(0, 6).map((number) => String(Number(Number(number).toPrecision(7))));
  return some.join(", ").replaceAll("Infinity", "∞").replace(/(^| )-/g, "$1−") + (numbers.length > 6 ? ", …" : "") || "nothing";
}

export class Exercise {
  constructor(/** @type {HTMLFormElement} */ form, /** @type {"python" | "r"} */ language) {
    this.form = form;
    this.feedback = /** @type {HTMLElement} */ (form.querySelector(".feedback"));
    const key = JSON.parse(form.querySelector("[data-key]")?.getAttribute("data-key") ?? "");
    /** @type {string} */
    this.starter = key[language].starter;
    /** @type {string[]} */
    this.calls = key[language].calls;
    /** @type {Outcome[]} */
    this.right = key.right;
    /** For the solution, and then for each mistake. @type {Bounds[][]} */
    this.bounds = key.bounds;
  }

  clear() {
    this.feedback.replaceChildren();
  }

  /**
   * Gives the feedback, and returns any error that is to be shown with it.
   * @param {{error?: string, results?: Outcome[]}} attempt
   */
  mark({ error, results = [] }) {
    if (error) return this.#say(false, ["Your code stops with the error above."], error);
    const firstMiss = (/** @type {Bounds[]} */ key) => key.findIndex((bounds, call) => !isWithin(results[call], bounds));
    const [miss, ...missesOfMistakes] = this.bounds.map(firstMiss);
    if (miss < 0) {
      work.set(this.form.id, { done: true });
      return this.#say(true, [`Your code passes all ${this.calls.length} checks.`]);
    }
    const call = element("code", { textContent: this.calls[miss] });
    const { numbers, error: failure } = results[miss];
    if (failure) return this.#say(false, [call, " stops with the error above."], failure);
    const wanted = written(this.right[miss].numbers ?? []);
    if (!numbers) return this.#say(false, [call, ` should give ${wanted}, but gives no number. Does your function return its result?`]);
    const mistake = this.form.querySelectorAll("[data-verdict=wrong]")[missesOfMistakes.indexOf(-1)];
    return this.#say(false, [call, ` gives ${written(numbers)}, and should give ${wanted}. `, ...(mistake?.cloneNode(true).childNodes ?? [])]);
  }

  /** @type {(isRight: boolean, reason: (string | Node)[], error?: string) => string} */
  #say(isRight, reason, error = "") {
    this.feedback.className = `feedback ${isRight ? "right" : "wrong"}`;
    this.feedback.replaceChildren(element("strong", { textContent: isRight ? "Right. " : "Not quite. " }), ...reason);
    return error;
  }
}
