// @ts-check
// Paper does not scroll, so a formula, table or output that is too wide for it is set smaller.

/** Gives each such box the factor that makes it fit, as `--fit`. */
function fitToPaper() {
  // The text of an A4 page is 44 ems wide, by the print rules of site.css. Small type rounds up.
  const PAPER = 42;
  for (const box of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll("article .scroll"))) {
    const article = /** @type {HTMLElement} */ (box.closest("article"));
    const em = parseFloat(getComputedStyle(article).fontSize);
    // A copy is measured, since the box itself may be folded away or in a hidden tab.
    const copy = /** @type {HTMLElement} */ (box.cloneNode(true));
    copy.classList.add("shrunk");
    copy.style.cssText = "position: fixed; width: min-content; max-width: none; visibility: hidden";
    article.append(copy);
    const width = copy.getBoundingClientRect().width / em;
    copy.remove();
    let room = PAPER - (box.matches(".equation > :not(:only-child)") ? 4 : 0);
    for (let outer = box.parentElement; outer && outer !== article; outer = outer.parentElement) {
      if (outer.matches("details, .admonition, blockquote, li, dd")) room -= 2;
    }
    if (width > 0.7 * room) box.classList.add("shrunk");
    if (width > room) box.style.setProperty("--fit", String(room / width));
  }
}

addEventListener("beforeprint", fitToPaper);
addEventListener("afterprint", () => {
  for (const box of document.querySelectorAll(".shrunk")) box.classList.remove("shrunk");
});
