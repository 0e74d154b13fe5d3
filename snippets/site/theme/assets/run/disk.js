// @ts-check
// The files of a language. Both keep theirs in memory, in Emscripten's file system.

/** Where a language keeps its own parts, and adds more as it needs them. */
const SYSTEM = ["/dev", "/etc", "/lib", "/proc", "/usr", "/var"];

/** Gives a function that removes each file and folder made since, or throws if an older one is gone. @param {any} FS */
export function sweeper(FS) {
  const isFolder = (/** @type {string} */ path) => FS.isDir(FS.lstat(path).mode);
  /** Each folder comes after what it holds. @type {(folder: string) => string[]} */
  const below = (folder) =>
    /** @type {string[]} */ (FS.readdir(folder || "/"))
      .filter((name) => name !== "." && name !== ".." && !SYSTEM.includes(`${folder}/${name}`))
      .map((name) => `${folder}/${name}`)
      .flatMap((path) => (isFolder(path) ? [...below(path), path] : [path]));
  const first = below("");
  return () => {
    FS.chdir("/");
    for (const path of below("")) if (!first.includes(path)) FS[isFolder(path) ? "rmdir" : "unlink"](path);
    for (const path of first) FS.lstat(path);
  };
}
