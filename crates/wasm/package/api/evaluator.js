import { fail } from "./instance.js";

/**
 * @typedef {object} Grid
 * @property {number} width
 * @property {number} [height] By default the width.
 * @property {readonly number[]} [region] `[u0, v0, u1, v1]`: the bottom left corner, then the top
 *   right. By default what `matgraph render` shows.
 * @property {number} [z] The third component of `position`.
 * @property {boolean} [vertices] Put the outer samples on the edges of the region, like the
 *   vertices of a `PlaneGeometry`, in place of half a pixel inside them.
 * @property {Float32Array} [out] Where the values go.
 */

const LONGEST_SIDE = 65536;

/** @param {string} message */
function refuse(message) {
  throw new RangeError(message);
}

/**
 * @param {ArrayLike<number>} numbers
 * @param {number} length
 */
const areFinite = (numbers, length) =>
  numbers?.length === length && Array.from(numbers).every(Number.isFinite);

/**
 * Values of a material. Two coordinates set `uv`; three set `position`, and `uv` to the first two.
 */
export class Evaluator {
  #bound;
  #usualRegion;

  /**
   * @internal
   * @param {import("./instance.js").Resident<import("./generated/matgraph.js").Evaluator>} bound
   * @param {(width: number, height: number) => ArrayLike<number>} usualRegion
   */
  constructor(bound, usualRegion) {
    this.#bound = bound;
    this.#usualRegion = usualRegion;
    /** The number of floats for each sample. @readonly @type {number} */
    this.channels = bound.use((own) => own.channels());
  }

  /**
   * The first channel at one point.
   * @param {number} x
   * @param {number} y
   * @returns {number}
   */
  at(x, y, z = 0) {
    // A closure for `use` would be garbage, in the call that games make most.
    try {
      return this.#bound.get().at(x, y, z);
    } catch (error) {
      fail(error);
    }
  }

  /**
   * Every channel at one point.
   * @param {number} x
   * @param {number} y
   * @returns {number[]}
   */
  channelsAt(x, y, z = 0) {
    return this.#bound.use((own) => {
      const sample = [own.at(x, y, z)];
      while (sample.length < this.channels) sample.push(own.channel(sample.length));
      return sample;
    });
  }

  /**
   * The channels of each point in turn. This is far faster than a point at a time.
   * @param {Float32Array | Float64Array | readonly number[]} coordinates Those of each point in turn.
   * @param {2 | 3} dimensions
   * @param {Float32Array} [out] Where the values go.
   */
  points(coordinates, dimensions, out) {
    if (dimensions !== 2 && dimensions !== 3) refuse(`points have 2 or 3 dimensions, not ${dimensions}`);
    if (typeof (coordinates[0] ?? 0) !== "number")
      refuse("the coordinates must be one flat array of numbers");
    const floats = "subarray" in coordinates ? coordinates : Float32Array.from(coordinates);
    const count = floats.length / dimensions;
    if (!Number.isInteger(count)) refuse(`${floats.length} coordinates do not make points of ${dimensions}`);
    const values = this.#buffer(count, out);
    this.#bound.use((own) => own.points(floats, dimensions, values));
    return values;
  }

  /**
   * The channels at the centres of pixels, row by row from the top. This is faster still.
   * @param {Grid} grid
   */
  grid({ width, height = width, region, z = 0, vertices = false, out }) {
    const least = vertices ? 2 : 1;
    for (const side of [width, height]) {
      const fits = Number.isInteger(side) && side >= least && side <= LONGEST_SIDE;
      if (!fits) refuse(`a side must be a whole number from ${least} to ${LONGEST_SIDE}, not ${side}`);
    }
    const [columns, rows] = [width, height].map((side) => side - Number(vertices));
    const corners = region ?? this.#usualRegion(columns, rows);
    if (!areFinite(corners, 4) || !Number.isFinite(z))
      refuse("the region must be four finite numbers, and z one");
    const [u0, v0, u1, v1] = Array.from(corners);
    if (u0 === u1 || v0 === v1) refuse("the region has no area");
    const [du, dv] = vertices ? [(u1 - u0) / columns / 2, (v1 - v0) / rows / 2] : [0, 0];
    const [pixels, values] = [
      Float64Array.of(u0 - du, v0 - dv, u1 + du, v1 + dv),
      this.#buffer(width * height, out),
    ];
    this.#bound.use((own) => own.grid(width, height, pixels, z, values));
    return values;
  }

  /**
   * For each channel, bounds that hold throughout the box between two corners. They may be loose.
   * @param {readonly number[]} corner
   * @param {readonly number[]} opposite
   * @returns {{ low: number, high: number }[]}
   */
  bounds(corner, opposite) {
    const [first, second] = [corner, opposite].map((point) => {
      if (!areFinite(point, 2) && !areFinite(point, 3))
        refuse("a corner must be two or three finite numbers");
      return Float32Array.of(point[0], point[1], point[2] ?? 0);
    });
    const ends = this.#bound.use((own) => own.bounds(first, second));
    return Array.from({ length: this.channels }, (_, index) => ({
      low: ends[2 * index],
      high: ends[2 * index + 1],
    }));
  }

  /**
   * @param {number} samples
   * @param {Float32Array} [out]
   */
  #buffer(samples, out) {
    const length = samples * this.channels;
    if (length >= 2 ** 31) refuse(`${length} values are too many for one call`);
    out ??= new Float32Array(length);
    if (!ArrayBuffer.isView(out) || out.length !== length)
      refuse(`out must be a Float32Array of length ${length}`);
    return out;
  }
}
