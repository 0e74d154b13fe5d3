// @ts-check
// Draws the menus from her choices. A choice that is no longer on offer is forgotten.
import { MISSING, NEEDED, columnOf, inWords, needsMarks, series } from "./choices.js";
import { arrange, button, element } from "./elements.js";

/**
 * @typedef {import("./choices.js").Value} Value
 * @typedef {object} Known What Python has found in the table.
 * @property {string[][]} columns Each one's name and label.
 * @property {Record<string, number>} numbers The columns of numbers, with how many differ.
 * @property {Value[]} values Those of the outcome.
 * @property {Value[]} filterValues
 */

const KINDS = [["tokens", "one token"], ["frequencies", "a variant and its frequency"], ["counts", "counts: k and n"], ["variants", "a count for each variant"]];
/** @type {Record<string, string>} */
const LABELS = { column: "Column with the outcome", weight: "Column of frequencies", k: "Column of k", n: "Column of n", zeros: "Column of the other variant" };
const MARKS = [["1", "counts as 1"], ["0", "counts as 0"], ["out", "is left out"]];
const MOST_GROUPS_OF_NUMBERS = 4;

/** Menus that have been drawn, by all that they show. @type {Map<string, HTMLElement>} */
const drawn = new Map();

/** @type {(parts: Record<string, HTMLElement>, choices: import("./choices.js").Choices, known: Known, update: () => void) => void} */
export function draw(parts, { menus, decisions }, known, update) {
  /** @type {(label: string, name: string, prompt: string | null, options: string[][]) => HTMLElement} */
  function menu(label, name, prompt, options) {
    const all = prompt === null ? options : [["", prompt], ...options];
    const key = JSON.stringify([label, name, all]);
    const made = drawn.get(key) ?? element("label", {}, element("span", {}, label), element("select", { name }, ...all.map(([value, words]) => new Option(words, value))));
    drawn.set(key, made);
    menus[name] = /** @type {HTMLSelectElement} */ (made.lastChild).value = (all.find(([value]) => value === menus[name]) ?? all[0])[0];
    return made;
  }

  /** A menu for each choice so far, and an empty one for the next.
   * @type {(name: string, labels: string[], options: string[][]) => HTMLElement[]} */
  function growing(name, labels, options) {
    const chosen = series(menus, name).filter((choice) => options.some(([value]) => value === choice));
    for (const key in menus) if (key.replace(/\d+$/, "") === name) delete menus[key];
    return [...chosen, ""].slice(0, options.length).map((choice, i) => {
      menus[name + i] = choice;
      return menu(labels[Math.min(i, labels.length - 1)], name + i, "None", options);
    });
  }

  const columns = known.columns.filter(([name]) => name);
  const counting = [menu("Each row holds", "kind", null, KINDS), ...NEEDED[menus.kind].map((name) => menu(LABELS[name], name, "Choose…", columns))];
  const hasOutcome = NEEDED[menus.kind][0] === "column" && known.values.length > 0;
  const isMarking = hasOutcome && needsMarks(menus, known.values);
  if (hasOutcome && !isMarking) counting.push(menu("Value to count as\u00a01", "value", "Choose…", labelled(known.values.filter(([value]) => value !== MISSING))));
  arrange(parts.counting, counting);
  parts.marking.hidden = !isMarking;
  parts.markEach.hidden = !hasOutcome || isMarking || known.values.length < 3;
  arrange(parts.marks, isMarking ? labelled(known.values).map(([value, label]) => menu(label, `mark:${value}`, "Choose…", MARKS)) : []);
  parts.markRest.hidden = known.values.every(([value]) => menus[`mark:${value}`]);

  const predictors = growing("by", ["Predictor, such as a grouping", "Another predictor"], columns.flatMap(([name, label]) => uses(name, label, known)));
  const chosen = series(menus, "by").map(columnOf);
  const pairs = chosen.flatMap((first, i) => chosen.slice(i + 1).map((second) => [JSON.stringify([first, second]), `${first} × ${second}`]));
  arrange(parts.predictors, [...predictors, ...growing("interact", ["Interaction", "Another interaction"], pairs), menu("Speaker, document or word", "cluster", "None", columns)]);

  arrange(parts.filter, [
    menu("Rows to", "filterWay", null, [["where", "keep"], ["without", "leave out"]]),
    menu("Column", "filterColumn", "Choose…", columns),
    menu("Value", "filterValue", "Choose…", labelled(known.filterValues)),
  ]);
  /** @type {HTMLButtonElement} */ (parts.applyFilter).disabled = !menus.filterValue;
  const undo = (/** @type {number} */ place) => button("Undo", () => (decisions.splice(place, 1), update()));
  parts.decisions.replaceChildren(...decisions.map((decision, place) => element("li", {}, element("span", {}, inWords(decision)), undo(place))));
}

/** @param {Value[]} values */
const labelled = (values) => values.map(([value, label, rows]) => [value, `${label} (${rows.toLocaleString("en")})`]);

/** The ways in which a column can be a predictor. @type {(name: string, label: string, known: Known) => string[][]} */
function uses(name, label, { numbers }) {
  if (!Object.hasOwn(numbers, name)) return [[`by:${name}`, label]];
  const [groups, slopes] = [[[`by:${name}`, `${label}, as groups`]], [[`slope:${name}`, `${label}, as a number`], [`log_slope:${name}`, `${label}, in doublings`]]];
  return numbers[name] > MOST_GROUPS_OF_NUMBERS ? [...slopes, ...groups] : [...groups, ...slopes];
}
