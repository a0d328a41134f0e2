import * as THREE from "three";
import { manifest } from "./generated.js";

/**
 * @typedef {import("./generated.js").Param} Param
 * @typedef {Record<string, any>} Params
 * @typedef {{ value: any }} Cell
 * @typedef {{ output?: string, width?: number, height?: number, region?: number[], z?: number, target?: any }} BakeOptions
 */

export const NAME = manifest.prefix;
export const ALL_OCTAVES = 32;
const VECTORS = [THREE.Vector2, THREE.Vector3, THREE.Vector4];

/** @param {string} name */
export const findOutput = (name) => manifest.outputs.find((output) => output.name === name);

/** The material's images, as one texture that all its instances share. */
export const ATLAS = manifest.atlas && unpack(manifest.atlas);

/** @param {NonNullable<typeof manifest.atlas>} atlas */
function unpack({ identifier, width, height, runs }) {
  const bytes = Uint8Array.from(atob(runs), (letter) => letter.charCodeAt(0));
  const texels = new Uint8Array(4 * width * height);
  for (let run = 0, at = 0; run < bytes.length; run += 5) {
    const texel = bytes.subarray(run + 1, run + 5);
    for (let left = bytes[run]; left > 0; left--, at += 4) texels.set(texel, at);
  }
  return Object.assign(new THREE.DataTexture(texels, width, height), { name: identifier, needsUpdate: true });
}

/** What an unlit material shows. */
export const SHOWN = (findOutput("color") ?? manifest.outputs[0]).name;

/**
 * Shader code for an output of `result` as a colour with alpha; data is grey, or red and green.
 * @param {string} name
 * @param {string} vec What the language appends to `vec4`.
 */
export function asColor(name, vec = "") {
  const output = findOutput(name);
  if (!output) throw new RangeError(`${manifest.name} has no output called ${name}`);
  const [x, alpha] = [`result.${output.identifier}`, name === "color" && findOutput("alpha")];
  const rgb =
    name === "normal" && output.components === 3
      ? `${x} * 0.5 + 0.5`
      : [`vec3${vec}(${x})`, `${x}, 0.0`, x][output.components - 1];
  return rgb ? `vec4${vec}(${rgb}, ${alpha ? `result.${alpha.identifier}` : "1.0"})` : x;
}

/**
 * The value to store for a parameter. Bad ones throw, and leave the old value in place.
 * @param {Param} param
 * @param {any} value
 */
function convert({ name, kind, type }, value) {
  /** @param {boolean} holds @param {string} expected */
  const check = (holds, expected) => {
    if (!holds)
      throw new TypeError(`${manifest.name}: ${name} must be ${expected}, not ${JSON.stringify(value)}`);
  };
  if (kind === "switch") {
    check(typeof value === "boolean", "true or false");
    return Number(value);
  }
  if (kind === "seed") {
    check(Number.isInteger(value) && value >= 0 && value < 2 ** 32, "a whole number from 0 to 4294967295");
    return value;
  }
  if (type === "float") {
    check(Number.isFinite(value), "a finite number");
    return value;
  }
  const isHex = typeof value === "string" ? /^#([\da-f]{3}){1,2}$/i.test(value) : Number.isInteger(value);
  if (kind === "color" && isHex) return new THREE.Color(value);
  const [numbers, width] = [value?.toArray?.() ?? value, Number(type[3])];
  const expected =
    kind === "color"
      ? "a Color, a hex colour or three linear numbers"
      : `a Vector${width} or ${width} numbers`;
  check(Array.isArray(numbers) && numbers.length === width && numbers.every(Number.isFinite), expected);
  return (kind === "color" ? new THREE.Color() : new VECTORS[width - 2]()).fromArray(numbers);
}

/** The uniforms of one material. */
export class Values {
  /** @param {(value: any, type: string) => Cell} cell Makes a uniform. */
  constructor(cell) {
    this.cells = manifest.params.map((param) => cell(convert(param, param.default), param.type));
    this.clock = cell(0, "float");
    this.displacement = cell(0, "float");
    this.time = 0;
    /** @type {Params} */
    this.params = {};
    manifest.params.forEach((param, index) => {
      const own = this.cells[index];
      Object.defineProperty(this.params, param.name, {
        enumerable: true,
        get: () => (param.kind === "switch" ? own.value === 1 : own.value),
        set(value) {
          if (typeof own.value === "object") own.value.copy(convert(param, value));
          else own.value = convert(param, value);
        },
      });
    });
    Object.seal(this.params);
  }

