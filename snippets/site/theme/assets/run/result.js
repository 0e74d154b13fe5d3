// @ts-check
// The panel under a block that shows the reader's own run. Whatever her code says stays text.
import { element } from "./editor.js";
import { describe } from "./runtime.js";

/** @param {Iterable<Element>} elements */
const numbersIn = (elements) => [...elements].flatMap(({ textContent }) => textContent?.replace(/0x\w+/g, "").match(/-?\d*\.?\d+(e[-+]?\d+)?/gi) ?? []).map(Number);

export class Result {
  #panel = element("div", { className: "yours", role: "group", ariaLabel: "Your run" });
  #status = element("span", { role: "status" });
  // Apart from the status, so that a screen reader does not read out every step.
  #size = element("span");
  #progress = element("progress", { ariaLabel: "Download" });
  #body = element("div", { ariaLive: "polite" });

  /** @param {Element} box */
  constructor(box) {
    this.box = box;
    const heading = element("div", { className: "heading" });
    heading.append(element("b", { textContent: "Your run" }), this.#status, this.#size, this.#progress);
    this.#panel.append(heading, this.#body);
  }

  /** Empties the panel, and gives the listeners that fill it. @returns {import("./runtime.js").Listeners} */
  begin() {
    // Until the run ends the panel keeps its height, so that the page does not jump.
    this.#panel.style.minHeight = `${this.#panel.offsetHeight}px`;
    this.#body.replaceChildren();
    this.#body.ariaBusy = "true";
    this.#say("running", "Waiting…");
    if (!this.#panel.isConnected) this.box.after(this.#panel);
    return {
      onProgress: (progress) => {
        const [words, size = ""] = describe(progress).split(": ");
        this.#say("running", words);
        this.#size.textContent = size;
        if (size) Object.assign(this.#progress, { hidden: false, max: progress.total, value: progress.loaded });
      },
      onBegin: () => this.#say("running", "Running…"),
      onText: (text, isWarning) => this.#write(text, isWarning ? "warning" : ""),
      onPlot: (image) => {
        // A shrunken canvas loses thin strokes, minus signs among them. An image does not.
        const size = { width: image.width, height: image.height };
        const canvas = element("canvas", size);
        canvas.getContext("2d")?.putImageData(image, 0, 0);
        this.#body.append(element("img", { ...size, alt: "Your plot", src: canvas.toDataURL() }));
      },
    };
  }

  /** @type {(outcome: {error?: string, status?: string | (string | Node)[]}) => void} */
  end({ error = "", status }) {
    if (error) this.#body.append(element("pre", { className: "error", textContent: error }));
    this.#say("done", status ?? (this.#body.hasChildNodes() ? "" : "It ran, and printed nothing."));
    this.#body.ariaBusy = "false";
    this.#panel.style.minHeight = "";
  }

  /** Says what the run is waiting for. @param {(string | Node)[]} words */
  wait(words) {
    const text = words.map((part) => (part instanceof Node ? part.textContent : part)).join("");
    if (text !== this.#status.textContent) this.#say("running", words);
  }

  /** Whether this run printed a number that the published result lacks, or in another order. */
  get hasOtherNumbers() {
    const published = this.box.parentElement?.querySelectorAll("pre.output, .printed code") ?? [];
    const left = numbersIn(published);
    // The last digits of a float depend on the machine, and R's versions print more or less of a summary.
    const isFound = (/** @type {number} */ ours) => {
      const place = left.findIndex((theirs) => Math.abs(ours - theirs) <= 1e-12 * Math.abs(theirs));
      return left.splice(0, place + 1).length > 0;
    };
    return published.length > 0 && !numbersIn(this.#body.querySelectorAll("pre > :not(.warning)")).every(isFound);
  }

  get isEmpty() {
    return !this.#body.hasChildNodes();
  }

  /** Says that the code has changed since this run. */
  outdate() {
    if (this.#panel.dataset.state === "done") this.#say("stale", "From before your last change.");
  }

  remove() {
    this.#panel.remove();
  }

  /** @type {(state: string, words: string | (string | Node)[]) => void} */
  #say(state, words) {
    this.#panel.dataset.state = state;
    if (words !== this.#status.textContent) this.#status.replaceChildren(...[words].flat());
    this.#size.textContent = "";
    this.#progress.hidden = true;
  }

  /** @type {(text: string, className: string) => void} */
  #write(text, className) {
    let pre = this.#body.lastElementChild;
    if (pre?.tagName !== "PRE") pre = this.#body.appendChild(element("pre", { tabIndex: 0 }));
    let span = pre.lastElementChild;
    if (span?.className !== className) span = pre.appendChild(element("span", { className }));
    /** @type {Text} */ (span.firstChild ?? span.appendChild(new Text())).appendData(text);
  }
}
