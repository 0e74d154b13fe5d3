// @ts-check
// The citation box.
{
  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  const [box] = all(".cite");
  const [style, item] = all("select", box);
  const [copy] = all(".copy", box);
  const stated = all(".address", box)[0].textContent;
  const downloads = all(".files a", box).map((link) => [link, link.getAttribute("href")]);

  const show = () => {
    all("dl > div", box).forEach((entry, n) => entry.classList.toggle("chosen", n === style.selectedIndex));
    const option = item?.value ? item.selectedOptions[0] : null;
    const unkept = option?.dataset.address;
    const address = new URL(unkept ?? box.dataset.address, location.href);
    address.hash = option?.value ?? "";
    for (const span of all(".address", box)) span.textContent = address.href;
    for (const [link, file] of downloads) {
      const text = JSON.parse(link.dataset.around).join(address.href);
      link.href = address.href === stated ? file : `data:text/plain;charset=utf-8,${encodeURIComponent(text)}`;
    }
    all(".lasting", box)[0].hidden = Boolean(unkept);
    all("[role=status]", box)[0].textContent = option
      ? `In your text, cite it as “${option.text}”.${unkept ? " It is newer than the kept version, so it may move." : ""}`
      : "";
  };

  // A browser may forbid storage.
  try { style.value = localStorage.citationStyle } catch {}
  if (!style.value) style.selectedIndex = 0;
  style.addEventListener("change", () => {
    try { localStorage.citationStyle = style.value } catch {}
  });
  box.addEventListener("change", show);
  addEventListener("pageshow", show);
  show();

  // A click on an item's own number chooses it. Arriving by a link does not: she may read on.
  document.addEventListener("click", ({ target }) => {
    const number = /** @type {any} */ (target).closest("a.number");
    if (!number || !item) return;
    item.value = decodeURIComponent(number.hash.slice(1));
    show();
  });

  copy.addEventListener("click", () => {
    const [entry] = all(".chosen dd", box);
    // Unlike navigator.clipboard, this keeps the italics and works without https.
    const fill = (/** @type {ClipboardEvent} */ event) => {
      event.clipboardData?.setData("text/plain", entry.textContent);
      event.clipboardData?.setData("text/html", entry.innerHTML);
      event.preventDefault();
    };
    getSelection()?.selectAllChildren(entry);
    document.addEventListener("copy", fill);
    copy.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    document.removeEventListener("copy", fill);
    setTimeout(() => (copy.textContent = "Copy"), 2000);
  });
}
