// @ts-check
// The worker of one language. It answers the page's requests in order.
import { download, fail } from "./channel.js";
import * as python from "./python.js";
import * as r from "./r.js";

/**
 * @typedef {{index: number, code: string, workdir: string, mayFail: boolean, pastErrors: boolean, isReplayed: boolean, key?: string}} Step
 * @typedef {{earlier: Step[], step: Step, files: Record<string, string>, folders: string[], home: string}} Run
 */

const COURSE = "/course";
const language = self.name === "R" ? r : python;
/** @type {Map<string, Uint8Array>} */
const data = new Map();
/** The steps that the variables come from, as JSON; nothing once other code has run. @type {string[] | undefined} */
let replayed;
/** All the code that has run since the language was last as new. @type {string[]} */
let history = [];

/** The language cannot be made as new, so another worker must take over. */
class Spent extends Error {}

/**
 * Leaves the language as after a reload, with these files and no others.
 * @param {Pick<Run, "files" | "folders" | "home">} plan
 */
async function startAfresh({ files, folders, home }) {
  replayed = undefined;
  if (history.some((code) => language.irreversible.test(code))) throw new Spent();
  try {
    if (history.length) await language.undo();
  } catch {
    throw new Spent();
  }
  history = [];
  for (const folder of ["", ...folders]) await language.makeFolder(`${COURSE}/${folder}`);
  for (const [path, address] of Object.entries(files)) {
    if (!data.has(path)) data.set(path, new Uint8Array(await (await download(address)).arrayBuffer()));
    await language.writeFile(`${COURSE}/${path}`, /** @type {Uint8Array} */ (data.get(path)));
  }
  await language.begin(`${COURSE}/${home}`, COURSE);
}

/** @type {(code: string, key?: string) => void} */
function announce(code, key) {
  history.push(code);
  postMessage({ kind: "step", key });
}

/** @type {(step: Step, label: string, pastErrors: boolean) => string | Promise<string>} */
function execute({ code, workdir, key }, label, pastErrors) {
  announce(code, key);
  return language.execute(code, workdir && `${COURSE}/${workdir}`, label, pastErrors);
}

/**
 * Makes the variables those that the earlier steps leave. A run never sees a run before it.
 * @param {Run} run
 */
async function replay(run) {
  const wanted = run.earlier.map((step) => JSON.stringify(step));
  await language.listen(false);
  if (!replayed?.every((step, place) => step === wanted[place])) await startAfresh(run);
  for (const step of run.earlier.slice(replayed?.length ?? 0)) {
    const error = await execute(step, "earlier block", step.pastErrors);
    if (error && !step.mayFail) {
      replayed = undefined;
      return { error, index: step.index };
    }
  }
  replayed = wanted;
}

/** @type {Record<string, (details: any) => Promise<unknown>>} */
const methods = {
  start: async () => {},
  call: python.call,

  /** @param {Run} run */
  async run(run) {
    const failure = await replay(run);
    if (failure) return failure;
    replayed = undefined;
    await language.listen(true);
    return { error: await execute(run.step, "this block", false), index: run.step.index };
  },

  /** @param {{code: string, calls: string[], key: string}} exercise */
  async attempt({ code, calls, key }) {
    await language.listen(false);
    await startAfresh({ files: {}, folders: [], home: "" });
    await language.listen(true);
    announce(code, key);
    return JSON.parse(await language.attempt(code, calls));
  },
};

/** @type {Promise<void> | undefined} */
let started;
let queue = Promise.resolve();

/** @param {string} runtimes */
async function start(runtimes) {
  const index = await (await download(new URL("current.json", runtimes))).json();
  await language.start(runtimes, index);
}

onmessage = ({ data: { method, details, runtimes } }) => {
  queue = queue.then(async () => {
    try {
      await (started ??= start(runtimes));
    } catch (error) {
      // A script or a file's body that does not arrive is a TypeError.
      return error instanceof TypeError ? fail("download") : fail("crash", String(error));
    }
    try {
      postMessage({ kind: "begin" });
      postMessage({ kind: "answer", value: await methods[method](details) });
      // While the reader looks at the result, get ready for her next try.
      if (method === "run") await replay(details);
      postMessage({ kind: "idle" });
    } catch (error) {
      if (error instanceof Spent) postMessage({ kind: "spent" });
      else if (error instanceof python.Refusal) postMessage({ kind: "refusal", message: error.message });
      else fail("crash", String(/** @type {Error} */ (error)?.message ?? error).slice(0, 200));
    }
  });
};
