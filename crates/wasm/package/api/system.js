// What crates/system asks of JavaScript for the library: files, which are all in memory, because
// WebAssembly cannot wait for a download.

const REGULAR_FILE = 0o100444;

/** @type {(path: string) => Uint8Array} */
let contents;

/** @type {Map<number, Uint8Array>} */
const opened = new Map();
let descriptors = 0;

/**
 * Runs `work` with these files.
 * @template T
 * @param {typeof contents} files Gives the bytes at a path that `normalize` made, or throws.
 * @param {() => T} work
 */
export function withFiles(files, work) {
  contents = files;
  try {
    return work();
  } finally {
    contents = () => new Uint8Array();
    opened.clear();
  }
}

/**
 * The one spelling of a path.
 * @param {string} path
 */
export function normalize(path) {
  const parts = [];
  for (const part of path.split("/")) {
    if (part === ".." && (parts.at(-1) ?? "..") !== "..") parts.pop();
    else if (part !== "" && part !== ".") parts.push(part);
  }
  return (path.match(/^\/{1,2}/)?.[0] ?? "") + parts.join("/");
}

/** @param {string} path */
export function realpath(path) {
  contents(normalize(path));
  return normalize(path);
}

/** @param {string} path */
export const stat = (path) => ({ mode: REGULAR_FILE, size: contents(normalize(path)).length });

/** @param {string} path */
export function open(path) {
  opened.set(++descriptors, contents(normalize(path)));
  return descriptors;
}

/** @param {number} file */
const bytesOf = (file) => opened.get(file) ?? new Uint8Array();

/** @param {number} file */
export const fstat = (file) => ({ mode: REGULAR_FILE, size: bytesOf(file).length });

/**
 * @param {number} file
 * @param {Uint8Array} out
 * @param {number} at
 */
export function read(file, out, at) {
  const part = bytesOf(file).subarray(at, at + out.length);
  out.set(part);
  return part.length;
}

/** @param {number} file */
export const close = (file) => opened.delete(file);
