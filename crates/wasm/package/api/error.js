/**
 * An error or a warning, with its place.
 * @typedef {object} Diagnostic
 * @property {"error" | "warning"} severity
 * @property {string} message
 * @property {string} file
 * @property {number} line From 1.
 * @property {number} column In characters, from 1.
 * @property {string | null} hint How to put it right.
 * @property {string[]} notes Related places.
 * @property {string} text All of that, as `matgraph check` prints it.
 */

/** A fault in a material, or in what was asked of it. */
export class MatgraphError extends Error {
  name = "MatgraphError";

  /**
   * @param {string} message
   * @param {string} diagnostics As JSON.
   */
  constructor(message, diagnostics = "[]") {
    super(message);
    /**
     * Every error and warning, if the material did not load.
     * @type {Diagnostic[]}
     */
    this.diagnostics = JSON.parse(diagnostics);
  }
}
