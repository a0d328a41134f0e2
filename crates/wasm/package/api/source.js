// Gathers the files of a material.

import * as wasm from "./generated/matgraph.js";
import { start } from "./instance.js";
import { Material } from "./material.js";
import { normalize, withFiles } from "./system.js";

/**
 * A material with the files that it names, by their paths.
 * @typedef {{ path: string, files: Record<string, string | Uint8Array> }} Source
 */

/**
 * Where a material is, and how to read it and its neighbours.
 * @typedef {{ path: string, read(path: string): Promise<Uint8Array> }} Location
 */

/** More than a material may have, so that one which names countless files ends soon. */
const MOST_FILES = 1024;

/**
 * @param {Source} source
 * @returns {Location}
 */
export function inMemory({ path, files }) {
  const given = new Map(Object.entries(files).map(([name, file]) => [normalize(name), file]));
  /** @param {string} name */
  async function read(name) {
    const file = given.get(name);
    if (file === undefined) throw new Error("it is not among the files that were given");
    return typeof file === "string" ? new TextEncoder().encode(file) : new Uint8Array(file);
  }
  return { path, read };
}

/**
 * Only the compiler knows which files it needs, so it runs until it has been told of them all.
 * @param {Location} location
 */
export async function gather({ path, read }) {
  /** @type {Map<string, Uint8Array | Error>} */
  const files = new Map();
  const wanted = new Set([normalize(path)]);

  /** @param {string} name */
  function contents(name) {
    if (wanted.size < MOST_FILES) wanted.add(name);
    const file = files.get(name) ?? new Error("there are too many files");
    if (!("message" in file)) return file;
    throw new Error(file.message);
  }

  for (;;) {
    const unread = [...wanted].filter((name) => !files.has(name));
    await Promise.all([
      start(),
      ...unread.map(async (name) => files.set(name, await read(name).catch((error) => error))),
    ]);
    try {
      return new Material(() => withFiles(contents, () => new wasm.Material(path)));
    } catch (error) {
      if (wanted.size === files.size) throw error;
    }
  }
}
