// @ts-check
// Shows the target of a glossary link, or of a reference, beside the link.
{
  const LINKS = "article a[data-kind]:not([data-kind=exercise])";
  const box = Object.assign(document.createElement("aside"), { className: "preview md-typeset", id: "__preview", hidden: true });
  document.body.append(box);
  /** The link whose target is shown, or on its way. @type {HTMLAnchorElement | null} */
  let current = null;
  let [timer, isTouch] = [0, false];
  /** @type {Map<string, Document>} */
  const pages = new Map([[location.pathname, document]]);

  /** @param {HTMLAnchorElement} link */
  async function pageOf({ pathname, href }) {
    if (!pages.has(pathname)) {
      const address = href.split("#")[0];
      const html =
        location.protocol === "file:"
          ? Reflect.get(await loadScript(`${address}.js`), "pageHtml")
          : await fetch(address).then((reply) => (reply.ok ? reply.text() : Promise.reject()));
      pages.set(pathname, new DOMParser().parseFromString(html, "text/html"));
    }
    return pages.get(pathname);
  }

  /** A copy of a link's target, with ids and addresses that hold on this page.
   * @param {HTMLAnchorElement} link */
  async function copyOfTarget(link) {
    const target = (await pageOf(link))?.getElementById(decodeURIComponent(link.hash.slice(1)));
    if (!target) throw new Error(`${link.href} is gone`);
    const copy = document.createElement(target.matches("dt") ? "dl" : "div");
    copy.innerHTML = target.outerHTML;
    for (let next = target.nextElementSibling; next?.matches("dd"); next = next.nextElementSibling) copy.innerHTML += next.outerHTML;
    for (const part of copy.querySelectorAll(".explorer, .block")) part.remove();
    copy.innerHTML = copy.innerHTML.replace(/ id="|url\(#|<use [^>]*href="#/g, "$&preview-");
    for (const part of copy.querySelectorAll("a[href], img[src]")) {
      const name = part.matches("a") ? "href" : "src";
      part.setAttribute(name, new URL(part.getAttribute(name) ?? "", link.href).href);
    }
    for (const plot of copy.querySelectorAll("svg")) plot.style.setProperty("--drawn", `${plot.viewBox.baseVal.width}px`);
    return copy;
  }

  /** Under the link, or over it if there is more room there; always within the window.
   * @param {HTMLAnchorElement} link */
  function place(link) {
    const { left, top, bottom } = link.getBoundingClientRect();
    const [above, below] = [top - 64, innerHeight - bottom - 16];
    Object.assign(box.style, { left: "0", maxHeight: `${Math.max(above, below)}px` });
    const isBelow = box.offsetHeight <= below || below >= above;
    box.style.top = `${scrollY + (isBelow ? bottom + 6 : top - box.offsetHeight - 6)}px`;
    box.style.left = `${Math.max(8, Math.min(left - 16, document.documentElement.clientWidth - box.offsetWidth - 8))}px`;
  }
  // The math font may arrive after the box is first placed.
  new ResizeObserver(() => requestAnimationFrame(() => current && !box.hidden && place(current))).observe(box);

  /** @param {HTMLAnchorElement} link */
  async function show(link) {
    hide();
    current = link;
    const content = await copyOfTarget(link);
    if (current !== link) return;
    // By keyboard, the link itself leads there, and Escape closes.
    box.innerHTML = `<p class="ways"><a tabindex="-1"></a> <button tabindex="-1">Close</button></p>`;
    const textContent = link.dataset.kind === "term" ? "Go to the glossary" : `Go to the ${link.dataset.kind}`;
    Object.assign(box.querySelector("a") ?? {}, { href: link.href, textContent });
    box.prepend(Object.assign(content, { id: "__previewed" }));
    box.hidden = false;
    link.setAttribute("aria-describedby", content.id);
    box.scrollTo(0, 0);
    place(link);
    watchOverflow(box);
  }

  function hide() {
    clearTimeout(timer);
    current?.removeAttribute("aria-describedby");
    current = null;
    box.hidden = true;
  }

  /** @type {(event: Event, selector: string) => any} */
  const within = ({ target }, selector) => (target instanceof Element ? target.closest(selector) : null);
  /** If the target cannot be had, the link is still a link. @param {HTMLAnchorElement} link */
  const offer = (link) => link === current || show(link).catch(() => link === current && hide());

  let wasInside = false;
  addEventListener("pointerover", (event) => {
    if (event.pointerType === "touch") return;
    const link = within(event, LINKS);
    const isInside = Boolean(link || within(event, ".preview"));
    if (isInside || wasInside) clearTimeout(timer);
    if (link) timer = setTimeout(offer, 200, link);
    else if (wasInside && !isInside) timer = setTimeout(hide, 250); // time to cross the gap to the box
    wasInside = isInside;
  });
  addEventListener("focusin", (event) => {
    const link = within(event, `${LINKS}:focus-visible`);
    if (link) offer(link);
    else if (!within(event, `.preview, ${LINKS}`)) hide();
  });
  addEventListener("pointerdown", (event) => {
    isTouch = event.pointerType === "touch";
    if (!within(event, `.preview, ${LINKS}`)) hide();
  });
  addEventListener("keydown", (event) => {
    isTouch = false;
    if (event.key === "Escape") hide();
    if (box.hidden || event.target !== current || event.altKey || event.ctrlKey || event.metaKey) return;
    // The focus stays on the link, so the keys move the box until it has no more that way.
    const page = 0.8 * box.clientHeight;
    const top = { ArrowUp: -40, ArrowDown: 40, PageUp: -page, PageDown: page }[event.key];
    const left = { ArrowLeft: -40, ArrowRight: 40 }[event.key];
    for (const part of [box, ...box.querySelectorAll(".scroll")]) {
      const before = part.scrollTop + part.scrollLeft;
      part.scrollBy({ top: part === box ? top : 0, left, behavior: "instant" });
      if (part.scrollTop + part.scrollLeft !== before) event.preventDefault();
    }
  });
  addEventListener("click", (event) => {
    const link = within(event, LINKS);
    // A finger cannot hover, so its first tap shows the target and its second follows the link.
    if (link && isTouch && link !== current) {
      event.preventDefault();
      show(link).catch(() => location.assign(link.href));
    } else if (link || within(event, ".preview :is(a, button)")) hide();
  });
}
