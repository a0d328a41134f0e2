/** What both kinds of material add to three's. A clone has its own values. */
export interface Procedural {
  get params(): Params;
  /** Changes the parameters that are named, and keeps the others. */
  set params(values: ParamValues);
  /** Seconds. */
  time: number;
  /** Moves vertices along their normals by this times `height`. Changing from or to 0 recompiles. */
  displacement: number;
  /** Fractals stop after this many octaves, for slow devices. Changing it recompiles. */
  maxOctaves: number;
  /** Makes this the material of a mesh, with shadows that follow displacement and `alphaTest`. */
  applyTo<T extends THREE.Mesh>(mesh: T): T;
}

/** A lit material. `options` sets stock properties, which multiply the outputs of the same name. */
export function createMaterial(params?: ParamValues, options?: LitOptions & Partial<Settings>): LitMaterial;

/** A material that shows `color`, or else the first output, with no lighting. */
export function createUnlitMaterial(
  params?: ParamValues,
  options?: THREE.MaterialParameters & Partial<Settings>,
): UnlitMaterial;

type Settings = Pick<Procedural, "time" | "displacement" | "maxOctaves">;

export interface BakeOptions {
  /** @defaultValue `color`, or else the first output */
  output?: OutputName;
  /** @defaultValue 1024 */
  width?: number;
  /** @defaultValue the width */
  height?: number;
  /** The corners in `uv`, as `[u0, v0, u1, v1]`. @defaultValue the unit square */
  region?: [number, number, number, number];
  /** The slice of a solid material. @defaultValue 0 */
  z?: number;
  /** An earlier result to draw into again, at its own size. */
  target?: Target;
}

/** Draws one output, with the material's parameters and time, into a mipmapped render target. */
export function bake(renderer: Renderer, material: Procedural, options?: BakeOptions): Target;

/** What a page needs to build controls. Colours are linear. */
export const manifest: {
  name: string;
  params: {
    name: keyof Params;
    kind: "number" | "color" | "seed" | "switch";
    type: "float" | "vec2" | "vec3" | "vec4" | "uint";
    default: number | boolean | number[];
    min?: number;
    max?: number;
    doc?: string;
  }[];
  outputs: { name: OutputName; components: number }[];
  inputs: ("uv" | "position" | "normal" | "time")[];
  tile: boolean;
  loop: number | null;
};
