// Two ways to look: round a shape, and across the plane of uv.

import { clamp } from "./dom.js";

export class Orbit {
  yaw = 0.55;
  pitch = 0.35;
  scale = 1;

  /** @type {(dx: number, dy: number) => void} */
  drag(dx, dy) {
    this.yaw -= dx * 0.008;
    this.pitch = clamp(this.pitch + dy * 0.008, -1.55, 1.55);
  }

  /** @param {number} factor */
  zoom(factor) {
    this.scale = clamp(this.scale * factor, 0.1, 200);
  }

  /**
   * Column-major matrices and the eye. Zooming narrows the lens, so the eye never enters the shape.
   * @type {(width: number, height: number) => Record<"camera" | "to_view" | "eye", number[]>}
   */
  uniforms(width, height) {
    const DISTANCE = 5;
    const [sy, cy, sp, cp] = [
      Math.sin(this.yaw),
      Math.cos(this.yaw),
      Math.sin(this.pitch),
      Math.cos(this.pitch),
    ];
    const [right, up, back] = [
      [cy, 0, -sy],
      [-sy * sp, cp, -cy * sp],
      [sy * cp, sp, cy * cp],
    ];
    const focal = 4.1 * this.scale * Math.min(width, height);
    const columns = [0, 1, 2].flatMap((i) => [
      (right[i] * focal) / width,
      (up[i] * focal) / height,
      0,
      -back[i],
    ]);
    return {
      camera: [...columns, 0, 0, 0, DISTANCE],
      to_view: [0, 1, 2].flatMap((i) => [right[i], up[i], back[i]]),
      eye: back.map((x) => x * DISTANCE),
    };
  }
}

export class Pan {
  /** @param {number} span How much of uv the shorter side shows. It starts at the origin. */
  constructor(span) {
    this.span = span;
    this.center = [span / 2, span / 2];
  }

  /**
   * The uv at a point of an element, from its top left.
   * @type {(element: HTMLElement, x: number, y: number) => number[]}
   */
  at({ clientWidth, clientHeight }, x, y) {
    const step = this.span / Math.min(clientWidth, clientHeight);
    return [this.center[0] + (x - clientWidth / 2) * step, this.center[1] - (y - clientHeight / 2) * step];
  }

  /** @type {(element: HTMLElement, dx: number, dy: number) => void} */
  drag(element, dx, dy) {
    this.center = this.at(element, element.clientWidth / 2 - dx, element.clientHeight / 2 - dy);
  }

  /** @type {(element: HTMLElement, factor: number, x: number, y: number) => void} */
  zoom(element, factor, x, y) {
    const before = this.at(element, x, y);
    this.span = clamp(this.span / factor, 1e-4, 1e4);
    this.center = this.at(element, x, y).map((after, axis) => this.center[axis] + before[axis] - after);
  }

  /** The bottom left and top right corners of the square in the middle of the view. */
  region() {
    return [-0.5, 0.5].flatMap((side) => this.center.map((middle) => middle + side * this.span));
  }
}
