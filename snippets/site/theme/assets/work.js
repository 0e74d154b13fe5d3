// @ts-check
// A student's work, kept in her browser, and her progress in the menu.

/**
 * One JSON entry for each exercise or block of this page. An exercise's entry is under the
 * exercise's id, and `done: true` in it counts towards the page's progress.
 * @type {{ids: () => string[], get: (id: string) => any, set: (id: string, entry: object | undefined) => void}}
 */
const work = (() => {
  const place = (/** @type {string} */ address) => new URL(address).pathname.replace(/index\.html$/, "");
  // A key is "work 1 COURSE PAGE ID", where 1 is the format. Paths hold no spaces, so courses on
  // one host stay apart. With a key to each entry, two tabs never undo each other's work.
  const course = `work 1 ${place(siteRoot.href)} `;
  const tallyKey = (/** @type {string} */ address) => `${course}${place(address)} `;
  const page = tallyKey(location.href);
  const [note, clear] = /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".kept > *"));
  /** What the browser refused to store lasts until the page is left. @type {Map<string, any>} */
  const unsaved = new Map();

  function keys(prefix = course) {
    try {
      return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
    } catch {
      return [];
    }
  }

  /** @param {string} key */
  function read(key) {
    try {
      return unsaved.has(key) ? unsaved.get(key) : (JSON.parse(localStorage[key]) ?? undefined);
    } catch {
      return undefined;
    }
  }

  /** @type {(key: string, entry: object | undefined) => void} */
  function write(key, entry) {
    try {
      if (entry) localStorage[key] = JSON.stringify(entry);
      else localStorage.removeItem(key);
      unsaved.delete(key);
    } catch {
      unsaved.set(key, entry);
    }
  }

  /** Other pages cannot see this one's exercises, so it leaves them a tally. */
  function tally() {
    const exercises = [...document.querySelectorAll("article .exercise[id]")];
    const done = exercises.filter(({ id }) => read(page + id)?.done).length;
    write(page, done ? { done, of: exercises.length } : undefined);
  }

  let hasWork = false;
  function show() {
    for (const link of /** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll(".pages a"))) {
      link.querySelector(".progress")?.remove();
      const { done, of } = (link.origin === location.origin && read(tallyKey(link.href))) || {};
      if (!done) continue;
      const mark = Object.assign(document.createElement("span"), { className: "progress", role: "img" });
      mark.textContent = done === of ? "✓" : `${done}/${of}`;
      mark.title = mark.ariaLabel = `${done} of ${of} exercises done`;
      link.append(mark);
    }
    hasWork = keys(page).length > 0;
    if (!note) return;
    const isLost = [...unsaved.values()].some(Boolean);
    note.textContent = isLost
      ? "This browser would not keep your work. Print the page before you leave it."
      : keys().length ? "Your work is kept in this browser only." : "";
    clear.hidden = !keys().length;
  }

  clear?.addEventListener("click", () => {
    if (!confirm("Clear your answers and edited code from every page of this course?")) return;
    for (const key of keys()) localStorage.removeItem(key);
    location.reload();
  });
  // Work may have been cleared in another tab, or on the page that Back returns from.
  const catchUp = () => (hasWork && !keys().length ? location.reload() : show());
  addEventListener("storage", catchUp);
  addEventListener("pageshow", catchUp);
  tally();
  show();

  return {
    ids: () => keys(page).map((key) => key.slice(page.length)),
    get: (id) => read(page + id),
    set(id, entry) {
      write(page + id, entry);
      tally();
      show();
    },
  };
})();
