import * as TSL from "three/tsl";
import * as THREE from "three/webgpu";
import { GLSL, WGSL, manifest } from "./generated.js";
import {
  ATLAS,
  NAME,
  SHOWN,
  asColor,
  drawToTarget,
  findOutput,
  litDefaults,
  unlitDefaults,
  withValues,
} from "./shared.js";

/**
 * TSL's types cannot follow nodes that come from shader text.
 * @typedef {any} Node
 * @typedef {{ values: import("./shared.js").Values, maxOctaves: number }} Owner
 * @typedef {{ name: string, type: string, body: (vec: string) => string }} Entry
 */

const { Fn, code, cross, dFdx, dFdy, dot, glslFn, uniform, vec2, vec3, vec4, wgslFn } = /** @type {Node} */ (
  TSL
);

// The library reads the atlas by name, and three declares only the textures that a node reads.
const GLOBALS = ATLAS ? [TSL.textureLoad(ATLAS, TSL.ivec2(0)).setName(ATLAS.name)] : [];

const INPUTS = {
  uv: "vec2",
  position: "vec3",
  normal: "vec3",
  time: "float",
  uv_dx: "vec2",
  uv_dy: "vec2",
  position_dx: "vec3",
  position_dy: "vec3",
};

/** @type {Record<string, string>} */
const WGSL_TYPES = {
  float: "f32",
  uint: "u32",
  vec2: "vec2f",
  vec3: "vec3f",
  vec4: "vec4f",
  mat4: "mat4x4f",
};

/** @type {Map<string, Node>} */
const made = new Map();

/**
 * @param {string} key
 * @param {() => Node} make
 */
const once = (key, make) => made.get(key) ?? made.set(key, make()).get(key);

/**
 * A thin function around the library, because TSL reads only the first function of a text.
 * @param {Entry} entry
 * @param {boolean} isWgsl
 * @param {number} octaves
 */
function nativeFunction({ name, type, body }, isWgsl, octaves) {
  const params = manifest.params.map((param, index) => [`param${index}`, param.type]);
  const all = [...Object.entries(INPUTS), ...params];
  const at = `${NAME}_Input(${Object.keys(INPUTS).join(", ")})`;
  const assign = manifest.params
    .map(({ identifier }, index) => `params.${identifier} = param${index};`)
    .join(" ");
  const call = `${NAME}_evaluate(${at}, params)`;
  const limit = `const ${isWgsl ? "" : "int "}MATGRAPH_MAX_OCTAVES = ${octaves};`;
  const library = once(`${isWgsl} ${octaves}`, () => code(`${limit}\n${isWgsl ? WGSL : GLSL}`, GLOBALS));
  if (isWgsl) {
    const list = all.map(([id, own]) => `${id}: ${WGSL_TYPES[own]}`).join(", ");
    return wgslFn(
      `fn ${name}(${list}) -> ${WGSL_TYPES[type]} { var params: ${NAME}_Params; ${assign} let result = ${call}; return ${body("f")}; }`,
      [library],
    );
  }
  const list = all.map(([id, own]) => `${own} ${id}`).join(", ");
  return glslFn(
    `${type} ${name}(${list}) { ${NAME}_Params params; ${assign} ${NAME}_Output result = ${call}; return ${body("")}; }`,
    [library],
  );
}

/**
 * A node that calls an entry in whichever language the renderer turns out to speak.
 * @param {Entry} entry
 * @param {Owner} owner
 * @param {{ uv: Node, position: Node, normal: Node }} at
 * @param {boolean} isFiltered
 */
function evaluate(entry, { values, maxOctaves }, { uv, position, normal }, isFiltered) {
  const steps = isFiltered
    ? [dFdx(uv), dFdy(uv), dFdx(position), dFdy(position)]
    : [vec2(0), vec2(0), vec3(0), vec3(0)];
  return Fn((/** @type {Node} */ builder) => {
    const isWgsl = builder.renderer.backend.isWebGPUBackend === true;
    const native = once(`${entry.name} ${isWgsl} ${maxOctaves}`, () =>
      nativeFunction(entry, isWgsl, maxOctaves),
    );
    return native(uv, position, normal, values.clock, ...steps, ...values.cells);
  })().toVar();
}

/** @param {Node} v */
const unit = (v) => v.mul(dot(v, v).max(1e-36).inverseSqrt());

/** Three warns of attributes that a geometry lacks, so only those that are read are asked for. */
const SURFACE = {
  uv: manifest.inputs.includes("uv") ? TSL.uv() : vec2(0),
  position: TSL.positionGeometry,
  normal:
    manifest.inputs.includes("normal") || manifest.normal_space === "object"
      ? unit(TSL.normalGeometry)
      : vec3(0, 0, 1),
};

/**
 * @param {string} name
 * @param {string} otherwise
 */
const memberOr = (name, otherwise) =>
  findOutput(name) ? `result.${findOutput(name)?.identifier}` : otherwise;

/** Everything that lighting needs, as the columns of a matrix. @type {Entry} */
const LIT = {
  name: "matgraphLit",
  type: "mat4",
  body(vec) {
    const [color, normal, emissive] = ["color", manifest.normal_space ? "normal" : "", "emissive"].map(
      (name) => memberOr(name, `vec3${vec}(1.0)`),
    );
    const [alpha, roughness, metalness, ao] = ["alpha", "roughness", "metalness", "ao"].map((name) =>
      memberOr(name, "1.0"),
    );
    const columns = [`${color}, ${alpha}`, `${normal}, ${roughness}`, `${emissive}, ${metalness}`, ao];
    return `mat4x4${vec}(${columns.map((column) => `vec4${vec}(${column})`).join(", ")})`;
  },
};

