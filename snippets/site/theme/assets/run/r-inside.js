// @ts-check
// Wraps webR's own worker, which cannot be a module. R calls `listen` and `sendPlot`.
{
  /** @type {any} */
  const scope = self;
  const { script, runtimes, sizes } = JSON.parse(self.name);
  /** @type {typeof import("./channel.js")} */
  let channel;
  let isHeard = false;

  // webR begins at its first message, so that is held back until downloads are watched.
  addEventListener("message", async (event) => {
    try {
      channel = await import("./channel.js");
      channel.expect(runtimes, sizes);
      scope.fetch = channel.watchedFetch;
      scope.importScripts(script);
      dispatchEvent(new MessageEvent("message", { data: event.data }));
    } catch {
      postMessage({ kind: "failure", cause: "download" });
    }
  }, { once: true });

  scope.listen = (/** @type {boolean} */ value) => {
    channel.listen((isHeard = value));
    // webR would hold a line until its end, however long, and pass on every one.
    for (const descriptor of [1, 2]) {
      const stream = scope.Module.FS.getStream(descriptor);
      const write = channel.writer(descriptor === 2);
      stream.stream_ops = {
        ...stream.stream_ops,
        write: (/** @type {unknown} */ _, /** @type {Int8Array} */ heap, /** @type {number} */ start, /** @type {number} */ length) =>
          write(new Uint8Array(heap.buffer, heap.byteOffset + start, length)),
      };
    }
    return 0;
  };

  scope.sendPlot = (/** @type {number} */ id) => {
    /** @type {OffscreenCanvas} */
    const canvas = scope.Module.webr.canvas[id].offscreen;
    if (isHeard) postMessage({ kind: "plot", image: canvas.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height) });
    return 0;
  };

  // webR reports a crash only as a promise that nobody awaits.
  addEventListener("unhandledrejection", (event) => {
    event.preventDefault();
    const cause = event.reason?.name === "NetworkError" ? "download" : "crash";
    postMessage({ kind: "failure", cause, detail: String(event.reason?.message ?? event.reason).slice(0, 200) });
  });
}
