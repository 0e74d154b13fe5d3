// @ts-check
// What every page adds to Material's own script, which runs just after this one.
{
  const root = document.documentElement;
  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  // Material would fetch the search index and its worker at once. Both wait for a searcher.
  const searching = new Promise((resolve) => {
    all(".md-search__input")[0].addEventListener("focus", resolve);
    all("#__search")[0].addEventListener("change", resolve);
    if (document.activeElement?.matches(".md-search__input")) resolve(null);
  });
  const { open } = XMLHttpRequest.prototype;
  XMLHttpRequest.prototype.open = function (/** @type {any[]} */ ...request) {
    if (String(request[1]).endsWith("search_index.json")) {
      const send = this.send.bind(this);
      this.send = () => void searching.then(() => send());
    }
    Reflect.apply(open, this, request);
  };
  const settings = all("#__config")[0];
  const config = JSON.parse(settings.textContent);
  // A page opened from a folder may not load a worker, so there its source comes as a script.
  const worker =
    Reflect.get(window, "searchWorkerSource") ??
    `addEventListener("message", ({ data }) => {
      importScripts(${JSON.stringify(new URL(config.search, location.href))});
      setTimeout(() => dispatchEvent(new MessageEvent("message", { data })));
    }, { once: true })`;
  config.search = URL.createObjectURL(new Blob([worker], { type: "text/javascript" }));
  settings.textContent = JSON.stringify(config);

  all(".scheme")[0].addEventListener("click", () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const other = system === "dark" ? "light" : "dark";
    localStorage.colorScheme = root.style.colorScheme = root.style.colorScheme === other ? "" : other;
  });

  const [drawer, menu] = all("#__drawer, .menu");
  drawer.addEventListener("change", () => {
    menu.setAttribute("aria-expanded", drawer.checked);
    (drawer.checked ? all(".pages a")[0] : menu).focus();
  });
  menu.addEventListener("click", () => drawer.click());
  addEventListener("keydown", ({ key }) => key === "Escape" && drawer.checked && drawer.click());

  // A box that scrolls sideways must be reachable by keyboard.
  const overflows = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    }
  });
  for (const box of all(".scroll")) overflows.observe(box);
}