  /** @param {Params} params */
  assign(params) {
    for (const [name, value] of Object.entries(params)) {
      if (!Object.hasOwn(this.params, name)) {
        throw new TypeError(
          `${manifest.name} has no parameter called ${name}; it has: ${Object.keys(this.params).join(", ")}`,
        );
      }
      this.params[name] = value;
    }
  }

  /** @param {number} time */
  setTime(time) {
    this.time = time;
    // Wrapping in double precision keeps a loop smooth however long it runs.
    this.clock.value = manifest.loop ? time - Math.floor(time / manifest.loop) * manifest.loop : time;
  }
}

// Unlike private fields, these let a hot reload give a material the class of a newer module.
const VALUES = Symbol.for("matgraph.values");
const OCTAVES = Symbol.for("matgraph.octaves");

/**
 * Adds parameters, time, displacement and an octave limit to a class of materials.
 * @template {new (...args: any[]) => THREE.Material} T
 * @param {T} Base
 * @param {(value: any, type: string) => Cell} cell
 */
export const withValues = (Base, cell) =>
  class extends Base {
    [VALUES] = new Values(cell);
    [OCTAVES] = ALL_OCTAVES;

    get values() {
      return this[VALUES];
    }
    get params() {
      return this[VALUES].params;
    }
    set params(params) {
      this[VALUES].assign(params);
    }
    get time() {
      return this[VALUES].time;
    }
    set time(time) {
      this[VALUES].setTime(time);
    }
    get maxOctaves() {
      return this[OCTAVES];
    }
    get displacement() {
      return this[VALUES].displacement.value;
    }

    set maxOctaves(count) {
      if (!Number.isInteger(count) || count < 1)
        throw new RangeError(`maxOctaves must be a whole number from 1, not ${count}`);
      if (count === this[OCTAVES]) return;
      this[OCTAVES] = count;
      this.rebuild();
    }

    set displacement(scale) {
      if (scale !== 0 && !findOutput("height"))
        throw new RangeError(`${manifest.name} has no height to displace by`);
      const isToggled = (scale !== 0) !== (this.displacement !== 0);
      this[VALUES].displacement.value = scale;
      if (isToggled) this.rebuild();
    }

    rebuild() {
      this.needsUpdate = true;
    }

    /** @param {any} source */
    copy(source) {
      super.copy(source);
      const { params, time, maxOctaves, displacement } = source;
      if (params) Object.assign(this, { params, time, maxOctaves, displacement });
      this.rebuild();
      return this;
    }
  };

/** The stock properties multiply the outputs, so they start at one where there is an output. */
export function litDefaults() {
  const neutral = Object.entries({ roughness: 1, metalness: 1, emissive: 0xffffff });
  return { ...Object.fromEntries(neutral.filter(([name]) => findOutput(name))), ...unlitDefaults() };
}

export const unlitDefaults = () => ({ name: manifest.name, transparent: Boolean(findOutput("alpha")) });

/**
 * Draws `quad` into the caller's target or a new one, and leaves the renderer as it was.
 * @param {any} renderer
 * @param {any} Target
 * @param {BakeOptions} options
 * @param {() => void} draw
 */
export function drawToTarget(
  renderer,
  Target,
  { output = SHOWN, width = 1024, height = width, target },
  draw,
) {
  const wrap = manifest.tile ? THREE.RepeatWrapping : THREE.ClampToEdgeWrapping;
  target ??= new Target(width, height, {
    ...(output === "color" ? { colorSpace: THREE.SRGBColorSpace } : { type: THREE.HalfFloatType }),
    depthBuffer: false,
    generateMipmaps: true,
    minFilter: THREE.LinearMipmapLinearFilter,
    wrapS: wrap,
    wrapT: wrap,
  });
  const [before, isXr] = [renderer.getRenderTarget(), renderer.xr.enabled];
  try {
    renderer.xr.enabled = false;
    renderer.setRenderTarget(target);
    draw();
  } finally {
    renderer.setRenderTarget(before);
    renderer.xr.enabled = isXr;
  }
  return target;
}