/**
 * One output as a colour.
 * @param {string} output
 * @returns {Entry}
 */
function colorEntry(output) {
  const [glsl, wgsl] = [asColor(output), asColor(output, "f")];
  return {
    name: `matgraphOutput${manifest.outputs.findIndex(({ name }) => name === output)}`,
    type: "vec4",
    body: (vec) => (vec ? wgsl : glsl),
  };
}

/**
 * Screen derivatives carry the tilt to view space, so it follows skinning and instancing with no
 * tangents (Mikkelsen's surface gradient). For uv this is the frame of three's own normal maps.
 * @param {Node} bumped
 */
function bump(bumped) {
  const [normal, { uv, position }] = [vec3(TSL.materialNormal), SURFACE];
  const [across, along] = [cross(dFdy(TSL.positionView), normal), cross(normal, dFdx(TSL.positionView))];
  /** @param {Node} dx @param {Node} dy */
  const gradient = (dx, dy) => across.mul(dx).add(along.mul(dy));
  let up = bumped.z;
  let tilt;
  if (manifest.normal_space === "object") {
    up = dot(bumped, SURFACE.normal);
    const own = bumped.sub(SURFACE.normal.mul(up));
    tilt = unit(gradient(dot(own, dFdx(position)), dot(own, dFdy(position)))).mul(own.length());
  } else {
    const [tangent, bitangent] = [gradient(dFdx(uv).x, dFdy(uv).x), gradient(dFdx(uv).y, dFdy(uv).y)];
    const scale = dot(tangent, tangent).max(dot(bitangent, bitangent)).max(1e-36).inverseSqrt();
    tilt = tangent.mul(bumped.x).add(bitangent.mul(bumped.y)).mul(scale);
  }
  return normal.mul(up).add(tilt.mul(TSL.faceDirection)).normalize();
}

/**
 * Adds displacement, which the renderer also applies to shadows, to a class of node materials.
 * @template {new (...args: any[]) => THREE.NodeMaterial} T
 * @param {T} Base
 */
const withNodes = (Base) =>
  class extends withValues(Base, (value, type) => uniform(value, value.isColor ? "color" : type)) {
    rebuild() {
      const height = () =>
        evaluate(colorEntry("height"), this, SURFACE, false).x.mul(this.values.displacement);
      this.positionNode =
        this.displacement === 0 ? null : TSL.positionLocal.add(unit(TSL.normalLocal).mul(height()));
      super.rebuild();
    }

    /** @param {THREE.Mesh} mesh */
    applyTo(mesh) {
      return Object.assign(mesh, { material: this });
    }
  };

class LitMaterial extends withNodes(THREE.MeshPhysicalNodeMaterial) {
  rebuild() {
    const result = evaluate(LIT, this, SURFACE, true);
    const [first, second, third, fourth] = [0, 1, 2, 3].map((column) => result.element(column));
    this.colorNode = vec4(TSL.materialColor).mul(first);
    if (manifest.normal_space) this.normalNode = bump(second.xyz);
    if (findOutput("roughness")) this.roughnessNode = second.w.saturate().mul(TSL.materialRoughness);
    if (findOutput("metalness")) this.metalnessNode = third.w.saturate().mul(TSL.materialMetalness);
    if (findOutput("emissive")) this.emissiveNode = third.xyz.mul(TSL.materialEmissive);
    if (findOutput("ao")) this.aoNode = fourth.x.saturate().mul(TSL.materialAO);
    super.rebuild();
  }
}

class UnlitMaterial extends withNodes(THREE.MeshBasicNodeMaterial) {
  rebuild() {
    this.colorNode = vec4(TSL.materialColor).mul(evaluate(colorEntry(SHOWN), this, SURFACE, true));
    super.rebuild();
  }
}

/**
 * @template {THREE.Material & { rebuild(): void }} T
 * @param {T} material
 * @param {object} params
 * @param {object} options
 */
function create(material, params, options) {
  material.rebuild();
  material.setValues(options);
  return Object.assign(material, { params });
}

export const createMaterial = (params = {}, options = {}) =>
  create(new LitMaterial(), params, { ...litDefaults(), ...options });

export const createUnlitMaterial = (params = {}, options = {}) =>
  create(new UnlitMaterial(), params, { ...unlitDefaults(), ...options });

class BakeMaterial extends withNodes(THREE.NodeMaterial) {
  output = SHOWN;
  region = uniform(new THREE.Vector4());
  z = uniform(0);

  rebuild() {
    const uv = this.region.xy.add(this.region.zw.sub(this.region.xy).mul(TSL.uv()));
    this.fragmentNode = evaluate(
      colorEntry(this.output),
      this,
      { uv, position: vec3(uv, this.z), normal: vec3(0, 0, 1) },
      true,
    );
    super.rebuild();
  }
}

/**
 * @param {THREE.WebGPURenderer} renderer
 * @param {LitMaterial | UnlitMaterial} material
 * @param {import("./shared.js").BakeOptions} options
 */
export function bake(renderer, { params, time, maxOctaves }, options = {}) {
  const { output = SHOWN, region = [0, 0, 1, 1], z = 0 } = options;
  // One quad for each output, so that baking again compiles nothing.
  const quad = once(
    `quad ${output}`,
    () =>
      new THREE.QuadMesh(
        create(Object.assign(new BakeMaterial(), { output }), {}, { blending: THREE.NoBlending }),
      ),
  );
  Object.assign(quad.material, { params, time, maxOctaves });
  quad.material.region.value.fromArray(region);
  quad.material.z.value = z;
  return drawToTarget(renderer, THREE.RenderTarget, options, () => quad.render(renderer));
}
