// @ts-check
// Whatever came from the reader's file is set as text, never as markup.

/** @type {(tag: string, settings: object, ...children: (Node | string)[]) => HTMLElement} */
export function element(tag, settings, ...children) {
  const made = Object.assign(document.createElement(tag), settings);
  made.append(...children);
  return made;
}

/** @type {(words: string, onclick: (event: Event) => void) => HTMLElement} */
export const button = (words, onclick) => element("button", { type: "button", onclick }, words);

/** Each row's first cell is its heading.
 * @type {(columns: string[], rows: string[][]) => HTMLElement} */
export function table(columns, rows) {
  const head = element("tr", {}, ...columns.map((name) => element(name ? "th" : "td", {}, name)));
  const body = rows.map((cells) => element("tr", {}, ...cells.map((cell, i) => element(i || !cell ? "td" : "th", {}, cell))));
  return element("table", { className: "data" }, element("thead", {}, head), element("tbody", {}, ...body));
}

/** Like replaceChildren, but what stays is not moved, and so keeps the focus.
 * @type {(parent: HTMLElement, children: HTMLElement[]) => void} */
export function arrange(parent, children) {
  for (const old of /** @type {HTMLElement[]} */ ([...parent.children])) if (!children.includes(old)) old.remove();
  children.forEach((child, i) => parent.children[i] === child || parent.insertBefore(child, parent.children[i] ?? null));
}
