// @ts-check
// The worker of one language. It answers the page's requests in order.
import { download, fail } from "./channel.js";
import * as python from "./python.js";
import * as r from "./r.js";

/**
 * @typedef {{index: number, code: string, workdir: string, mayFail: boolean, pastErrors: boolean, isReplayed: boolean}} Step
 * @typedef {{earlier: Step[], step: Step, files: Record<string, string>, folders: string[], home: string}} Run
 */

const COURSE = "/course";
const language = self.name === "R" ? r : python;
/** @type {Map<string, Uint8Array>} */
const data = new Map();
/** The steps that the variables come from, as JSON; nothing once other code has run. @type {string[] | undefined} */
let replayed;

/**
 * Makes the variables those that the earlier steps leave. A run never sees a run before it.
 * @param {Run} run
 */
async function replay({ earlier, files, folders, home }) {
  const wanted = earlier.map((step) => JSON.stringify(step));
  await language.listen(false);
  if (!replayed?.every((step, place) => step === wanted[place])) {
    for (const folder of ["", ...folders]) await language.makeFolder(`${COURSE}/${folder}`);
    for (const [path, address] of Object.entries(files)) {
      if (!data.has(path)) data.set(path, new Uint8Array(await (await download(address)).arrayBuffer()));
      await language.writeFile(`${COURSE}/${path}`, /** @type {Uint8Array} */ (data.get(path)));
    }
    await language.reset(`${COURSE}/${home}`, COURSE);
    replayed = [];
  }
  for (const step of earlier.slice(replayed.length)) {
    const error = await language.execute(step.code, step.workdir && `${COURSE}/${step.workdir}`, "earlier block", step.pastErrors);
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
    const { code, workdir, index } = run.step;
    replayed = undefined;
    await language.listen(true);
    return { error: await language.execute(code, workdir && `${COURSE}/${workdir}`, "this block", false), index };
  },

  /** @param {{code: string, calls: string[]}} exercise */
  async attempt({ code, calls }) {
    await language.makeFolder(COURSE);
    await language.reset(COURSE, COURSE);
    replayed = undefined;
    await language.listen(true);
    return JSON.parse(await language.attempt(code, calls));
  },
};

/** @type {Promise<void> | undefined} */
let started;
let queue = Promise.resolve();

/** @param {string} runtimes */
async function start(runtimes) {
  const index = await (await download(new URL("current.json", runtimes), { cache: "no-cache" })).json();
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
    } catch (error) {
      if (error instanceof python.Refusal) postMessage({ kind: "refusal", message: error.message });
      else fail("crash", String(/** @type {Error} */ (error)?.message ?? error).slice(0, 200));
    }
  });
};
