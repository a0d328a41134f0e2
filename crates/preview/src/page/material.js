// One good version of a material, and what has been learnt of it so far.

import { keyOf } from "./api.js";
import { Mode } from "./shading.js";

/** @import { Library, Measure, Subject } from "./api.js" */

export class Material {
  /**
   * The library whose outputs are the nodes, which comes after the first frame.
   * @type {Library | null}
   */
  nodes = null;
  /** Whether that and the drawing have come. */
  isComplete = false;
  /** @type {Map<string, Measure>} */
  measures = new Map();

  /**
   * @param {string} revision
   * @param {Library} library
   */
  constructor(revision, library) {
    this.revision = revision;
    this.library = library;
  }

  /** The outputs, then the nodes. */
  subjects() {
    /** @type {(library: Library | null, is_output: boolean) => Subject[]} */
    const list = (library, is_output) => library?.outputs.map(({ name }) => ({ name, is_output })) ?? [];
    return [...list(this.library, true), ...list(this.nodes, false)];
  }

  /** `color`, or else the first output. */
  main() {
    const subjects = this.subjects();
    return subjects.find(({ name, is_output }) => is_output && name === "color") ?? subjects[0];
  }

  /**
   * Where to find a subject. The name of a record finds its first field.
   * @param {Subject} subject
   */
  find({ name, is_output }) {
    const library = is_output ? this.library : this.nodes;
    const channel =
      library?.outputs.findIndex((own) => own.name === name || own.name.startsWith(`${name}.`)) ?? -1;
    if (!library || channel < 0) return undefined;
    const { name: found, components } = library.outputs[channel];
    const subject = { name: found, is_output };
    const measure = this.measures.get(keyOf(subject));
    return {
      subject,
      source: { library, channel },
      components,
      measure,
      levels: levels(subject, components, measure),
    };
  }
}

/**
 * What black and white stand for. A vec3 node that stays within [0, 1] is taken for a colour.
 * @type {(subject: Subject, components: number, measure?: Measure) => import("./gpu.js").Levels}
 */
function levels({ name, is_output }, components, measure) {
  const [low, high] = measure?.range ?? [0, 1];
  const isUnit = low >= -1e-5 && high <= 1 + 1e-5;
  if (is_output && name === "normal") return { mode: Mode.data, range: [-1, 1] };
  if (is_output ? ["color", "emissive"].includes(name) : components >= 3 && isUnit) {
    return { mode: Mode.color, range: [0, 1] };
  }
  if (low === high) return { mode: Mode.data, range: [Math.min(low, 0), Math.max(high, 1)] };
  // Heights are a small part of a unit, and would all look black.
  return { mode: Mode.data, range: isUnit && high - low > 0.15 ? [0, 1] : [low, high] };
}
