// @ts-check
// A block's code as the reader has it: published, or open for editing and kept in her browser.

/** @type {<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties?: object) => HTMLElementTagNameMap[Tag]} */
export const element = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);

export class Editor {
  /** @type {HTMLTextAreaElement | undefined} */
  #area;
  #frame = element("div", { className: "editor" });
  // The unseen copy gives the editor its height, and is what is printed.
  #copy = element("div");

  /**
   * @param {import("./blocks.js").Place} place
   * @param {string} published
   * @param {{onRun: () => void, onChange: () => void}} listeners
   */
  constructor(place, published, listeners) {
    this.place = place;
    this.published = published;
    this.listeners = listeners;
    const kept = work.get(place.key)?.code;
    if (typeof kept === "string") this.#open(kept);
  }

  get code() {
    return this.#area?.value ?? this.published;
  }

  get isOpen() {
    return Boolean(this.#area);
  }

  get isEdited() {
    return this.code.trimEnd() !== this.published.trimEnd();
  }

  /** @param {string} [code] What to start from, if not the published code. */
  edit(code) {
    // A line that she adds at the end must not fall into the last loop.
    const endsIndented = !this.place.exercise && /^[ \t]/.test(this.published.split("\n").at(-1) ?? "");
    const area = this.#area ?? this.#open(code ?? this.published + (endsIndented ? "\n" : ""));
    if (code !== undefined) area.dispatchEvent(new Event("input"));
    area.focus();
  }

  reset() {
    this.#area = undefined;
    this.#frame.remove();
    this.place.box.classList.remove("editing");
    work.set(this.place.key, undefined);
  }

  /** @param {string} code */
  #open(code) {
    const name = this.place.language === "r" ? "R" : "Python";
    const area = (this.#area = element("textarea", { value: code, rows: 1, spellcheck: false }));
    const attributes = { autocomplete: "off", autocapitalize: "off", autocorrect: "off", "aria-keyshortcuts": "Control+Enter" };
    for (const [attribute, value] of Object.entries(attributes)) area.setAttribute(attribute, value);
    area.ariaLabel = `Your ${name} code`;
    area.addEventListener("input", () => {
      this.#copy.textContent = `${area.value}\n`;
      work.set(this.place.key, this.isEdited ? { code: area.value } : undefined);
      this.listeners.onChange();
    });
    area.addEventListener("keydown", (event) => this.#onKey(event, area));
    this.#copy.textContent = `${code}\n`;
    this.#frame.replaceChildren(area, this.#copy);
    this.place.bar.before(this.#frame);
    this.place.box.classList.add("editing");
    return area;
  }

  /**
   * Tab is left to move the focus, so Enter does the indenting.
   * @type {(event: KeyboardEvent, area: HTMLTextAreaElement) => void}
   */
  #onKey(event, area) {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    if (event.ctrlKey || event.metaKey || event.shiftKey) return this.listeners.onRun();
    const line = area.value.slice(0, area.selectionStart).split("\n").at(-1) ?? "";
    const deeper = this.place.language === "r" ? /\{\s*$/.test(line) && "  " : /:\s*$/.test(line) && "    ";
    // Only this way of inserting keeps the browser's undo.
    document.execCommand("insertText", false, `\n${line.match(/^[ \t]*/)}${deeper || ""}`);
  }
}
