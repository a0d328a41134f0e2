// The shapes, as triangles. Each vertex is a position, a normal, a tangent along u, and uv.

/** @typedef {(s: number, t: number) => number[][]} Patch A vertex for each point of the unit square. */

export const VERTEX_PARTS = [3, 3, 3, 2];

/**
 * @param {Patch} patch
 * @param {number} columns
 * @param {number} rows
 */
function grid(patch, columns = 1, rows = 1) {
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 0],
    [1, 1],
    [0, 1],
  ];
  return Array.from({ length: columns * rows }, (_, cell) =>
    corners.map(([s, t]) => patch(((cell % columns) + s) / columns, (Math.floor(cell / columns) + t) / rows)),
  ).flat(3);
}

/**
 * A square that faces along `n`, with u along `x`.
 * @type {(n: number[], x: number[], half: number, lift: number) => number[]}
 */
const square = (n, x, half, lift) => {
  const y = [0, 1, 2].map((i) => n[(i + 1) % 3] * x[(i + 2) % 3] - n[(i + 2) % 3] * x[(i + 1) % 3]);
  return grid((s, t) => [
    n.map((_, i) => n[i] * lift + (x[i] * (2 * s - 1) + y[i] * (2 * t - 1)) * half),
    n,
    x,
    [s, t],
  ]);
};

/**
 * The way out and the way round at a share of a turn, which starts at the back.
 * @param {number} share
 */
function around(share) {
  const [sin, cos] = [Math.sin(2 * Math.PI * share), Math.cos(2 * Math.PI * share)];
  return { x: -sin, z: -cos, tangent: [-cos, 0, sin] };
}

/** u goes round twice, so that the texture is not stretched at the equator. */
const sphere = () =>
  grid(
    (s, t) => {
      const { x, z, tangent } = around(s);
      const ring = Math.sin(Math.PI * t);
      const point = [x * ring, -Math.cos(Math.PI * t), z * ring];
      return [point, point, tangent, [2 * s, t]];
    },
    96,
    48,
  );

function cylinder() {
  const [radius, half] = [0.66, 0.69];
  const side = grid((s, t) => {
    const { x, z, tangent } = around(s);
    return [[x * radius, (2 * t - 1) * half, z * radius], [x, 0, z], tangent, [3 * s, t]];
  }, 96);
  const caps = [1, -1].flatMap((up) =>
    grid((s, t) => {
      const { x, z } = around(s * up);
      const [px, pz] = [x * radius * (1 - t), z * radius * (1 - t)];
      return [
        [px, up * half, pz],
        [0, up, 0],
        [1, 0, 0],
        [0.5 + px / (2 * half), 0.5 - (up * pz) / (2 * half)],
      ];
    }, 96),
  );
  return [...side, ...caps];
}

const cube = () =>
  [1, -1].flatMap((sign) => [
    ...square([0, 0, sign], [sign, 0, 0], 0.62, 0.62),
    ...square([sign, 0, 0], [0, 0, -sign], 0.62, 0.62),
    ...square([0, sign, 0], [1, 0, 0], 0.62, 0.62),
  ]);

/** `flat` covers the screen. */
export const MESHES = {
  sphere,
  cube,
  cylinder,
  plane: () => square([0, 0, 1], [1, 0, 0], 0.85, 0),
  flat: () => square([0, 0, 1], [1, 0, 0], 1, 0),
};

/** @typedef {keyof typeof MESHES} Shape */
