// @ts-check
// Python inside the worker: Pyodide, with numpy and the course's `snippets`.
import { download, expect, watchedFetch, writer } from "./channel.js";
import { sweeper } from "./disk.js";

export { listen } from "./channel.js";

/** A Python exception, which leaves Python fit for the next call. */
export class Refusal extends Error {}

/** Code that names one of these may change what `undo` cannot reach. */
export const irreversible =
  /\b(import|from)\b.*\b(logging|locale|gc|ctypes|js|pyodide|importlib)\b|\b(tzset|umask|meta_path|path_hooks|settrace|setprofile|addaudithook|reconfigure|register_dialect|field_size_limit|DefaultContext|set_bit_generator)\b/;

/** @type {any} */
let pyodide;
/** The builder's browser/console.py @type {any} */
let console;
/** A CleanSlate, from clean_slate.py beside it. @type {any} */
let slate;
let sweep = () => {};
let home = "";
/** The groups of wheels that are yet to be loaded. @type {Record<string, Record<string, number>>} */
let spare = {};

const bytesOf = async (/** @type {Promise<Response>} */ response) => (await response).arrayBuffer();
/** @param {Record<string, number>} sizes */
const fetchAll = (sizes) => Object.keys(sizes).map((path) => bytesOf(watchedFetch(new URL(path, home))));

/** @param {Promise<ArrayBuffer>[]} archives */
async function install(archives) {
  const extractDir = pyodide.pyimport("site").getsitepackages()[0];
  for (const archive of await Promise.all(archives)) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.pyimport("importlib").invalidate_caches();
}

/** Some hosts do not know that .mjs is JavaScript, and a browser then refuses it. @param {string} address */
const importAnyType = (address) =>
  import(address).catch(async () => import(URL.createObjectURL(new Blob([await bytesOf(download(address))], { type: "text/javascript" }))));

/** @type {(runtimes: string, index: any) => Promise<void>} */
export async function start(runtimes, { python, wheels: { numpy, ...others } }) {
  [home, spare] = [runtimes, others];
  expect(home, { ...python.sizes, ...numpy });
  self.fetch = watchedFetch;
  const archives = [...fetchAll(numpy), bytesOf(download(new URL("../snippets.zip", import.meta.url)))];
  const indexURL = new URL(python.folder, home).href;
  const [{ loadPyodide }, { default: createPyodideModule }, lock] = await Promise.all([
    importAnyType(`${indexURL}pyodide.mjs`),
    importAnyType(`${indexURL}pyodide.asm.mjs`),
    download(`${indexURL}pyodide-lock.json`, {}),
  ]);
  // Without a packageBaseUrl, Pyodide would look for packages on another host.
  pyodide = await loadPyodide({ indexURL, packageBaseUrl: indexURL, createPyodideModule, lockFileContents: await lock.text() });
  pyodide.setStdout({ write: writer(false) });
  pyodide.setStderr({ write: writer(true) });
  pyodide.setStdin({ stdin: () => null });
  await install(archives);
  console = pyodide.pyimport("snippets._console");
}

/** @param {string} path */
export const makeFolder = (path) => pyodide.FS.mkdirTree(path);
/** @type {(path: string, bytes: Uint8Array) => void} */
export const writeFile = (path, bytes) => pyodide.FS.writeFile(path, bytes);
/** @type {(folder: string, project: string) => void} */
export function begin(folder, project) {
  if (!slate) [slate, sweep] = [pyodide.pyimport("snippets._clean_slate").CleanSlate(), sweeper(pyodide.FS)];
  console.begin(folder, project);
}
/** Undoes all that has run, or throws. */
export function undo() {
  slate.restore();
  sweep();
}
/** @type {(code: string, workdir: string, label: string, pastErrors: boolean) => string} */
export const execute = (code, workdir, label, pastErrors) => console.execute(code, workdir, label, pastErrors);
/** @type {(code: string, calls: string[]) => string} */
export const attempt = (code, calls) => console.attempt(code, calls);

/** @param {{module: string, name: string, argument: string, files: Record<string, Blob>, wheels: string[]}} request */
export async function call({ module, name, argument, files, wheels }) {
  const sizes = Object.assign({}, ...wheels.map((group) => spare[group]));
  if (Object.keys(sizes).length) {
    expect(home, sizes);
    await install(fetchAll(sizes));
    for (const group of wheels) delete spare[group];
  }
  for (const [path, file] of Object.entries(files)) {
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Refusal("The file has changed or gone since it was chosen. Choose it again.");
    });
    makeFolder(path.slice(0, path.lastIndexOf("/") + 1));
    writeFile(path, new Uint8Array(bytes));
  }
  try {
    return pyodide.pyimport(module)[name](argument);
  } catch (error) {
    if (!(error instanceof pyodide.ffi.PythonError)) throw error;
    throw new Refusal(/** @type {Error} */ (error).message.trim().split("\n").at(-1));
  }
}
