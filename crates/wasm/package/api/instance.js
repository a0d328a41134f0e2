// The WebAssembly instance. JavaScript keeps what it takes to make each object again, so the
// instance can be replaced at any time: after a panic, or when garbage has swollen its memory.

import { download } from "#platform";
import { MatgraphError } from "./error.js";
import init, { __wbg_reset_state as replaceInstance, currentMemory } from "./generated/matgraph.js";

/** The garbage collector cannot see what a dropped material holds here, so it may come too late. */
const MOST_BYTES = 128 << 20;

/** @type {Promise<unknown> | undefined} */
let starting;
let generation = 0;

function restart() {
  replaceInstance();
  generation++;
}

/** Makes the instance ready for another material. */
export async function start() {
  starting ??= init({ module_or_path: download(new URL("./generated/matgraph_bg.wasm", import.meta.url)) });
  await starting.catch((error) => {
    starting = undefined;
    throw error;
  });
  if (currentMemory().buffer.byteLength > MOST_BYTES) restart();
}

/**
 * Any call into the instance that throws must come here.
 * @param {unknown} error
 * @returns {never}
 */
export function fail(error) {
  if (!(error instanceof MatgraphError)) restart();
  throw error;
}

/**
 * @template T
 * @param {() => T} call
 */
export function guarded(call) {
  try {
    return call();
  } catch (error) {
    fail(error);
  }
}

/**
 * An object in the instance, which is made whenever it is wanted and not there.
 * @template {{ free(): void }} T
 */
export class Resident {
  #make;
  /** @type {T | undefined} */
  #object;
  #generation = generation;
  /** @type {((object: T) => void) | undefined} */
  #update;

  /** @param {() => T} make */
  constructor(make) {
    this.#make = make;
  }

  get() {
    if (this.#object === undefined || this.#generation !== generation) {
      this.#object = this.#make();
      this.#generation = generation;
    }
    if (this.#update) {
      this.#update(this.#object);
      this.#update = undefined;
    }
    return this.#object;
  }

  /**
   * Has the object brought up to date when it is next wanted.
   * @param {(object: T) => void} update
   */
  outdate(update) {
    this.#update = update;
  }

  /**
   * @template R
   * @param {(object: T) => R} call
   */
  use(call) {
    return guarded(() => call(this.get()));
  }

  free() {
    if (this.#generation === generation) this.#object?.free();
    this.#object = undefined;
  }
}
