// @ts-check
// R inside the worker: webR, which starts a second worker of its own.
import { download, fail } from "./channel.js";

/** Code that names one of these may change what `undo` cannot reach. */
export const irreversible =
  /\b(set(Class\w*|RefClass|OldClass|Generic|Method|Validity|As|TimeLimit)|(register)?S3method|unlockBinding|lockEnvironment|assignIn\w*Namespace|unloadNamespace|(trace|debug)(?=\()|Sys\.(setlocale|umask)|(pdf|ps)\.options|libPaths|autoload|globalCallingHandlers|enableJIT|gctorture)\b/;

/** @type {any} */
let webR;
/** The functions of console.R. @type {any} */
let console;

/** @type {(runtimes: string, index: any) => Promise<void>} */
export async function start(runtimes, { r }) {
  const baseUrl = new URL(r.folder, runtimes).href;
  // webR has no hooks for progress, failure or raw output, so its worker starts inside ours.
  self.Worker = class extends Worker {
    /** @param {string | URL} script */
    constructor(script) {
      super(new URL("r-inside.js", import.meta.url), { name: JSON.stringify({ script, runtimes, sizes: r.sizes }) });
      this.addEventListener("message", ({ data }) => data?.kind && postMessage(data));
      this.addEventListener("error", (event) => {
        event.preventDefault();
        event.stopImmediatePropagation();
        fail(console ? "crash" : "download");
      });
    }
  };
  const source = download(new URL("console.R", import.meta.url));
  const { WebR, ChannelType } = await import(`${baseUrl}webr.js`);
  // Without a repoUrl, webR would look for packages on another host.
  webR = new WebR({ baseUrl, repoUrl: baseUrl, channelType: ChannelType.PostMessage, interactive: false, RArgs: ["--quiet", "--no-save"] });
  await webR.init();
  console = await webR.evalR(await (await source).text());
  await evaluate("console$setup()");
}

/**
 * Evaluates R with these variables, and gives its value if that is a text.
 * @type {(code: string, variables?: object) => Promise<string>}
 */
const evaluate = (code, variables) =>
  webR.evalRString(`value <- ${code}; if (base::is.character(value)) value[1] else ""`, {
    env: { console, ...variables },
    captureStreams: false,
    captureConditions: false,
  });

/** @param {boolean} isHeard */
export const listen = (isHeard) => evaluate(`webr::eval_js("listen(${isHeard})")`);
/** @param {string} path */
export const makeFolder = (path) => evaluate("dir.create(path, FALSE, TRUE)", { path });
/** @type {(path: string, bytes: Uint8Array) => Promise<void>} */
export const writeFile = (path, bytes) => webR.FS.writeFile(path, bytes);
/** @param {string} folder */
export const begin = (folder) => evaluate("setwd(folder)", { folder });
/** Undoes all that has run, or throws. */
export const undo = () => evaluate("console$undo()");
/** @type {(code: string, workdir: string, label: string) => Promise<string>} */
export const execute = (code, workdir, label) => evaluate("console$execute(code, workdir, label)", { code, workdir, label });
/** @type {(code: string, calls: string[]) => Promise<string>} */
export const attempt = (code, calls) => evaluate("console$attempt(code, calls)", { code, calls });
