// @ts-check
// Lays out the report of snippets/fit/report.py.
import { button, element, table } from "./elements.js";
import { curve, dots, save } from "./pictures.js";

/**
 * @typedef {import("./pictures.js").Pair} Pair
 * @typedef {{title: string, test: string, rates: string[][], effects: string[][], notes: string[], pictures: import("./pictures.js").Picture[]}} Section
 * @typedef {Record<"title" | "sentence" | "model" | "python" | "r", string>
 *   & Record<"notes" | "rate_columns" | "effect_columns", string[]>
 *   & {facts: string[][], cautions: {text: string, advice: string, answers: any[]}[], sections: Section[]}
 *   & {estimate: number, interval: Pair, curve: Pair[]}} Result
 */

const CURVE = "The log-likelihood of your labels, taken as independent. It peaks at the estimate, and the bar marks the interval.";

/** @type {(parts: Record<string, HTMLElement>, result: Result, answerButton: (answer: any) => HTMLElement) => void} */
export function show(parts, result, answerButton) {
  for (const name of /** @type {const} */ (["title", "sentence", "python", "r"])) parts[name].textContent = result[name];
  parts.facts.replaceChildren(...result.facts.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))));
  parts.notes.replaceChildren(...paragraphs(result.notes));
  parts.cautions.replaceChildren(
    ...result.cautions.map(({ text, advice, answers }) => element("div", { className: "caution" }, element("p", {}, `${text} ${advice}`), ...answers.map(answerButton))),
  );
  parts.curve.replaceChildren(...(result.sections.length ? [] : [figure(curve(result), CURVE, "log-likelihood")]));
  parts.sections.replaceChildren(...result.sections.map((each) => section(each, result)), element("div", { className: "notes" }, ...paragraphs([result.model])));
  parts.copySentence.replaceChildren(copying("Copy the text", parts.sentence, () => ({ "text/plain": result.sentence })));
}

/** @param {string[]} notes */
const paragraphs = (notes) => notes.filter(Boolean).map((note) => element("p", {}, note));

/** @type {(section: Section, result: Result) => HTMLElement} */
function section({ title, test, rates, effects, notes, pictures }, result) {
  const tables = /** @type {[string[], string[][], string][]} */ ([
    [[title, ...result.rate_columns], rates, "estimates"],
    [[title, ...result.effect_columns], effects, "effects"],
  ]).filter(([, rows]) => rows.length);
  const parts = tables.flatMap(([columns, rows, name], i) => {
    const shown = element("div", { className: "scroll", role: "region", ariaLabel: `${title}: ${name}`, tabIndex: 0 }, table(columns, rows));
    const copy = copying("Copy the table", shown, () => forPasting(columns, rows));
    return [shown, figure(dots(pictures[i]), pictures[i].caption, name, copy)];
  });
  const heading = element("div", { className: "heading", role: "heading", ariaLevel: "3" }, title, " ", element("span", { className: "test" }, test));
  return element("div", {}, heading, ...parts, element("div", { className: "notes" }, ...paragraphs(notes)));
}

/** @type {(svg: string, caption: string, name: string, ...tools: HTMLElement[]) => HTMLElement} */
function figure(svg, caption, name, ...tools) {
  const plot = element("div", { className: "explorer", innerHTML: svg });
  const saving = button("Save the figure", () => save(/** @type {SVGSVGElement} */ (plot.firstChild), name));
  return element("div", {}, element("figure", {}, plot, element("figcaption", {}, caption)), element("p", { className: "tools" }, ...tools, saving));
}

/** @type {(columns: string[], rows: string[][]) => Record<string, string>} */
function forPasting(columns, rows) {
  // An invisible joiner keeps a spreadsheet from taking a name such as -ing for a formula.
  const [head, ...body] = [columns, ...rows].map(([name, ...cells]) => [name.replace(/^(?=[-=+@"])/, "\u2060"), ...cells]);
  return { "text/html": table(head, body).outerHTML, "text/plain": [head, ...body].map((cells) => cells.join("\t")).join("\n") };
}

/** @type {(words: string, shown: HTMLElement, forms: () => Record<string, string>) => HTMLElement} */
function copying(words, shown, forms) {
  const made = button(words, async () => {
    try {
      await navigator.clipboard.write([new ClipboardItem(Object.fromEntries(Object.entries(forms()).map(([type, text]) => [type, new Blob([text], { type })])))]);
      made.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(shown);
      made.textContent = "Selected: now copy it";
    }
    setTimeout(() => (made.textContent = words), 3000);
  });
  return made;
}
