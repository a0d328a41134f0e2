// Compiles materials at run time and samples them on the CPU, in Node and in browsers.

import { locate } from "#platform";
import { gather, inMemory } from "./source.js";

export { MatgraphError } from "./error.js";

/**
 * @typedef {import("./error.js").Diagnostic} Diagnostic
 * @typedef {import("./evaluator.js").Evaluator} Evaluator
 * @typedef {import("./material.js").Material} Material
 * @typedef {import("./material.js").Target} Target
 * @typedef {import("./source.js").Source} Source
 */

/**
 * Loads a material, with its imports and images.
 * @param {string | URL | Source} from A URL, a path in Node, or the `source` that the Vite plugin exports.
 * @returns {Promise<Material>}
 */
export async function load(from) {
  return gather(typeof from === "string" || from instanceof URL ? locate(from) : inMemory(from));
}

/**
 * Loads YAML text. This reads no file and makes no request, so the text need not be trusted.
 * @param {string} text
 * @param {Source["files"]} [files] What it may import or use as images, by path.
 * @returns {Promise<Material>}
 */
export async function parse(text, files = {}) {
  if (typeof text !== "string") throw new TypeError(`parse takes the text of a material, not ${typeof text}`);
  return load({ path: "material.yaml", files: { ...files, "material.yaml": text } });
}
