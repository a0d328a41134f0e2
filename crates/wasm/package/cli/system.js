// What crates/system asks of Node for the command.

import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { sep } from "node:path";
import { getSystemErrorMap } from "node:util";
import { workerData } from "node:worker_threads";

/**
 * Makes a call fail in the words of the native command, whose messages name the path themselves.
 * @template {any[]} A
 * @template R
 * @param {(...args: A) => R} call
 * @returns {(...args: A) => R}
 */
const worded =
  (call) =>
  (...args) => {
    try {
      return call(...args);
    } catch (/** @type {any} */ error) {
      const reason = getSystemErrorMap().get(error.errno)?.[1];
      if (reason) error.message = `${reason[0].toUpperCase()}${reason.slice(1)} (os error ${-error.errno})`;
      throw error;
    }
  };

/**
 * Waits for a pipe that is full or empty, which fails at once if anyone has made it non-blocking.
 * @param {(file: number, bytes: Uint8Array, offset: number, length: number, at: number | null) => number} transfer
 */
const blocking = (transfer) =>
  worded((/** @type {number} */ file, /** @type {Uint8Array} */ bytes, /** @type {number=} */ at) => {
    for (;;) {
      try {
        return transfer(file, bytes, 0, bytes.length, at ?? null);
      } catch (/** @type {any} */ error) {
        if (error.code !== "EAGAIN") throw error;
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      }
    }
  });

/**
 * Rust's paths in WebAssembly know only one separator, which Windows accepts too.
 * @param {string} path
 */
const slashed = (path) => path.replaceAll(sep, "/");

export const stat = worded((/** @type {string} */ path) => fs.statSync(path));
export const realpath = worded((/** @type {string} */ path) => slashed(fs.realpathSync.native(path)));
export const mkdir = worded((/** @type {string} */ path) => fs.mkdirSync(path, { recursive: true }));
export const unlink = worded(fs.unlinkSync);
export const rename = worded(fs.renameSync);
export const open = worded(fs.openSync);
export const close = worded(fs.closeSync);
export const fstat = worded((/** @type {number} */ file) => fs.fstatSync(file));
export const fchmod = worded(fs.fchmodSync);
export const read = blocking(fs.readSync);
export const write = blocking(fs.writeSync);

/**
 * @param {string} folder
 * @param {string} prefix
 */
export function reserve(folder, prefix) {
  const path = `${folder}/${prefix}${randomUUID()}`;
  workerData.temporaries.postMessage(path, []);
  return path;
}

/**
 * The shells of Windows leave wildcards to the program. Node can expand them from version 22.
 * @param {string} word
 * @returns {string[]}
 */
function expanded(word) {
  const isPattern = process.platform === "win32" && /[*?]/.test(word);
  const paths = (isPattern && /** @type {any} */ (fs).globSync?.(word)) || [];
  return paths.length > 0 ? paths.toSorted() : [word];
}

export const args = () => ["matgraph", ...process.argv.slice(2).flatMap(expanded).map(slashed)];

/** @param {number} status */
export const finish = (status) => void (process.exitCode = status);

/** @param {1 | 2} stream */
export const showsStyles = (stream) => Boolean(workerData.styled[stream - 1]);

/**
 * @param {1 | 2} stream
 * @param {string} text
 */
export function print(stream, text) {
  for (let rest = Buffer.from(text); rest.length > 0;) rest = rest.subarray(write(stream, rest, undefined));
}
