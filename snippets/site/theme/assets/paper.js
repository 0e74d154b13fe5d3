// @ts-check
// Paper does not scroll, and one thing that juts out makes a browser shrink every page. So what is
// too wide is set a little smaller, or broken into lines where that would be too small to read.
{
  // The text of an A4 page is 44 ems of 10.5 pt, by the print rules of site.css. Small type rounds up.
  const [PAPER, POINTS, SMALLEST] = [42, 10.5, 7.1];
  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  /** @type {(() => void)[]} */
  const undoing = [];

  /** A box's least width in ems of the article's text, and its type size on paper.
   * A copy is measured, since the box itself may be folded away or in a hidden tab.
   * @param {HTMLElement} box */
  function measure(box) {
    const [article, copy] = /** @type {HTMLElement[]} */ ([box.closest("article"), box.cloneNode(true)]);
    const size = (/** @type {Element} */ element) => parseFloat(getComputedStyle(element).fontSize);
    copy.classList.add("shrunk");
    copy.style.cssText = "position: fixed; width: min-content; max-width: none; visibility: hidden";
    article.append(copy);
    const [width, type] = [copy.getBoundingClientRect().width, size(copy.querySelector("table") ?? copy)].map((px) => px / size(article));
    copy.remove();
    return { width, points: POINTS * type * (box.closest("details, .admonition") ? 0.94 : 1) };
  }

  /** @param {HTMLElement} box */
  function roomFor(box) {
    let room = PAPER - (box.matches(".equation > :not(:only-child)") ? 4 : 0);
    for (let outer = box.parentElement; outer && !outer.matches("article"); outer = outer.parentElement) {
      if (outer.matches("details, .admonition, blockquote, li, dd")) room -= 2;
    }
    return room;
  }

  /** No browser breaks a line of MathML, so each term becomes a formula of its own.
   * @param {Element} math */
  function breakFormula(math) {
    let row = math;
    while (row.matches(":has(> mrow:only-child)")) row = row.children[0];
    /** @type {Element[][]} */
    const terms = [[]];
    for (const part of row.children) {
      const last = terms[terms.length - 1];
      if ((part.matches("mo") && /^[=+−<>≤≥≈×⋅·]$/.test(part.textContent ?? "")) || last.length > 11) terms.push([part]);
      else last.push(part);
    }
    const style = math.getAttribute("display") === "block" ? " displaystyle=true" : "";
    // The empty name keeps a sign from being spaced as a prefix.
    math.outerHTML = terms.map((term) => `<math${style}><mi></mi>${term.map((part) => part.outerHTML).join("")}</math>`).join("<wbr>");
  }

  /** Several tables that each fit, and each start with the first column.
   * @type {(table: HTMLTableElement, box: HTMLElement) => HTMLTableElement[]} */
  function splitTable(table, box) {
    const columns = Math.max(...[...table.rows].map((row) => row.cells.length));
    const part = (/** @type {number} */ from, /** @type {number} */ to) => {
      const copy = /** @type {HTMLTableElement} */ (table.cloneNode(true));
      for (const cell of all("th, td", copy).filter(({ cellIndex: i }) => i && (i < from || i > to))) cell.remove();
      return copy;
    };
    const parts = [];
    for (let from = 1, to = 1; to < columns; to++) {
      box.replaceChildren(part(from, to + 1));
      if (to + 1 < columns && measure(box).width <= roomFor(box)) continue;
      parts.push(part(from, to));
      from = to + 1;
    }
    return parts.length ? parts : [table];
  }

  /** @param {HTMLElement} box */
  function breakUp(box) {
    const [whole, copy] = [[...box.childNodes], /** @type {HTMLElement} */ (box.cloneNode(true))];
    undoing.push(() => box.replaceChildren(...whole));
    box.classList.add("broken");
    all("math", copy).forEach(breakFormula);
    for (const table of all("table:not(:has([colspan], [rowspan], table))", copy)) table.replaceWith(...splitTable(table, box));
    box.replaceChildren(...copy.childNodes);
  }

  /** @param {HTMLElement} box */
  function fit(box) {
    const room = roomFor(box);
    let { width, points } = measure(box);
    if (width < 0.7 * room) return;
    box.classList.add("shrunk");
    undoing.push(() => box.classList.remove("shrunk", "broken", "too-wide"));
    const isTooSmall = () => width > room && (points * room) / width < SMALLEST;
    if (isTooSmall() || (width > room && box.matches(".in-line"))) {
      breakUp(box);
      ({ width } = measure(box));
    }
    // What cannot be broken is still better small than cut off. The handout refuses it.
    box.classList.toggle("too-wide", isTooSmall());
    box.style.setProperty("--fit", String(Math.min(1, room / width)));
  }

  const undo = () => undoing.splice(0).reverse().forEach((step) => step());
  addEventListener("afterprint", undo);
  addEventListener("beforeprint", () => {
    undo();
    const loose = all("article :is(math, table):not(.scroll *, table *)").filter(({ textContent }) => textContent.length > 20);
    for (const part of loose) {
      const box = Object.assign(document.createElement("span"), { className: part.matches("math") ? "in-line" : "scroll" });
      part.replaceWith(box);
      box.append(part);
      undoing.push(() => box.replaceWith(part));
    }
    all("article :is(.scroll, .in-line):not(.scroll *)").forEach(fit);
    for (const plot of all("article svg.plot")) plot.style.setProperty("--drawn", `${plot.viewBox.baseVal.width}px`);
  });
}
