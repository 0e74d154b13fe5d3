// @ts-check
// Wraps webR's own worker, which cannot be a module. R calls `listen`, `sendPlot`, `noteFiles` and `sweep`.
{
  /** @type {any} */
  const scope = self;
  const { script, runtimes, sizes } = JSON.parse(self.name);
  /** @type {typeof import("./channel.js")} */
  let channel;
  /** @type {typeof import("./disk.js")} */
  let disk;
  let isHeard = false;

  // webR begins at its first message, so that is held back until downloads are watched.
  addEventListener("message", async (event) => {
    try {
      [channel, disk] = await Promise.all([import("./channel.js"), import("./disk.js")]);
      channel.expect(runtimes, sizes);
      scope.fetch = channel.watchedFetch;
      scope.importScripts(script);
      dispatchEvent(new MessageEvent("message", { data: event.data }));
      acceptUnzipped(scope.Module);
    } catch {
      postMessage({ kind: "failure", cause: "download" });
    }
  }, { once: true });

  /**
   * webR fetches a folder's list and then its .gz, which some hosts have the browser unzip.
   * So the .gz is fetched first, and the list is made to say which of the two has come.
   * @param {any} webR
   */
  function acceptUnzipped(webR) {
    const get = webR.downloadFileContent;
    /** @type {{response: ArrayBuffer}} */
    let folder;
    webR.downloadFileContent = (/** @type {string} */ address, /** @type {unknown} */ headers) => {
      if (!address.startsWith(runtimes)) return get(address, headers);
      if (/\.data(\.gz)?$/.test(address)) return folder;
      const file = get(address, headers);
      if (!address.endsWith(".js.metadata") || file.status !== 200) return file;
      folder = get(address.replace(/js\.metadata$/, "data.gz"));
      const gzip = String(new Uint8Array(folder.response).subarray(0, 2)) === "31,139";
      const list = { ...JSON.parse(new TextDecoder().decode(file.response)), gzip };
      return { ...file, response: new TextEncoder().encode(JSON.stringify(list)) };
    };
  }

  scope.noteFiles = () => {
    scope.sweep = disk.sweeper(scope.Module.FS);
    return 0;
  };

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
