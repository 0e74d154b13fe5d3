// @ts-check
// What Run, Check, Stop, Edit and Reset do, for a block or for an exercise's code.
import { Editor, element } from "./editor.js";
import { Exercise } from "./marking.js";
import { Result } from "./result.js";
import { python, r, Stopped } from "./runtime.js";

/**
 * @typedef {object} Place One language's code in the page, as run.js found it.
 * @property {Element} box
 * @property {HTMLElement} bar
 * @property {HTMLElement} note
 * @property {"python" | "r"} language
 * @property {string} key Where an edit is kept.
 * @property {number} index
 * @property {HTMLFormElement | null} exercise
 * @typedef {import("./worker.js").Step} Step
 */

const DIFFERENT = "These numbers differ from the published ones.";
const OTHER_NUMBERS = {
  python: `${DIFFERENT} In a browser, draws without a seed are new each time, and numpy's whole numbers overflow past 2 billion.`,
  r: `${DIFFERENT} In a browser, draws without a seed are new each time.`,
};

/** The page's run.json. @type {{python: Step[], r: Step[], files: Record<string, string>, folders: string[], home: string}} */
let plan;
/** @type {Map<Place, Block>} */
let blocks;

class Block {
  #isRunning = false;
  /** Whether the code changed while it ran. */
  #hasChanged = false;
  /** The last edit that Reset took away. @type {string | undefined} */
  #discarded;

  /** @param {Place} place */
  constructor(place) {
    this.place = place;
    this.runtime = place.language === "r" ? r : python;
    this.exercise = place.exercise && new Exercise(place.exercise, place.language);
    this.step = plan[place.language]?.find(({ index }) => index === place.index);
    this.result = new Result(place.box);
    this.editor = new Editor(place, this.exercise?.starter ?? this.step?.code ?? "", {
      onRun: () => this.run(),
      onChange: () => this.#outdate(),
    });
    const button = (/** @type {string} */ name) => element("button", { type: "button", className: `button ${name.toLowerCase()}`, textContent: name });
    const [run, edit] = place.bar.querySelectorAll("button");
    this.buttons = { run, edit, stop: button("Stop"), reset: button("Reset"), undo: button("Undo") };
    this.buttons.stop.onclick = () => this.runtime.stop();
    this.buttons.reset.onclick = () => this.reset();
    this.buttons.undo.onclick = () => this.edit(this.#discarded);
    place.note.before(this.buttons.reset, this.buttons.undo, this.buttons.stop);
    this.#showButtons();
  }

  /** @param {string} [code] */
  edit(code) {
    this.editor.edit(code);
    this.#showButtons();
  }

  reset() {
    if (this.#isRunning) this.runtime.stop();
    if (this.editor.isEdited) this.#discarded = this.editor.code;
    this.editor.reset();
    this.result.remove();
    this.#outdate();
    this.buttons.run.focus();
    this.#showButtons();
  }

  async run() {
    if (this.#isRunning) return;
    [this.#isRunning, this.#hasChanged] = [true, false];
    const listeners = { ...this.result.begin(), onSlow: (/** @type {string=} */ key) => this.#sayWhoRuns(key) };
    this.#showButtons();
    try {
      await (this.exercise ? this.#check(this.exercise, listeners) : this.#runAfterEarlier(listeners));
    } catch (error) {
      const { message } = /** @type {Error} */ (error);
      this.result.end(error instanceof Stopped ? { status: message } : { error: message });
    }
    this.#isRunning = false;
    if (this.#hasChanged) this.result.outdate();
    if (document.activeElement === this.buttons.stop) this.buttons.run.focus();
    this.#showButtons();
  }

  /** @type {(exercise: Exercise, listeners: import("./runtime.js").Listeners) => Promise<void>} */
  async #check(exercise, listeners) {
    exercise.clear();
    const outcome = await this.runtime.request("attempt", { code: this.editor.code, calls: exercise.calls, key: this.place.key }, listeners);
    this.result.end({ error: exercise.mark(outcome) });
    if (this.result.isEmpty) this.result.remove();
  }

  /** @param {import("./runtime.js").Listeners} listeners */
  async #runAfterEarlier(listeners) {
    const { language, index } = this.place;
    const at = (/** @type {number} */ index) => [...blocks.values()].find(({ place }) => place.language === language && place.index === index);
    const steps = plan[language].filter((step) => step.index === index || (step.index < index && step.isReplayed));
    const earlier = steps.map((step) => ({ ...step, code: at(step.index)?.editor.code ?? step.code, key: at(step.index)?.place.key }));
    const step = earlier.pop();
    const edits = earlier.filter((other) => at(other.index)?.editor.isEdited).length;
    const { files, folders, home } = plan;
    const outcome = await this.runtime.request("run", { earlier, step, files, folders, home }, listeners);
    if (outcome.index === index) {
      const changes = edits ? `With your changes to ${edits > 1 ? `${edits} earlier blocks` : "an earlier block"}.` : undefined;
      const isPublished = !edits && !this.editor.isEdited && !outcome.error;
      return this.result.end({ error: outcome.error, status: isPublished && this.result.hasOtherNumbers ? OTHER_NUMBERS[language] : changes });
    }
    const culprit = at(outcome.index);
    const status = culprit
      ? ["This did not run, because ", culprit.#link("an earlier block"), " fails."]
      : `This did not run, because a step that the page hides fails${edits ? " after your changes above" : ""}.`;
    this.result.end({ error: outcome.error, status });
  }

  /** @param {string} [key] */
  #sayWhoRuns(key) {
    const block = [...blocks.values()].find(({ place }) => place.key === key);
    const other = block ? block.#link(block.place.index < this.place.index ? "An earlier block" : "Another block") : "A step that the page hides";
    this.result.wait([block === this ? "This code" : other, " is still running. If it has a loop that never ends, press Stop."]);
  }

  /** @param {string} textContent */
  #link(textContent) {
    return element("button", { type: "button", textContent, onclick: () => this.#reveal() });
  }

  #reveal() {
    const { box } = this.place;
    for (let fold = box.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
    box.closest(".tabbed-set")?.querySelectorAll("input")[Number(this.place.language === "r")].click();
    this.edit();
  }

  /** This block's result is now out of date, and so are those that build on it. */
  #outdate() {
    const { language, index } = this.place;
    for (const [place, block] of blocks) {
      if (block === this || (place.language === language && place.index > index)) {
        block.#hasChanged = true;
        block.result.outdate();
      }
    }
    this.exercise?.clear();
  }

  #showButtons() {
    const { run, edit, stop, reset, undo } = this.buttons;
    // Run keeps its place and the focus, so a second press can never land on Stop.
    run.ariaDisabled = String(this.#isRunning);
    stop.hidden = !this.#isRunning;
    undo.hidden = this.#discarded === undefined || this.editor.isOpen || this.#isRunning;
    edit.hidden = this.editor.isOpen;
    reset.hidden = !this.editor.isOpen && !this.place.box.nextElementSibling?.matches(".yours");
  }
}

/** @type {(places: Place[], styles: string, address: URL, pagePlan: typeof plan) => void} */
export function begin(places, styles, address, pagePlan) {
  document.head.append(element("style", { textContent: styles }));
  plan = pagePlan;
  for (const path in plan.files) plan.files[path] = new URL(plan.files[path], address).href;
  blocks = new Map(places.map((place) => [place, new Block(place)]));
}

/** @type {(place: Place, action: string) => void} */
export const act = (place, action) => void (action === "run" ? blocks.get(place)?.run() : blocks.get(place)?.edit());
