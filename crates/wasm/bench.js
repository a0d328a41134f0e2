// Times the package beside simplex-noise on the same fbm. `npm run pack` must have run.

import { createNoise2D, createNoise3D } from "simplex-noise";

const { parse } = await import(new URL("./package/api/index.js", import.meta.url).href);

const [OCTAVES, SCALE, ROUNDS] = [5, 3, 15];
/** A round repeats a small job until it has about this many samples. */
const ROUND_SAMPLES = 1 << 16;
const TOTAL = 1 - 0.5 ** OCTAVES;

const [noise2D, noise3D] = [createNoise2D(), createNoise3D()];

/** @param {number} x @param {number} y */
function fbm2D(x, y) {
  let sum = 0;
  for (let octave = 0, scale = SCALE, weight = 0.5; octave < OCTAVES; octave++, scale *= 2, weight /= 2) {
    sum += weight * noise2D(x * scale, y * scale);
  }
  return sum / TOTAL;
}

/** @param {number} x @param {number} y @param {number} z */
function fbm3D(x, y, z) {
  let sum = 0;
  for (let octave = 0, scale = SCALE, weight = 0.5; octave < OCTAVES; octave++, scale *= 2, weight /= 2) {
    sum += weight * noise3D(x * scale, y * scale, z * scale);
  }
  return sum / TOTAL;
}

const material = await parse(`outputs:
  flat: fbm(uv * ${SCALE}, octaves=${OCTAVES})
  solid: fbm(position * ${SCALE}, octaves=${OCTAVES})`);
const [flat, solid] = [material.evaluator("flat"), material.evaluator("solid")];

/** @typedef {{ name: string, out: Float32Array, ours(): void, theirs(): void }} Job */

/** @param {number} length */
const random = (length) => Float32Array.from({ length }, Math.random);

/** @param {number} count @returns {Job} */
function points2D(count) {
  const [at, out] = [random(2 * count), new Float32Array(count)];
  function theirs() {
    for (let i = 0; i < count; i++) out[i] = fbm2D(at[2 * i], at[2 * i + 1]);
  }
  return { name: `${count} points, 2D`, out, ours: () => flat.points(at, 2, out), theirs };
}

/** @param {number} count @returns {Job} */
function points3D(count) {
  const [at, out] = [random(3 * count), new Float32Array(count)];
  function theirs() {
    for (let i = 0; i < count; i++) out[i] = fbm3D(at[3 * i], at[3 * i + 1], at[3 * i + 2]);
  }
  return { name: `${count} points, 3D`, out, ours: () => solid.points(at, 3, out), theirs };
}

/** @param {number} width @returns {Job} */
function grid(width) {
  const out = new Float32Array(width * width);
  function theirs() {
    for (let y = 0; y < width; y++) {
      for (let x = 0; x < width; x++) out[y * width + x] = fbm2D((x + 0.5) / width, (y + 0.5) / width);
    }
  }
  return { name: `${width} x ${width} grid`, out, ours: () => flat.grid({ width, out }), theirs };
}

/** @param {number} count @returns {Job} */
function lonePoints(count) {
  const [at, job] = [random(2 * count), points2D(count)];
  function ours() {
    for (let i = 0; i < count; i++) job.out[i] = flat.at(at[2 * i], at[2 * i + 1]);
  }
  return { ...job, name: "A point at a time, 2D", ours };
}

/**
 * The least nanoseconds of CPU time for a sample of each. They take turns, so that both meet the same noise.
 * @param {Job} job
 */
function measure({ out, ours, theirs }) {
  const [repeats, best] = [Math.ceil(ROUND_SAMPLES / out.length), [Infinity, Infinity]];
  for (let round = 0; round < ROUNDS; round++) {
    [ours, theirs].forEach((work, side) => {
      const start = process.cpuUsage();
      for (let repeat = 0; repeat < repeats; repeat++) work();
      const { user, system } = process.cpuUsage(start);
      best[side] = Math.min(best[side], ((user + system) * 1e3) / (repeats * out.length));
    });
  }
  return best;
}

const counts = [16, 1024, 1 << 18];
console.log("| Job | matgraph, ns a sample | simplex-noise | Times as fast |\n|---|---|---|---|");
for (const job of [
  ...counts.map(points2D),
  ...counts.map(points3D),
  ...[16, 128, 1024].map(grid),
  lonePoints(1 << 16),
]) {
  const [ours, theirs] = measure(job);
  console.log(`| ${job.name} | ${ours.toFixed(1)} | ${theirs.toFixed(1)} | ${(theirs / ours).toFixed(1)} |`);
}
