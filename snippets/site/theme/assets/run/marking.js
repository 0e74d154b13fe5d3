// @ts-check
// Marks a code exercise. The build has put in the page what the solution and each usual mistake give.
import { element } from "./editor.js";

/** @typedef {{numbers?: string[], error?: string}} Outcome What one call gave. */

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
    /** @type {Outcome[][]} */
    this.wrong = key.wrong;
    /** @type {{relative: number, absolute: number, zero: number}} */
    this.tolerance = key.tolerance;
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
    const firstMiss = (/** @type {Outcome[]} */ key) => key.findIndex((outcome, call) => !this.#agree(results[call], outcome));
    const miss = firstMiss(this.right);
    if (miss < 0) {
      work.set(this.form.id, { done: true });
      return this.#say(true, [`Your code passes all ${this.calls.length} checks.`]);
    }
    const call = element("code", { textContent: this.calls[miss] });
    const { numbers, error: failure } = results[miss];
    if (failure) return this.#say(false, [call, " stops with the error above."], failure);
    const wanted = written(this.right[miss].numbers ?? []);
    if (!numbers) return this.#say(false, [call, ` should give ${wanted}, but gives no number. Does your function return its result?`]);
    const mistake = this.form.querySelectorAll("[data-verdict=wrong]")[this.wrong.findIndex((key) => firstMiss(key) < 0)];
    return this.#say(false, [call, ` gives ${written(numbers)}, and should give ${wanted}. `, ...(mistake?.cloneNode(true).childNodes ?? [])]);
  }

  /** The same test as in the build's live/proof.py. @type {(ours: Outcome, theirs: Outcome) => boolean} */
  #agree({ numbers: ours }, { numbers: theirs }) {
    if (!ours || ours.length !== theirs?.length) return false;
    const { relative, absolute, zero } = this.tolerance;
    return ours.map(Number).every((one, place) => {
      const other = Number(theirs[place]);
      return Number.isFinite(other) ? Math.abs(one - other) <= (other ? absolute + relative * Math.abs(other) : zero) : Object.is(one, other);
    });
  }

  /** @type {(isRight: boolean, reason: (string | Node)[], error?: string) => string} */
  #say(isRight, reason, error = "") {
    this.feedback.className = `feedback ${isRight ? "right" : "wrong"}`;
    this.feedback.replaceChildren(element("strong", { textContent: isRight ? "Right. " : "Not quite. " }), ...reason);
    return error;
  }
}
