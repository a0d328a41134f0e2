// The server's actions, and the shapes of what they give.

/**
 * @typedef {object} Param
 * @property {string} name
 * @property {"number" | "color" | "seed" | "switch"} kind
 * @property {number} offset
 * @property {number | boolean | number[]} default
 * @property {number} [min]
 * @property {number} [max]
 * @property {string} [doc]
 *
 * @typedef {object} Library A GLSL library with its manifest.
 * @property {string} name
 * @property {string} source
 * @property {string} prefix
 * @property {Param[]} params
 * @property {number} params_size
 * @property {string[]} inputs
 * @property {{ name: string, identifier: string, components: number }[]} outputs
 * @property {"object" | "tangent" | null} normal_space
 * @property {number | null} loop
 * @property {{ identifier: string, width: number, height: number, runs: string } | null} atlas
 *
 * @typedef {object} Version It has a library or errors, or neither if nothing has changed.
 * @property {string} revision
 * @property {Library} [library]
 * @property {string | null} [description]
 * @property {string[]} [warnings]
 * @property {string[]} [targets]
 * @property {string[]} [errors]
 *
 * @typedef {{ name: string, is_output: boolean }} Subject An output, a node or a field of one.
 * @typedef {Subject & { range: [number, number], summary: string[] }} Measure
 *
 * @typedef {object} Drawing
 * @property {[number, number]} size
 * @property {[number, number]} card_size
 * @property {(Subject & { caption: string, at: [number, number] })[]} cards
 * @property {{ from: number, to: number, path: string }[]} wires
 */

/** The server refused a request because the file has changed. */
export class Outdated extends Error {}

/**
 * @param {string} action
 * @param {object} query
 * @param {AbortSignal} [signal]
 */
export async function ask(action, query, signal) {
  const headers = { "content-type": "application/json" };
  const response = await fetch(`api/${action}`, {
    method: "POST",
    headers,
    body: JSON.stringify(query),
    signal,
  });
  if (response.ok) return response;
  throw new (response.status === 409 ? Outdated : Error)(await response.text());
}

/**
 * A text that is equal for equal subjects.
 * @param {Subject} subject
 */
export const keyOf = (subject) => `${subject.is_output ? "output" : "node"}:${subject.name}`;
