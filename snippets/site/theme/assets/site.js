// @ts-check
// The frame of every page, and the loading of what can wait.

const siteRoot = new URL("..", /** @type {HTMLScriptElement} */ (document.currentScript).src);

/** Adds a script to the page, and resolves to its element once it has run.
 * @type {(address: string | URL) => Promise<HTMLScriptElement>} */
const loadScript = (address) =>
  new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address, onerror: reject });
    script.onload = () => resolve(script);
    document.body.append(script);
  });

/** Makes each box that scrolls sideways reachable by keyboard, and shows on which side it has more.
 * @param {ParentNode} within */
function watchOverflow(within) {
  const mark = (/** @type {any} */ { target: box }) => {
    const hidden = box.scrollWidth - box.clientWidth;
    if (hidden > 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    box.classList.toggle("more-left", box.scrollLeft > 1);
    box.classList.toggle("more-right", hidden - box.scrollLeft > 1);
  };
  const sizes = new ResizeObserver((entries) => entries.forEach(mark));
  for (const box of within.querySelectorAll(".scroll, .printed code, code:has(.go)")) {
    sizes.observe(box);
    box.addEventListener("scroll", mark);
  }
}

{
  const root = document.documentElement;
  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // Material's script adds copy buttons, links the tabs and follows the contents. A page that is
  // only being looked at needs none of that, so it waits for the reader's first move.
  const [material] = all("[data-material]");
  addEventListener("DOMContentLoaded", () => {
    if (!material) return;
    const waiting = new AbortController();
    /** @type {EventTarget | null} */
    let earlyTab = null;
    addEventListener("change", ({ target }) => all(".tabbed-set > input").includes(target) && (earlyTab = target));
    const start = async () => {
      waiting.abort();
      await loadScript(material.dataset.material);
      // It has missed the page's arrival, and perhaps a choice of tab.
      Reflect.get(window, "document$").next(document);
      const tab = earlyTab;
      setTimeout(() => tab?.dispatchEvent(new Event("change")), 50);
    };
    for (const move of ["pointermove", "pointerdown", "keydown", "focusin", "scroll"]) {
      addEventListener(move, start, { signal: waiting.signal, capture: true });
    }
    if (scrollY || location.hash || all("article :is(.annotate, .mermaid, table:not([class]))").length) start();
  });
  // These are Material's shortcuts to the next and previous page, which it hears on the window.
  document.addEventListener("keydown", (event) => ["n", "p", ".", ","].includes(event.key) && event.stopPropagation());

  all(".scheme")[0].addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = system === "dark" ? "light" : "dark";
    root.style.colorScheme = root.style.colorScheme === other ? "" : other;
    localStorage.colorScheme = root.style.colorScheme;
  });

  const [drawer, menu] = all("#__drawer, .menu");
  const closeMenu = () => drawer.checked && drawer.click();
  drawer.addEventListener("change", () => {
    menu.setAttribute("aria-expanded", drawer.checked);
    for (const behind of all(".md-skip, .md-header, .md-content, .md-sidebar--secondary, .md-container > footer")) {
      behind.inert = drawer.checked;
    }
    (drawer.checked ? all(".pages a")[0] : menu).focus({ preventScroll: true });
  });
  menu.addEventListener("click", () => drawer.click());
  addEventListener("keydown", ({ key }) => key === "Escape" && closeMenu());
  addEventListener("pagehide", closeMenu);
  matchMedia("(min-width: 76.25em)").addEventListener("change", closeMenu);

  const [search] = all("dialog.search");
  /** @type {Promise<unknown> | undefined} */
  let searchScript;
  const loadSearch = () => {
    searchScript ??= loadScript(new URL("assets/search.js", siteRoot)).catch(() => {
      searchScript = undefined;
      all("[role=status]", search)[0].textContent = "The search did not load. Press Enter to try again.";
    });
  };
  const openSearch = () => {
    search.showModal();
    all("input", search)[0].select();
    loadSearch();
  };
  all(".find")[0].addEventListener("click", openSearch);
  search.addEventListener("input", loadSearch);
  search.addEventListener("submit", (/** @type {Event} */ event) => {
    event.preventDefault();
    loadSearch();
  });
  search.addEventListener("click", (/** @type {any} */ { target }) => {
    if (target === search || target.closest("a, .close")) search.close();
  });
  const asked = new URLSearchParams(location.search).get("q");
  if (asked) {
    all("input", search)[0].value = asked;
    openSearch();
  }

  // A search result may be a folded note, which the index names by its place on the page.
  const notes = all("article details");
  notes.forEach((note, n) => (note.id ||= `__note-${n + 1}`));
  const openNote = (/** @type {string} */ hash) => {
    const note = notes.find(({ id }) => hash === `#${id}`);
    for (const outer of notes) outer.open ||= outer.contains(note ?? null);
    note?.scrollIntoView();
  };
  openNote(location.hash);
  search.addEventListener("click", (/** @type {any} */ { target }) => {
    if (target.closest("a")?.pathname === location.pathname) openNote(target.closest("a").hash);
  });

  // A site built without its address leaves a notebook's links to be completed here.
  all(".notebook a")[0]?.addEventListener("click", async (/** @type {any} */ event) => {
    if (location.protocol === "file:" || document.querySelector("link[rel=canonical]")) return;
    event.preventDefault();
    const { href, pathname } = event.target;
    const notebook = await (await fetch(href)).json();
    for (const cell of notebook.cells.filter((/** @type {any} */ cell) => cell.cell_type === "markdown")) {
      cell.source = cell.source.replace(/(?<=\]\(|\]: |=")\.\/[^\s)"]+/g, (/** @type {string} */ link) => new URL(link, location.href).href);
    }
    const file = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)]));
    Object.assign(document.createElement("a"), { href: file, download: decodeURIComponent(pathname.split("/").pop()) }).click();
  });

  document.fonts.ready.then(() => watchOverflow(document));
}
