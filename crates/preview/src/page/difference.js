// Compares this browser's GPU with the server's CPU, pixel by pixel.

import { byId, clamp } from "./dom.js";

export const SIDE = 384;

/** One level of an 8-bit picture. */
const LEVEL = 1 / 255;

/**
 * Paints the differences, and says how large they are.
 * @param {Float32Array} gpu Four floats a pixel, from the bottom row.
 * @param {Float32Array} cpu One float for each component, from the top row.
 */
export function showDifference(gpu, cpu) {
  const [components, image] = [cpu.length / SIDE ** 2, new ImageData(SIDE, SIDE)];
  let [largest, visible] = [0, 0];
  for (let pixel = 0; pixel < SIDE ** 2; pixel++) {
    const flipped = (SIDE - 1 - Math.floor(pixel / SIDE)) * SIDE + (pixel % SIDE);
    let difference = 0;
    for (let part = 0; part < components; part++) {
      const wanted = cpu[pixel * components + part];
      const error = Math.abs(gpu[flipped * 4 + part] - wanted) / Math.max(1, Math.abs(wanted));
      difference = Math.max(difference, Number.isNaN(error) ? Infinity : error);
    }
    largest = Math.max(largest, difference);
    visible += Number(difference > LEVEL);
    const heat = clamp(Math.log(difference / 1e-7) / Math.log(LEVEL / 1e-7), 0, 1);
    image.data.set(
      difference > LEVEL ? [255, 70, 60, 255] : [60 * heat, 150 * heat, 255 * heat, 255],
      pixel * 4,
    );
  }
  const canvas = /** @type {HTMLCanvasElement} */ (byId("difference"));
  Object.assign(canvas, { width: SIDE, height: SIDE, hidden: false })
    .getContext("2d")
    ?.putImageData(image, 0, 0);
  byId("verdict").textContent =
    `Largest difference ${largest.toExponential(1)}; ${visible} of ${SIDE ** 2} pixels over 1/255\n` +
    "Black is under 1e-7, blue is more, red is over 1/255";
}

export function hideDifference() {
  byId("difference").hidden = true;
  byId("verdict").textContent = "";
}
