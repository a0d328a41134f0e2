// The module that an import of a material gives: what `matgraph compile` writes, and its source.

import { isUtf8 } from "node:buffer";
import { unwrap } from "../api/unwrap.js";

/** @typedef {{ path: string, files: Map<string, Buffer> }} Files */

/** The id of hot.js. */
export const HOT = "virtual:matgraph-hot";

/**
 * An expression for a `Source`, which a bundler drops if nothing imports it.
 * @param {Files} source
 */
function sourceCode({ path, files }) {
  /** @param {Buffer} bytes */
  const contents = (bytes) =>
    isUtf8(bytes)
      ? JSON.stringify(bytes.toString())
      : `Uint8Array.from(atob("${bytes.toString("base64")}"), (letter) => letter.charCodeAt(0))`;
  const entries = [...files].map(([name, bytes]) => `${JSON.stringify(name)}: ${contents(bytes)}`);
  return `/* @__PURE__ */ (() => ({ path: ${JSON.stringify(path)}, files: { ${entries.join(", ")} } }))()`;
}

/**
 * @param {string} compiled
 * @param {Files} source
 */
export const forBuild = (compiled, source) => `${compiled}\nexport const source = ${sourceCode(source)};\n`;

/**
 * @param {string} compiled
 * @param {Files} source
 */
export function forDevelopment(compiled, source) {
  const { imports, body } = unwrap(compiled);
  return `import { live } from "${HOT}";${imports}
if (import.meta.hot) import.meta.hot.accept();
export const { createMaterial, createUnlitMaterial, bake, manifest, source } = live(import.meta.hot, (() => {
${body}
})(), ${sourceCode(source)});
`;
}

/** @param {string} compiled The declarations of the compiled module. */
export const declarations = (compiled) => `${compiled}
/** The material and the files that it names, for \`load\`. */
export const source: import("matgraph").Source;
`;
