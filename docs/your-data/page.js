// @ts-check
// "Your own data". It reads and computes nothing itself: snippets/fit/page.py does.
import { MISSING, decide, layout, request } from "./choices.js";
import { button, table } from "./elements.js";
import { draw } from "./form.js";
import { show } from "./result.js";

/** @typedef {typeof import("../../snippets/site/theme/assets/run/runtime.js")} Runtime */

/** The group of wheels that holds each module which only some files need. @type {Record<string, string>} */
const WHEELS = { python_calamine: "workbooks", bs4: "encodings" };
const MOST_BYTES = 100e6;
/** A larger file is not kept for Back, since browsers limit their history. */
const MOST_BYTES_KEPT = 10e6;
const EXAMPLE = { kind: "tokens", column: "that", by0: "by:subject", cluster: "verb" };
/** Values that are surely the one to count. */
const YES = /^(1|yes|y|true)$/i;
const NO_VALUES = { values: [], is_cut: false };

const root = /** @type {HTMLElement} */ (document.querySelector(".your-data"));
/** @type {Record<string, any>} */
const parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.getAttribute("data-part"), part]));

/** @type {{name: string, bytes?: ArrayBuffer}} */
let file = { name: "" };
/** @type {import("./choices.js").Choices} */
let choices = { menus: { kind: "tokens" }, decisions: [] };
/** @type {Runtime | undefined} */
let runtime;
/** What Python has said of this file's columns and values, by the question. @type {Map<string, any>} */
const heard = new Map();
/** Counts the updates, so that one which was overtaken can tell. */
let latest = 0;
/** What "Try again" does. */
let again = () => update();

class Overtaken extends Error {}
/** Python's objection to the file or the choices. Trying again would change nothing. */
class Objection extends Error {
  /** @param {{problem: string, option?: string, answers?: Answer[], sheets?: string[]}} details */
  constructor(details) {
    super(details.problem);
    this.details = details;
  }
}
/** @typedef {{words: string, choices: import("./choices.js").Decision}} Answer */

/** @type {(name: string, details?: object, wheels?: string[]) => Promise<any>} */
async function ask(name, details = {}, wheels = []) {
  const [mine, path] = [latest, `/data/${file.name}`];
  const question = JSON.stringify({ path, ...details, ...layout(choices) });
  if (heard.has(question)) return heard.get(question);
  // A browser remembers a failed import by its address, so each try has its own.
  const loaded = runtime ?? /** @type {Runtime} */ (await import(new URL(`../assets/run/runtime.js#${mine}`, import.meta.url).href));
  const { python, describe } = (runtime ??= loaded);
  if (mine !== latest) throw new Overtaken();
  const onProgress = (/** @type {any} */ progress) => (parts.status.textContent = describe(progress));
  const onBegin = () => (parts.status.textContent = "Reading your table…");
  const files = { [path]: new Blob([file.bytes ?? ""]) };
  const answer = JSON.parse(await python.call("snippets.fit.page", name, question, { files, wheels, onProgress, onBegin }));
  if (mine !== latest) throw new Overtaken();
  if (answer.lacks) {
    if (wheels.length || !WHEELS[answer.lacks]) throw new Error(`This site lacks ${answer.lacks}, which your file needs.`);
    return ask(name, details, [WHEELS[answer.lacks]]);
  }
  if (answer.problem) throw new Objection(answer);
  if (name !== "analyse") heard.set(question, answer);
  return answer;
}

/** @type {(sheets: string[], choice?: string) => void} */
function offerSheets(sheets, choice = "") {
  parts.sheet.replaceChildren(new Option("Choose…", ""), ...sheets.map((name) => new Option(name, name, false, name === choice)));
  parts.sheet.parentElement.hidden = sheets.length < 2;
}

/** @param {Answer} answer */
const answerButton = (answer) =>
  button(answer.words[0].toUpperCase() + answer.words.slice(1), () => {
    decide(choices, answer.choices);
    parts.status.focus();
    update();
  });

/** Brings the page up to date with the file and the choices. @returns {Promise<string>} What to tell the reader. */
async function analyse() {
  const { menus } = choices;
  parts.name.textContent = file.name;
  parts.form.hidden = false;
  const found = await ask("preview").catch((error) => {
    if (!(error instanceof Overtaken)) parts.table.hidden = true;
    throw error;
  });
  offerSheets(found.sheets, found.sheet);
  parts.header.value = found.header;
  parts.firstRows.replaceChildren(table(found.columns.map((/** @type {string[]} */ [, label]) => label), found.rows));
  parts.table.hidden = false;

  const has = (/** @type {string} */ menu) => menus[menu] && found.columns.some((/** @type {string[]} */ [name]) => name === menus[menu]);
  const valuesOf = (/** @type {string} */ menu) => (has(menu) ? ask("values", { column: menus[menu] }) : NO_VALUES);
  const [outcome, filter] = [await valuesOf("column"), await valuesOf("filterColumn")];
  const present = outcome.values.map((/** @type {string[]} */ [value]) => value).filter((/** @type {string} */ value) => value !== MISSING);
  if (!present.includes(menus.value)) menus.value = present.find((/** @type {string} */ value) => YES.test(value)) ?? "";
  if (menus.value) menus[`mark:${menus.value}`] ??= "1";
  if (present.length > 1 && !menus.marking) menus[`mark:${MISSING}`] ??= "out";
  draw(parts, choices, { ...found, values: outcome.values, filterValues: filter.values }, update);
  remember();

  const wanted = request(choices, outcome);
  if (typeof wanted === "string") {
    parts.result.hidden = true;
    return wanted;
  }
  const result = await ask("analyse", wanted).catch((error) => {
    if (!error.details?.option?.startsWith("against") || menus.marking) throw error;
  });
  if (!result) return markEach(), analyse();
  show(parts, result, answerButton);
  parts.result.hidden = false;
  return `The estimate is ${result.facts[2][1]}. The whole result is below.`;
}

