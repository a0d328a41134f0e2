// How Node reaches files. web.js has the same exports.

import { readFile, stat } from "node:fs/promises";
import { sep } from "node:path";
import { fileURLToPath } from "node:url";
import { locate as locateOnWeb } from "./web.js";

/** @param {URL} url */
export const download = (url) => readFile(url);

/** @param {string} path */
export async function read(path) {
  // Reading a pipe or a device could go on for ever.
  if (!(await stat(path)).isFile()) throw new Error("it is not a file");
  return readFile(path);
}

/**
 * @param {string | URL} place
 * @returns {import("./source.js").Location}
 */
export function locate(place) {
  if (/^https?:\/\//i.test(String(place))) return locateOnWeb(place);
  const path = String(place).startsWith("file:") ? fileURLToPath(place) : String(place);
  return { path: path.replaceAll(sep, "/"), read };
}
