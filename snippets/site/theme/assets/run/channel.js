// @ts-check
// What a worker tells the page by the way: how its downloads go, and what the code prints.

const MOST_CHARACTERS = 50_000;
let room = 0;

/** How a worker ends itself. @type {(cause: "absent" | "download" | "crash", detail?: string) => void} */
export const fail = (cause, detail) => postMessage({ kind: "failure", cause, detail });

/** Lets the code be heard, up to the limit, or not at all. @param {boolean} isHeard */
export function listen(isHeard) {
  room = isHeard ? MOST_CHARACTERS : 0;
}

/** A sink for the bytes of one stream. @param {boolean} isWarning */
export function writer(isWarning) {
  const decoder = new TextDecoder();
  return (/** @type {Uint8Array} */ bytes) => {
    if (room > 0) {
      const text = decoder.decode(bytes.slice(0, 4 * room + 4), { stream: true });
      postMessage({ kind: "text", text: text.slice(0, room), isWarning });
      room -= text.length;
      if (room <= 0) postMessage({ kind: "text", text: "\n… The rest is too long to show.\n", isWarning: true });
    }
    return bytes.length;
  };
}

/** The bytes that are awaited and that have come, by address. @type {Map<string, {size: number, loaded: number}>} */
const downloads = new Map();
const plainFetch = fetch;

function report() {
  const sum = (/** @type {"size" | "loaded"} */ key) => [...downloads.values()].reduce((n, file) => n + file[key], 0);
  postMessage({ kind: "progress", loaded: sum("loaded"), total: sum("size") });
}

/** Counts these files towards the progress. @type {(runtimes: string, sizes: Record<string, number>) => void} */
export function expect(runtimes, sizes) {
  downloads.clear();
  for (const [path, size] of Object.entries(sizes)) downloads.set(new URL(path, runtimes).href, { size, loaded: 0 });
  report();
}

/**
 * A `fetch` for the runtimes to use. Left alone, both wait for ever for a file that failed.
 * @type {typeof fetch}
 */
export async function watchedFetch(address, options) {
  const file = downloads.get(String(address));
  if (!file) return plainFetch(address, options);
  const response = await download(address, options ?? {});
  // The original goes to the runtime, because the browser caches code compiled from it.
  const reader = /** @type {ReadableStream<Uint8Array>} */ (response.clone().body).getReader();
  (async () => {
    for (let part; !(part = await reader.read()).done; report()) file.loaded += part.value.length;
    if (file.loaded !== file.size) fail("download");
  })().catch(() => fail("download"));
  // A browser compiles WebAssembly only under this type, which some hosts do not know.
  const wasm = { "Content-Type": "application/wasm" };
  const isMistyped = String(address).endsWith(".wasm") && response.headers.get("Content-Type") !== wasm["Content-Type"];
  return isMistyped ? new Response(response.body, { headers: wasm }) : response;
}

/**
 * Fetches, or else ends the worker. A file may have been published again, so by default the host is asked.
 * @type {typeof fetch}
 */
export async function download(address, options) {
  const response = await plainFetch(address, options ?? { cache: "no-cache" }).catch(() => undefined);
  if (response?.ok) return response;
  fail(response?.status === 404 && String(address).endsWith("current.json") ? "absent" : "download");
  return new Promise(() => {});
}
