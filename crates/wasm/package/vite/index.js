// Compiles the materials that a project imports, as Vite serves or builds it.

import { readFile, writeFile } from "node:fs/promises";
import { relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { normalizePath } from "vite";
import { MatgraphError } from "../api/error.js";
import { isMaterial } from "../api/generated/matgraph.js";
import { guarded, start } from "../api/instance.js";
import { read } from "../api/node.js";
import { gather } from "../api/source.js";
import { HOT, declarations, forBuild, forDevelopment } from "./module.js";

/**
 * @typedef {object} Options
 * @property {"three" | "three-webgpu"} [target] For `WebGLRenderer`, which is the default, or for
 *   `WebGPURenderer`.
 * @property {boolean} [declarations] Write `NAME.d.yaml.ts` beside each material, with the types of
 *   its own parameters.
 */

const YAML = /\.ya?ml$/i;
/** What the id of a material ends in, so that plugins for other YAML files pass it by. */
const CLAIM = "?matgraph";
/** Vite's watcher drops a change that comes within 50 ms of the last, as a formatter's does. */
const RECHECK_MS = 100;

/** @param {string} id */
async function isOurs(id) {
  const bytes = YAML.test(id) && (await read(id).catch(() => false));
  if (typeof bytes === "boolean") return false;
  await start();
  return guarded(() => isMaterial(bytes));
}

/**
 * Leaves a file alone if it is right, so that watchers are not woken.
 * @param {string} path
 * @param {string} text
 */
async function update(path, text) {
  if (text !== (await readFile(path, "utf8").catch(() => ""))) await writeFile(path, text);
}

/**
 * Lets a project `import { createMaterial } from "./marble.yaml"`.
 * @param {Options} [options]
 * @returns {import("vite").Plugin}
 */
export default function matgraph({ target = "three", declarations: writesDeclarations = false } = {}) {
  if (target !== "three" && target !== "three-webgpu") {
    throw new RangeError(`matgraph: the target must be "three" or "three-webgpu", not "${target}"`);
  }
  /** @type {import("vite").ResolvedConfig} */
  let config;
  /** @type {import("vite").ViteDevServer | undefined} */
  let server;
  /** The files that each material has asked for, found or not. @type {Map<string, Set<string>>} */
  const dependencies = new Map();
  /** @type {Map<string, NodeJS.Timeout>} */
  const rechecks = new Map();

  /** @param {string} file */
  const readersOf = (file) => [...dependencies].filter(([, files]) => files.has(file)).map(([id]) => id);

  /**
   * @param {string} file
   * @param {(path: string) => void} watch
   */
  async function compile(file, watch) {
    // Paths start from the root, so that a bundle does not say where it was built.
    const source = { path: normalizePath(relative(config.root, file)), files: new Map() };
    const material = await gather({
      path: source.path,
      async read(name) {
        const path = normalizePath(resolve(config.root, name));
        watch(path);
        return source.files.set(name, await read(path)).get(name);
      },
    });
    try {
      return { source, warnings: material.warnings, ...material.compile(target) };
    } finally {
      material.dispose();
    }
  }

  return {
    name: "matgraph",
    enforce: "pre",

    // Prebundling would part the library from its WebAssembly file.
    config: () => ({ optimizeDeps: { exclude: ["matgraph"] } }),
    configResolved: (resolved) => void (config = resolved),
    configureServer: (started) => void (server = started),

    async resolveId(id, importer, options) {
      if (id === HOT) return normalizePath(fileURLToPath(new URL("./hot.js", import.meta.url)));
      if (!YAML.test(id)) return;
      const resolved = await this.resolve(id, importer, options);
      if (resolved && (await isOurs(resolved.id))) return { ...resolved, id: resolved.id + CLAIM };
    },

    async load(id, options) {
      // A file that was still empty when it was resolved has no claim in its id.
      if (!id.endsWith(CLAIM) && !(await isOurs(id))) return;
      // Earlier files stay listed, so that none is unwatched while this compiles.
      const [file, watched] = [id.replace(CLAIM, ""), dependencies.get(id) ?? new Set()];
      dependencies.set(id, watched);
      try {
        const { text, companion, source, warnings } = await compile(file, (path) => {
          watched.add(path);
          if (server) server.watcher.add(path);
          else this.addWatchFile(path);
        });
        for (const warning of warnings) this.warn(warning.text);
        if (writesDeclarations && !file.includes("/node_modules/")) {
          await update(file.replace(YAML, ".d$&.ts"), declarations(companion ?? ""));
        }
        const code = (server && !options?.ssr ? forDevelopment : forBuild)(text, source);
        return { code, map: { mappings: "" }, moduleType: "js" };
      } catch (error) {
        const first =
          error instanceof MatgraphError && error.diagnostics.find(({ severity }) => severity === "error");
        if (!first) throw error;
        const loc = { file: resolve(config.root, first.file), line: first.line, column: first.column };
        // The stack would show only this plugin.
        this.error({ message: first.message, frame: error.message, id: loc.file, loc, stack: "" });
      }
    },

    // Vite waits for this, so no material has read the file anew yet.
    async watchChange(file) {
      if (!server || readersOf(file).length === 0) return;
      const contents = () => readFile(file, "latin1").catch(() => undefined);
      const reported = await contents();
      const recheck = async () => reported === (await contents()) || server?.watcher.emit("change", file);
      clearTimeout(rechecks.get(file));
      rechecks.set(file, setTimeout(recheck, RECHECK_MS).unref());
    },

    hotUpdate({ file, modules }) {
      const { moduleGraph, hot } = this.environment;
      const materials = readersOf(file).flatMap((id) => moduleGraph.getModuleById(id) ?? []);
      // Vite sends no update for a module that has never compiled.
      if (materials.some(({ isSelfAccepting }) => isSelfAccepting === undefined))
        hot.send({ type: "full-reload" });
      return [...new Set([...modules, ...materials])];
    },
  };
}
