// @ts-check
// The citation box.
{
  /** @type {(selector: string, within?: ParentNode) => any[]} */
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];

  for (const box of all(".cite")) {
    const [part] = all("select", box);
    const addresses = all(".address", box);
    const stated = addresses[0].textContent;
    const here = location.href.replace(/[?#].*/, "");
    const page = URL.canParse(stated) ? stated : here;
    const showAddress = () => {
      for (const address of addresses) address.textContent = page + (part?.value && "#" + part.value || "");
      if (!part) return;
      const locator = part.selectedOptions[0].textContent;
      all("[role=status]", box)[0].textContent = part.value && `In your text, cite it as “${locator}”.`;
    };
    const followAnchor = () => {
      const label = decodeURIComponent(location.hash.slice(1));
      if (all("option", box).some((option) => option.value === label)) part.value = label;
      showAddress();
    };
    followAnchor();
    addEventListener("hashchange", followAnchor);
    part?.addEventListener("change", showAddress);

    for (const button of all(".copy", box)) {
      button.addEventListener("click", () => {
        const entry = button.parentElement.nextElementSibling;
        // Unlike navigator.clipboard, this keeps the italics and works without https.
        const fill = (/** @type {ClipboardEvent} */ event) => {
          event.clipboardData?.setData("text/plain", entry.textContent);
          event.clipboardData?.setData("text/html", entry.innerHTML);
          event.preventDefault();
        };
        getSelection()?.selectAllChildren(entry);
        document.addEventListener("copy", fill, { once: true });
        button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
        setTimeout(() => (button.textContent = "Copy"), 2000);
      });
    }
  }
}
