// @ts-check
// Puts Run and Edit under each block. All that they do is in run/, which loads at the first press.
{
  const { src, dataset } = /** @type {HTMLScriptElement} */ (document.currentScript);
  const notes = JSON.parse(dataset.notes ?? "");
  /** @type {import("./run/blocks.js").Place[]} */
  const places = [];
  /** @type {Promise<typeof import("./run/blocks.js")> | undefined} */
  let loading;

  const load = async () => {
    // A browser may never retry a module that failed, so first see that they all arrive.
    const names = ["blocks.js", "editor.js", "result.js", "marking.js", "runtime.js", "run.css"];
    const addresses = names.map((name) => new URL(`run/${name}`, src).href);
    const texts = await Promise.all(
      [...addresses, ...(document.querySelector(".block") ? [dataset.plan ?? ""] : [])].map(async (address) => {
        const response = await fetch(address, { cache: "no-cache" });
        return response.ok ? response.text() : Promise.reject();
      }),
    );
    const blocks = await import(addresses[0]);
    blocks.begin(places, texts[5], new URL(dataset.plan ?? "", location.href), JSON.parse(texts[6] ?? "{}"));
    return blocks;
  };

  /** @type {(place: (typeof places)[0], action?: string) => Promise<void>} */
  const act = async (place, action) => {
    try {
      const blocks = await (loading ??= load());
      place.note.textContent = "";
      if (action) blocks.act(place, action);
    } catch {
      loading = undefined;
      place.note.textContent = "That did not load. Check your connection, and try again.";
    }
  };

  for (const owner of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".runs :is(.block, .starter)"))) {
    owner.querySelectorAll(".highlight:not(.printed)").forEach((box, order) => {
      const language = order ? "r" : "python";
      const exercise = owner.matches(".starter") ? owner.closest("form") : null;
      const bar = Object.assign(document.createElement("div"), { className: "run-bar" });
      const note = Object.assign(document.createElement("span"), { role: "status" });
      box.append(bar);
      bar.textContent = notes[`${owner.dataset.block} ${language}`] ?? "";
      if (bar.textContent) return;
      // An edit is kept under its block's code, so it stays with that block when the page changes.
      const code = box.querySelector("code")?.textContent ?? "";
      let key = `code:${language}:${exercise?.id ?? [...code].reduce((hash, c) => (hash * 31 + c.charCodeAt(0)) >>> 0, 0)}`;
      while (places.some((other) => other.key === key)) key += "+";
      /** @type {(typeof places)[0]} */
      const place = { box, bar, note, language, key, exercise, index: Number(owner.dataset.block) };
      places.push(place);
      for (const [action, label] of [["run", exercise ? "Check" : "Run"], ["edit", "Edit"]]) {
        const onclick = () => act(place, action);
        bar.append(Object.assign(document.createElement("button"), { type: "button", className: `button ${action}`, textContent: label, onclick }));
      }
      bar.append(note);
      if (exercise) box.querySelector("code")?.addEventListener("click", () => act(place, "edit"));
    });
  }
  const edited = places.find(({ key }) => work.get(key));
  if (edited) act(edited);

  // An edit must outlast its block, which a later version may have changed or dropped.
  for (const key of document.querySelector(".runs") ? work.ids() : []) {
    const code = work.get(key)?.code;
    if (typeof code !== "string" || places.some((place) => place.key === key)) continue;
    const note = document.createElement("details");
    note.innerHTML = `<summary>Your edit of code that has since changed</summary>
      <pre><code tabindex="0"></code></pre><p><button type="button" class="button">Discard it</button></p>`;
    note.className = "note";
    note.getElementsByTagName("code")[0].textContent = code;
    note.getElementsByTagName("button")[0].onclick = () => (work.set(key, undefined), note.remove());
    document.querySelector("article h1")?.after(note);
  }
}
