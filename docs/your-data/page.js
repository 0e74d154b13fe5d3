// @ts-check
// The form of "Your own data". It reads and computes nothing itself: snippets/your_data does.
import { show, table } from "./result.js";

/** @typedef {typeof import("../../snippets/site/theme/assets/run/runtime.js")} Runtime */

/** The group of wheels that holds each module which only some files need. @type {Record<string, string>} */
const WHEELS = { openpyxl: "xlsx", bs4: "encodings" };
const MOST_BYTES = 100e6;
const EXAMPLE = { column: "that", by: "subject", cluster: "document" };
/** Values that are surely the one to count. */
const YES = /^(1|yes|y|true)$/i;
/** @type {Record<string, string>} */
const WAYS_OUT = {
  sheet: "Choose one above.",
  header: "Check the row that names the columns, above.",
  lookalikes: "Correct the file, or say above whether such values are the same.",
};

const root = /** @type {HTMLElement} */ (document.querySelector(".your-data"));
/** @type {Record<string, any>} */
const parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.getAttribute("data-part"), part]));
/** @type {Record<string, HTMLSelectElement>} */
const fields = Object.fromEntries([...parts.form.querySelectorAll("[name]")].map((field) => [field.name, field]));

/** @type {File} */
let file;
/** @type {Runtime | undefined} */
let runtime;
/** The row that Python took for the header when nobody told it. */
let foundHeader = "";
/** What is out of date, besides the result. A step that fails or is overtaken stays so. */
const stale = { table: true, values: true };
/** What to choose once the columns are known. @type {Record<string, string>} */
let presets = {};
/** Counts the updates, so that one which was overtaken can tell. */
let latest = 0;
/** What "Try again" does. */
let again = () => update();

class Overtaken extends Error {}
/** Python's objection to the file or the choices. Trying again would change nothing. */
class Objection extends Error {}

/** @type {(name: string, isShown: boolean) => void} */
function reveal(name, isShown) {
  /** @type {HTMLElement} */ (fields[name].parentElement).hidden = !isShown;
}

/** Keeps the choice that was made, if it is still on offer.
 * @type {(name: string, prompt: string, options: string[][], choice?: string) => void} */
function offer(name, prompt, options, choice = presets[name] ?? fields[name].value) {
  const all = [["", prompt], ...options];
  fields[name].replaceChildren(...all.map(([value, label]) => new Option(label, value, false, value === choice)));
}

/** @param {string[]} sheets */
function offerSheets(sheets, choice = "") {
  offer("sheet", "Choose…", sheets.map((name) => [name, name]), sheets.length > 1 ? choice : "");
  reveal("sheet", sheets.length > 1);
}

/** @type {(name: string, details?: object, wheels?: string[]) => Promise<any>} */
async function ask(name, details = {}, wheels = []) {
  const [mine, path] = [latest, `/data/${file.name}`];
  const header = fields.header.value === foundHeader ? null : Number(fields.header.value) || null;
  const request = JSON.stringify({ path, ...details, sheet: fields.sheet.value || null, header });
  // A browser remembers a failed import by its address, so each try has its own.
  const loaded = runtime ?? /** @type {Runtime} */ (await import(new URL(`../assets/run/runtime.js#${mine}`, import.meta.url).href));
  const { python, describe } = (runtime ??= loaded);
  if (mine !== latest) throw new Overtaken();
  const onProgress = (/** @type {any} */ progress) => (parts.status.textContent = describe(progress));
  const onBegin = () => (parts.status.textContent = "Reading your table…");
  const answer = JSON.parse(await python.call("snippets.your_data", name, request, { files: { [path]: file }, wheels, onProgress, onBegin }));
  if (mine !== latest) throw new Overtaken();
  if (answer.lacks) {
    if (wheels.length || !WHEELS[answer.lacks]) throw new Error(`This site lacks ${answer.lacks}, which your file needs.`);
    return ask(name, details, [WHEELS[answer.lacks]]);
  }
  if (!answer.problem) return answer;
  if (answer.option === "sheet") offerSheets(answer.sheets);
  if (answer.option === "lookalikes") reveal("lookalikes", true);
  throw new Objection(`${answer.problem} ${WAYS_OUT[answer.option] ?? ""}`);
}

