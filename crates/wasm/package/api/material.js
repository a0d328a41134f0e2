import { Evaluator } from "./evaluator.js";
import { Resident } from "./instance.js";
import { unwrap } from "./unwrap.js";

/**
 * @typedef {"wgsl" | "glsl" | "shadertoy" | "three" | "three-webgpu" | "manifest" | "rust"} Target
 */

/**
 * @typedef {object} CompileOptions
 * @property {string[]} [outputs] Compute only these outputs or nodes.
 * @property {string} [prefix] What every global name starts with, in place of the material's name.
 * @property {boolean} [antialias] Overrides the file.
 * @property {number} [z] The third component of `position`, for Shadertoy.
 */

/**
 * A value as the command's `--set` takes it.
 * @param {any} value
 * @param {boolean} isColor
 */
function spell(value, isColor) {
  // As in three.js, a whole number is a hex colour.
  if (isColor && Number.isInteger(value)) return `#${value.toString(16).padStart(6, "0")}`;
  return String(value?.toArray?.() ?? value);
}

/** A material that has no errors. Its evaluators follow its `params` and `time`. */
export class Material {
  #own;
  #main;
  #time = 0;
  /** @type {Record<string, any>} */
  #params = {};
  /** What each parameter was last set to. @type {Map<string, string>} */
  #spelt = new Map();
  /** @type {Map<string, { evaluator: Evaluator, bound: Resident<any> }>} */
  #evaluators = new Map();

  /**
   * @internal
   * @param {() => import("./generated/matgraph.js").Material} load
   */
  constructor(load) {
    this.#own = new Resident(() => {
      const own = load();
      for (const [name, value] of this.#spelt) own.set(name, value);
      own.setTime(this.#time);
      return own;
    });
    const described = JSON.parse(this.#own.use((own) => own.describe()));
    /** @readonly @type {string} */
    this.name = described.name;
    /** @readonly @type {string | null} */
    this.description = described.description;
    /** Their names as written, then `normal` if that is derived. @readonly @type {readonly string[]} */
    this.outputs = described.outputs;
    /** What is probably a mistake. @readonly @type {readonly import("./error.js").Diagnostic[]} */
    this.warnings = described.warnings;
    this.#main = described.main;
    for (const [name, value] of Object.entries(described.defaults)) {
      this.#define(name, value, described.colors.includes(name));
    }
    Object.seal(this.#params);
  }

  /**
   * Each reads as a number, a boolean or an array; colours are linear. A bad value throws.
   * @returns {Record<string, any>}
   */
  get params() {
    return this.#params;
  }

  /**
   * Changes the parameters that are named, and keeps the others.
   * @param {Record<string, any>} values
   */
  set params(values) {
    for (const [name, value] of Object.entries(values)) {
      if (Object.hasOwn(this.#params, name)) this.#params[name] = value;
      // This fails, with the nearest name as a hint.
      else this.#own.use((own) => own.set(name, ""));
    }
  }

  /** Seconds. */
  get time() {
    return this.#time;
  }

  set time(seconds) {
    if (seconds === this.#time) return;
    this.#own.use((own) => own.setTime(seconds));
    this.#time = seconds;
    this.#rebind();
  }

  /**
   * The source for a target, as `matgraph compile` writes it. The current parameters become its
   * defaults. `companion` is the manifest of a WGSL library, or the declarations of a module.
   * @param {Target} target
   * @param {CompileOptions} [options]
   * @returns {{ text: string, companion: string | null }}
   */
  compile(target, { outputs = [], prefix, antialias, z = 0 } = {}) {
    return JSON.parse(this.#own.use((own) => own.compile(String(target), outputs, prefix, antialias, z)));
  }

  /**
   * The exports of the three.js module, for a material that the bundler never saw. This runs
   * generated code, so a content security policy must allow `unsafe-eval`.
   * @param {{ REVISION: string, TSL?: unknown }} THREE All of `three`, or of `three/webgpu`.
   * @param {CompileOptions} [options]
   * @returns {{ createMaterial: Function, createUnlitMaterial: Function, bake: Function, manifest: any }}
   */
  three(THREE, options) {
    const { body } = unwrap(this.compile(THREE.TSL ? "three-webgpu" : "three", options).text);
    return new Function("THREE", "TSL", `"use strict";\n${body}`)(THREE, THREE.TSL);
  }

  /**
   * Exact, unfiltered values on the CPU. Asking again gives the same evaluator.
   * @param {string | string[]} [output] Outputs or nodes, whose channels come in this order. By
   *   default `color`, or else the first output.
   * @param {{ gradient?: boolean }} [options] `gradient` follows each value with its derivatives:
   *   along x, y and z if it reads `position`, and otherwise along u and v.
   */
  evaluator(output = this.#main, { gradient = false } = {}) {
    const names = [output].flat().map(String);
    if (names.length === 0) throw new RangeError("an evaluator needs at least one output");
    const key = JSON.stringify([names, gradient]);
    const known = this.#evaluators.get(key);
    if (known) return known.evaluator;
    const bound = new Resident(() => this.#own.get().evaluator(names, gradient));
    const evaluator = new Evaluator(bound, (width, height) =>
      this.#own.use((own) => own.region(width, height)),
    );
    this.#evaluators.set(key, { evaluator, bound });
    return evaluator;
  }

  /** Frees its memory now, ahead of the garbage collector. Using it later loads it again. */
  dispose() {
    for (const { bound } of this.#evaluators.values()) bound.free();
    this.#own.free();
  }

  #rebind() {
    for (const { bound } of this.#evaluators.values()) bound.outdate((own) => this.#own.get().rebind(own));
  }

  /**
   * @param {string} name
   * @param {unknown} value
   * @param {boolean} isColor
   */
  #define(name, value, isColor) {
    Object.defineProperty(this.#params, name, {
      enumerable: true,
      // A change to one component would go unseen, so it is refused.
      get: () => Object.freeze(value),
      set: (given) => {
        const spelt = spell(given, isColor);
        if (spelt === this.#spelt.get(name)) return;
        value = JSON.parse(this.#own.use((own) => own.set(name, spelt)));
        this.#spelt.set(name, spelt);
        this.#rebind();
      },
    });
  }
}
