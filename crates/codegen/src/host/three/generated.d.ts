// What mod.rs writes at the top of a module, declared so that the scripts here can be type-checked.

export interface Param {
  name: string;
  identifier: string;
  kind: "number" | "color" | "seed" | "switch";
  type: "float" | "vec2" | "vec3" | "vec4" | "uint";
  default: number | boolean | number[];
}

export interface Output {
  name: string;
  identifier: string;
  components: number;
}

export const manifest: {
  name: string;
  prefix: string;
  params: Param[];
  outputs: Output[];
  inputs: string[];
  normal_space: "tangent" | "object" | null;
  tile: boolean;
  loop: number | null;
  atlas: { identifier: string; width: number; height: number; runs: string } | null;
};

/** The library in each language. */
export const GLSL: string;
export const WGSL: string;

/** A hash of the library. */
export const KEY: string;
