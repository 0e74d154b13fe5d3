// @ts-check
// The page's handle on Python and on R. Each runs in a worker, started at its first use.

/**
 * @typedef {{name: string, loaded: number, total: number}} Progress In bytes.
 * @typedef {object} Listeners
 * @property {(progress: Progress) => void} [onProgress]
 * @property {() => void} [onBegin] The language has started, and is about to do this work.
 * @property {(key?: string) => void} [onSlow] The block with this key, or a hidden one, has run for some seconds.
 * @property {(text: string, isWarning: boolean) => void} [onText]
 * @property {(image: ImageData) => void} [onPlot]
 */

const PATIENCE_MS = 3000;

export class Stopped extends Error {}

/** @param {Progress} progress */
export function describe({ name, loaded, total }) {
  const megabytes = (/** @type {number} */ bytes) => (bytes / 1e6).toFixed(1);
  if (!total) return `Loading ${name}…`;
  return loaded < total ? `Loading ${name}: ${megabytes(loaded)} of ${megabytes(total)} MB` : `Starting ${name}…`;
}

class Runtime {
  /** @type {Worker | undefined} */
  #worker;
  /**
   * The worker answers in order, so whatever it says is about the first of these.
   * @type {(Listeners & {message: object, resolve: (value: any) => void, reject: (error: Error) => void})[]}
   */
  #waiting = [];
  /** Ticks while one block runs. */
  #timer = 0;

  /** @param {string} name */
  constructor(name) {
    this.name = name;
  }

  /** @param {Listeners["onProgress"]} [onProgress] */
  start(onProgress) {
    return this.request("start", {}, { onProgress });
  }

  /**
   * Calls a Python function from text to text.
   * @param {string} module
   * @param {string} name
   * @param {string} argument
   * @param {Listeners & {files?: Record<string, Blob>, wheels?: string[]}} [options]
   * @returns {Promise<string>}
   */
  call(module, name, argument, { files = {}, wheels = [], ...listeners } = {}) {
    return this.request("call", { module, name, argument, files, wheels }, listeners);
  }

  /**
   * @param {string} method One of those in worker.js.
   * @param {object} details
   * @param {Listeners} listeners
   * @returns {Promise<any>}
   */
  request(method, details, listeners) {
    return new Promise((resolve, reject) => {
      // A kept edition shares the runtimes of the site around it.
      const place = document.querySelector("meta[name=runtimes]")?.getAttribute("content") ?? "";
      const message = { method, details, runtimes: new URL(place, location.href).href };
      this.#waiting.push({ ...listeners, message, resolve, reject });
      this.#send(message);
    });
  }

  /** A static host cannot allow interrupts, so the worker ends, and the next use starts another. */
  stop(/** @type {Error} */ reason = new Stopped("Stopped.")) {
    this.#endWorker();
    for (const { reject } of this.#waiting.splice(0)) reject(reason);
  }

  #endWorker() {
    clearInterval(this.#timer);
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** @param {object} message */
  #send(message) {
    if (!this.#worker) this.#waiting[0].onProgress?.({ name: this.name, loaded: 0, total: 0 });
    (this.#worker ??= this.#spawn()).postMessage(message);
  }

  #spawn() {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module", name: this.name });
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.#worker) this.stop(new Error(this.#trouble(event.message ? "crash" : "download")));
    };
    worker.onmessage = ({ data }) => {
      if (worker !== this.#worker) return;
      const [current] = this.#waiting;
      if (data.kind === "progress") current?.onProgress?.({ name: this.name, loaded: data.loaded, total: data.total });
      if (data.kind === "begin") current?.onBegin?.();
      if (data.kind === "text") current?.onText?.(data.text, data.isWarning);
      if (data.kind === "plot") current?.onPlot?.(data.image);
      if (data.kind === "answer") this.#waiting.shift()?.resolve(data.value);
      if (data.kind === "refusal") this.#waiting.shift()?.reject(new Error(data.message));
      if (data.kind === "step" || data.kind === "idle") clearInterval(this.#timer);
      if (data.kind === "step") this.#timer = setInterval(() => this.#waiting.forEach(({ onSlow }) => onSlow?.(data.key)), PATIENCE_MS);
      if (data.kind === "spent") {
        this.#endWorker();
        for (const { message } of this.#waiting) this.#send(message);
      }
      if (data.kind === "failure") this.stop(new Error(this.#trouble(data.cause, data.detail)));
    };
    return worker;
  }

  /** @type {(cause: string, detail?: string) => string} */
  #trouble(cause, detail) {
    if (cause === "absent") return `This site no longer carries ${this.name}. Download the page's code instead.`;
    if (cause === "download") return `${this.name} could not be downloaded. Check your connection, and try again.`;
    return `${this.name} broke down${detail ? ` (${detail})` : ""}. It will start afresh when you try again.`;
  }
}

export const python = new Runtime("Python");
export const r = new Runtime("R");