function markEach() {
  choices.menus.marking = "yes";
  delete choices.menus[`mark:${MISSING}`];
}

/** Does some work, and shows its progress and its failure. @param {() => Promise<string>} work */
async function update(work = analyse) {
  const mine = ++latest;
  again = () => update(work);
  parts.problem.textContent = "";
  parts.answers.replaceChildren();
  parts.status.textContent = "Reading your table…";
  [parts.retry.hidden, parts.stop.hidden, parts.result.ariaBusy] = [true, false, "true"];
  let status = "";
  try {
    status = await work();
  } catch (error) {
    if (mine !== latest) return;
    parts.result.hidden = true;
    parts.problem.textContent = error instanceof TypeError ? "A download failed. Check your connection." : /** @type {Error} */ (error).message;
    parts.retry.hidden = error instanceof Objection;
    const { sheets, option, answers = [] } = error instanceof Objection ? error.details : {};
    if (sheets) offerSheets(sheets);
    if (option === "header" && !answers.length) parts.problem.append(" Check the row that names the columns, above.");
    if (!option?.startsWith("against")) parts.answers.append(...answers.map(answerButton));
  }
  if (mine === latest) [parts.status.textContent, parts.stop.hidden, parts.result.ariaBusy] = [status, true, "false"];
}

/** The tab's own history holds them, so they go when it does. */
function remember() {
  const isSmall = (file.bytes?.byteLength ?? 0) <= MOST_BYTES_KEPT;
  try {
    history.replaceState({ file: isSmall ? file : { name: file.name }, choices }, "");
  } catch {
    // Safari limits how often. Nothing is lost but the way back.
  }
}

/** @type {(get: () => Promise<File>, menus?: Record<string, string>) => void} */
function open(get, menus) {
  update(async () => {
    const mine = latest;
    parts.result.hidden = parts.form.hidden = parts.table.hidden = true;
    const chosen = await get();
    if (chosen.size > MOST_BYTES) throw new Objection({ problem: `${chosen.name} is larger than ${MOST_BYTES / 1e6} MB, the limit here. The command line takes larger files.` });
    const bytes = await chosen.arrayBuffer();
    if (mine !== latest) throw new Overtaken();
    // A corrected file keeps her columns and her filters, but no ruling on the old one's rows.
    const isCorrected = !menus && chosen.name === file.name;
    const { header, row_names, ...kept } = choices.menus;
    choices = isCorrected
      ? { menus: kept, decisions: choices.decisions.filter((decision) => decision.where || decision.without) }
      : { menus: { kind: "tokens", ...menus }, decisions: [] };
    file = { name: chosen.name, bytes };
    heard.clear();
    offerSheets([]);
    parts.header.value = "";
    return analyse();
  });
}

/** @param {FileList} files */
function openFirst([first]) {
  if (first) open(async () => first);
}

parts.file.addEventListener("change", () => {
  openFirst(parts.file.files);
  parts.file.value = ""; // or choosing the same file again, once corrected, would do nothing
});
parts.example.addEventListener("click", () =>
  open(async () => {
    const response = await fetch(parts.exampleFile.href);
    if (!response.ok) throw new Error("The example could not be downloaded.");
    return new File([await response.blob()], "that.csv");
  }, EXAMPLE),
);
// Anywhere on the page, since a file that misses would replace it.
for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files") || !root.offsetParent) return;
    event.preventDefault();
    root.classList.toggle("dragging", type === "dragover");
    if (type === "drop") openFirst(event.dataTransfer.files);
  });
}

parts.form.addEventListener("submit", (/** @type {Event} */ event) => event.preventDefault());
parts.form.addEventListener("change", (/** @type {{target: HTMLSelectElement}} */ { target: { name, value } }) => {
  const { menus } = choices;
  menus[name] = value;
  if (name === "sheet") menus.header = "";
  if (name === "sheet" || name === "header") [choices.decisions, menus.row_names] = [[], ""];
  if (name === "column" || name === "value") for (const key in menus) if (key.startsWith("mark")) delete menus[key];
  if (name === "column") menus.value = "";
  update();
});
parts.markEach.addEventListener("click", () => (markEach(), update()));
for (const each of parts.markRest.querySelectorAll("button")) {
  each.addEventListener("click", () => {
    for (const menu of parts.marks.querySelectorAll("select")) choices.menus[menu.name] ||= each.value;
    update();
  });
}
parts.applyFilter.addEventListener("click", () => {
  const { filterWay, filterColumn, filterValue } = choices.menus;
  choices.decisions.push({ [filterWay]: { [filterColumn]: [filterValue] } });
  choices.menus.filterValue = "";
  update();
});
parts.retry.addEventListener("click", () => again());
parts.stop.addEventListener("click", () => runtime?.python.stop());
parts.print.addEventListener("click", () => print());
parts.library.href = new URL("../assets/snippets.zip", import.meta.url).href;

// A link within the page starts a new entry in the history.
addEventListener("hashchange", () => file.name && remember());
if (history.state?.choices && root.offsetParent) {
  ({ file, choices } = history.state);
  if (file.bytes) update();
  else parts.status.textContent = `Choose ${file.name} again, and your choices will return.`;
}