async function readTable() {
  parts.firstRows.hidden = parts.choices.hidden = true;
  const { sheet, sheets, header, columns, rows } = await ask("preview");
  offerSheets(sheets, sheet);
  if (!fields.header.value) fields.header.value = foundHeader = String(header);
  parts.firstRows.replaceChildren(table(columns.map((/** @type {string[]} */ [, label]) => label), rows));
  const named = columns.filter((/** @type {string[]} */ [name]) => name);
  for (const name of ["column", "k", "n"]) offer(name, "Choose…", named);
  for (const name of ["by", "cluster"]) offer(name, "None", named);
  parts.firstRows.hidden = parts.choices.hidden = false;
  [stale.table, stale.values, presets] = [false, true, {}];
}

async function readValues() {
  const [column, before] = [fields.column.value, fields.value.value];
  offer("value", "Choose…", []);
  if (column) {
    /** @type {{values: string[][]}} */
    const { values } = await ask("values", { column });
    const likely = values.find(([value]) => value === before) ?? values.find(([value]) => YES.test(value));
    offer("value", "Choose…", values, likely?.[0]);
  }
  stale.values = false;
}

/** Brings the page up to date with the file and the form. It returns what to tell the reader. */
async function analyse() {
  const hasTokens = fields.kind.value === "tokens";
  const needed = hasTokens ? ["column", "value"] : ["k", "n"];
  for (const name of ["column", "value", "k", "n"]) reveal(name, needed.includes(name));
  if (stale.table) await readTable();
  if (stale.values && hasTokens) await readValues();
  if (!needed.every((name) => fields[name].value)) {
    parts.result.hidden = true;
    return hasTokens ? "Choose the outcome and its value." : "Choose the columns of k and n.";
  }
  const rule = Object.fromEntries(needed.map((name) => [name, fields[name].value]));
  const options = Object.fromEntries(["by", "cluster", "lookalikes"].map((name) => [name, fields[name].value || null]));
  const result = await ask("analyse", { rule, ...options });
  show(parts, result);
  parts.result.hidden = false;
  return `The estimate is ${result.facts[2][1]}. The whole result is below.`;
}

/** Does some work, and shows its progress and its failure. @param {() => Promise<string>} work */
async function update(work = analyse) {
  const mine = ++latest;
  again = () => update(work);
  parts.problem.textContent = "";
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
  }
  if (mine === latest) [parts.status.textContent, parts.stop.hidden, parts.result.ariaBusy] = [status, true, "false"];
}

/** @type {(get: () => Promise<File>, choices?: Record<string, string>) => void} */
function open(get, choices = {}) {
  update(async () => {
    const mine = latest;
    parts.result.hidden = parts.form.hidden = true;
    const chosen = await get();
    if (mine !== latest) throw new Overtaken();
    if (chosen.size > MOST_BYTES) throw new Objection(`${chosen.name} is larger than ${MOST_BYTES / 1e6} MB, the limit here. The command line takes larger files.`);
    // A corrected file keeps the choices of columns, but no ruling about the old one's values.
    [file, presets, stale.table] = [chosen, choices, true];
    if (choices.column) [fields.kind.value, fields.value.value] = ["tokens", ""];
    fields.header.value = fields.lookalikes.value = foundHeader = "";
    offerSheets([]);
    reveal("lookalikes", false);
    parts.name.textContent = file.name;
    parts.form.hidden = false;
    return analyse();
  });
}

/** @param {FileList} files */
function openFirst(files) {
  const [first] = files;
  // A copy, because a browser refuses to read a file again once it has been saved over.
  const copy = async () => (first.size > MOST_BYTES ? first : new File([await first.arrayBuffer()], first.name));
  if (first) open(copy);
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
parts.form.addEventListener("change", (/** @type {{target: HTMLSelectElement}} */ { target: { name } }) => {
  if (name === "sheet") fields.header.value = foundHeader = "";
  if (name === "sheet" || name === "header") stale.table = true;
  if (name === "column") [stale.values, fields.value.value] = [true, ""];
  update();
});
parts.retry.addEventListener("click", () => again());
parts.stop.addEventListener("click", () => runtime?.python.stop());
parts.print.addEventListener("click", () => print());
parts.copy.addEventListener("click", async () => {
  getSelection()?.selectAllChildren(parts.sentence); // for copying by hand, where the clipboard is closed
  const isCopied = await navigator.clipboard?.writeText(parts.sentence.textContent).then(() => true, () => false);
  parts.copy.textContent = isCopied ? "Copied" : "Selected: now copy it";
  setTimeout(() => (parts.copy.textContent = "Copy the text"), 3000);
});
parts.library.href = new URL("../assets/snippets.zip", import.meta.url).href;
