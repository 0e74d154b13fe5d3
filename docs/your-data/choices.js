// @ts-check
// What she has chosen, and the arguments of `fit_table` that it comes to.

/**
 * @typedef {[value: string, label: string, rows: number]} Value
 * @typedef {Record<string, any>} Decision Arguments of `fit_table`, from an answer or a filter.
 * @typedef {object} Choices
 * @property {Record<string, string>} menus By the name of the control. A value's is `mark:VALUE`.
 * @property {Decision[]} decisions
 */

export const MISSING = "NA";

/** The columns that each kind of table must name. @type {Record<string, string[]>} */
export const NEEDED = { tokens: ["column"], frequencies: ["column", "weight"], counts: ["k", "n"], variants: ["k", "zeros"] };

/** The choices in the menus `by0`, `by1` and so on. @type {(menus: Record<string, string>, name: string) => string[]} */
export const series = (menus, name) => [...new Set(Object.keys(menus).filter((key) => key.replace(/\d+$/, "") === name).sort((a, b) => a.length - b.length || a.localeCompare(b)).map((key) => menus[key]).filter(Boolean))];

/** A predictor is chosen as `by:age` or `slope:length`. @param {string} choice */
export const columnOf = (choice) => choice.slice(choice.indexOf(":") + 1);

/** Two values need only one choice. @type {(menus: Record<string, string>, values: Value[]) => boolean} */
export const needsMarks = (menus, values) => Boolean(menus.marking) || values.filter(([value]) => value !== MISSING).length !== 2;

/** @param {Choices} choices */
export const layout = ({ menus }) => ({ sheet: menus.sheet || null, header: menus.header ? Number(menus.header) : null, row_names: menus.row_names || null });

/** The arguments, or else what she has yet to choose.
 * @type {(choices: Choices, outcome: {values: Value[], is_cut: boolean}) => object | string} */
export function request({ menus, decisions }, { values, is_cut }) {
  const needed = NEEDED[menus.kind];
  if (!needed.every((name) => menus[name])) return needed[0] === "k" ? "Choose the two columns of counts." : "Choose the columns.";
  const found = decisions.reduce(merged, {});
  /** @type {Record<string, any>} */
  let rule = Object.fromEntries(needed.map((name) => [name, menus[name]]));
  if (!rule.column) delete found.weight;
  else {
    if (rule.weight) found.weight = rule.weight;
    rule = { column: rule.column, values: menus.value ? [menus.value] : [] };
    if (needsMarks(menus, values)) {
      const marked = (/** @type {string} */ mark) => values.map(([value]) => value).filter((value) => (menus[`mark:${value}`] ?? "") === mark);
      if (marked("").length) return "Say for each value whether it counts as 1, counts as 0, or is left out.";
      [rule.values, found.against] = [marked("1"), marked("0")];
      // Values too rare to be listed go with the rest. And to count nothing as 0 must be said too.
      const isAllCounted = marked("out").every((value) => value === MISSING);
      if (isAllCounted && (is_cut || !found.against.length)) found.against_rest = true;
    }
    if (!rule.values.length) return "Choose the value to count as 1.";
  }
  for (const choice of series(menus, "by")) (found[choice.split(":")[0]] ??= []).push(columnOf(choice));
  return { rule, ...found, interact: series(menus, "interact").map((pair) => JSON.parse(pair)), cluster: menus.cluster || null };
}

/** @type {(earlier: any, later: any) => any} */
function merged(earlier, later) {
  if (Array.isArray(later)) return [...(earlier ?? []), ...later];
  if (typeof later !== "object") return later;
  const own = new Map(Object.entries(earlier ?? {}));
  return { ...earlier, ...Object.fromEntries(Object.entries(later).map(([key, value]) => [key, merged(own.get(key), value)])) };
}

/** Takes up one of Python's answers. @type {(choices: Choices, answer: Decision) => void} */
export function decide({ menus, decisions }, answer) {
  const [[name, value]] = Object.entries(answer);
  if (["sheet", "header", "row_names"].includes(name)) menus[name] = String(value);
  else if (name === "weight" && value !== "none") Object.assign(menus, { kind: "frequencies", weight: value });
  else if (name !== "slope") decisions.push(answer);
  else for (const key in menus) if (/^by\d/.test(key) && menus[key] === `by:${value}`) menus[key] = `slope:${value}`;
}

/** @param {Decision} decision */
export function inWords(decision) {
  const [[name, value]] = Object.entries(decision);
  if (name === "weight") return "Each row is one token.";
  if (name === "keep_missing") return `A missing “${value}” is a value of its own.`;
  if (name === "skip_rows") return value[0] === "none" ? "No row that is counted is a total." : `Row${value[1] ? "s" : ""} left out: ${value.join(", ")}.`;
  const [[column, ruling]] = Object.entries(value);
  if (name === "lookalikes") return `In “${column}”, values that look alike are ${ruling === "same" ? "the same" : "different"}.`;
  const values = ruling.map((/** @type {string} */ each) => (each === MISSING ? "missing" : `“${each}”`)).join(" or ");
  return `${name === "where" ? "Keep" : "Leave out"} the rows where “${column}” is ${values}.`;
}
