// @ts-check
// The search box, loaded when it first opens. Material's worker matches, scores and quotes.
{
  /** @typedef {{location: string, title: string, text: string, boost?: number}} Entry */
  /** @typedef {Entry & {score: number, terms: Record<string, boolean>}} Hit */

  const [input, status, list] = /** @type {any} */ (document.querySelectorAll("dialog.search :is(input, [role=status], ol)"));
  const [SET_UP, QUERY, MOST_SHOWN] = [0, 2, 25];
  const SMALL_WORDS = /^(an?|and|are|can|do|does|for|how|i|in|is|it|means?|my|of|on|or|s|the|to|we|what|when|which|why)$/;

  /** @returns {Promise<[{config: {separator: string}, docs: Entry[]}, Worker]>} */
  async function download() {
    if (location.protocol === "file:") {
      await loadScript(new URL("search/search_index.js", siteRoot));
      const { index, worker } = Reflect.get(window, "searchFiles");
      return [index, new Worker(URL.createObjectURL(new Blob([worker], { type: "text/javascript" })))];
    }
    const index = await (await fetch(new URL("search/search_index.json", siteRoot))).json();
    return [index, new Worker(JSON.parse(document.getElementById("__config")?.textContent ?? "").search)];
  }

  async function startEngine() {
    const [index, worker] = await download();
    /** The worker answers in the order asked. @type {((answer: any) => void)[]} */
    const waiting = [];
    worker.onmessage = ({ data }) => waiting.shift()?.(data.data);
    /** @type {(type: number, data: unknown) => Promise<any>} */
    const ask = (type, data) =>
      new Promise((resolve, reject) => {
        waiting.push(resolve);
        worker.onerror = reject;
        worker.postMessage({ type, data });
      });
    await ask(SET_UP, { ...index, options: {} });

    const separator = new RegExp(`</?p>|${index.config.separator}|[*^~+\\\\]`);
    const words = (/** @type {string} */ text) => text.toLowerCase().split(separator).filter(Boolean);
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const word of index.docs.flatMap(({ title, text }) => words(`${title} ${text}`))) {
      counts.set(word, (counts.get(word) ?? 0) + 1);
    }
    const vocabulary = [...counts].sort((a, b) => b[1] - a[1]).map(([word]) => word);
    return { ask, words, vocabulary, entries: new Map(index.docs.map((entry) => [entry.location, entry])) };
  }

  /** Whether so many slips turn a into b. A slip adds, drops or changes a letter, or swaps two.
   * @type {(a: string, b: string, slips: number) => boolean} */
  function isWithin(a, b, slips) {
    if (a === b || !slips || Math.abs(a.length - b.length) > slips) return a === b;
    const at = [...a.split(""), ""].findIndex((letter, i) => letter !== b[i]);
    const [x, y] = [a.slice(at), b.slice(at)];
    const swapped = x.slice(1, 2) + x.slice(0, 1) + x.slice(2);
    const mended = [[x.slice(1), y], [x, y.slice(1)], [x.slice(1), y.slice(1)], [swapped, y]];
    return mended.some(([one, other]) => isWithin(one, other, slips - 1));
  }

  const singular = (/** @type {string} */ word) => word.replace(/(?<=...)ies$/, "y").replace(/(?<=..[^siu])s$/, "");

  /** The site's commonest spelling of a word, which may be only begun.
   * @type {(word: string, vocabulary: string[]) => string} */
  function respell(word, vocabulary) {
    const spellings = [word, word.replace(/(?<=..[iy])z/, "s"), word.replace(/(?<=..[iy])s(?=[aei])/, "z")];
    for (const forms of [spellings.map(singular), spellings]) {
      for (const known of vocabulary) {
        const form = forms.find((spelling) => known.startsWith(spelling));
        if (form) return form;
      }
    }
    // A short word with two slips is some other word.
    for (const slips of /\d/.test(word) || word.length < 4 ? [] : word.length < 7 ? [1] : [1, 2]) {
      const near = vocabulary.find((known) => spellings.some((form) => isWithin(singular(form), known, slips) || isWithin(form, known, slips)));
      if (near) return singular(near);
    }
    return word;
  }

  /** @type {ReturnType<typeof startEngine> | undefined} */
  let engine;

  /** @param {string} query */
  async function find(query) {
    const { ask, words, vocabulary, entries } = await (engine ??= startEngine());
    const telling = (/** @type {string} */ text) => words(text).filter((word) => !SMALL_WORDS.test(word));
    const typed = (telling(query).length ? telling(query) : words(query)).slice(0, 12);
    const terms = typed.map((word) => respell(word, vocabulary));
    // A term matches the start of a word, but with a weight it matches only the whole.
    const { items } = await ask(QUERY, terms.map((term) => (term.length < 3 ? `${term}^1` : term)).join(" "));
    const hasPhrase = (/** @type {Entry | undefined} */ entry) =>
      ` ${telling(`${entry?.title} ${entry?.text}`).map(singular).join(" ")}`.includes(` ${terms.join(" ")}`);
    /** First the most terms, then pages that are not ranked down, a title that is the query, and the terms side by side. */
    const merits = (/** @type {Hit} */ hit) => [
      Object.values(hit.terms).filter(Boolean).length,
      Number((hit.boost ?? 1) >= 1),
      Number(telling(entries.get(hit.location)?.title ?? "").map(singular).join() === terms.join()),
      Number(terms.length > 1 && hasPhrase(entries.get(hit.location))),
      hit.score,
    ];
    const hits = /** @type {Hit[]} */ (items.flat())
      .filter(({ score }) => score > 0)
      .map((hit) => ({ ...hit, merits: merits(hit), page: entries.get(hit.location.split("#")[0])?.title }))
      .sort((a, b) => b.merits.map((merit, i) => merit - a.merits[i]).find(Boolean) ?? 0);
    const isRespelt = terms.some((term, i) => ![typed[i], singular(typed[i])].includes(term));
    return { hits, correction: isRespelt ? ` for “${terms.join(" ")}”` : "" };
  }

  /** Titles and quotations come from the build, as HTML.
   * @param {Hit & {page?: string}} hit */
  function item({ location, title, text, page }) {
    const link = Object.assign(document.createElement("a"), { href: new URL(location, siteRoot) });
    link.innerHTML = `<b>${title}</b> <small>${location.includes("#") ? page : ""}</small><div>${text}</div>`;
    const row = document.createElement("li");
    row.append(link);
    return row;
  }

  async function update() {
    const query = input.value;
    if (!engine) status.textContent = "Loading the search…";
    try {
      const { hits, correction } = await find(query);
      if (query !== input.value) return;
      list.replaceChildren(...hits.slice(0, MOST_SHOWN).map(item));
      list.scrollTop = 0;
      const count = hits.length > MOST_SHOWN ? `The best ${MOST_SHOWN} of ${hits.length}` : hits.length || "No";
      status.textContent = query.trim()
        ? `${count} result${hits.length === 1 ? "" : "s"}${correction}`
        : "Type a word, or a number such as “exercise 4.1”.";
    } catch {
      engine = undefined;
      status.textContent = "The search did not load. Press Enter to try again.";
    }
  }

  input.addEventListener("input", update);
  input.form.addEventListener("submit", async () => {
    const isRetry = !engine;
    await update();
    if (!isRetry) list.querySelector("a")?.click();
  });
  input.closest("dialog").addEventListener("keydown", (/** @type {KeyboardEvent} */ event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const stops = [input, ...list.querySelectorAll("a")];
    stops.at((stops.indexOf(document.activeElement) + step) % stops.length).focus();
  });
  update();
}
