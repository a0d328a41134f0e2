import * as THREE from "three";
import { GLSL, KEY, manifest } from "./generated.js";
import {
  ALL_OCTAVES,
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
 * @typedef {import("./shared.js").Values} Values
 * @typedef {{ vertexShader: string, fragmentShader: string, uniforms: Record<string, THREE.IUniform> }} Shader
 */

/** @param {string} name */
const member = (name) => `result.${findOutput(name)?.identifier}`;

/**
 * Shader code that is there only if the output is.
 * @param {string} name
 * @param {(value: string) => string} code
 */
const ifOutput = (name, code) => (findOutput(name) ? code(member(name)) : "");

const VARYINGS = "varying vec2 matgraphUv;\nvarying vec3 matgraphPosition, matgraphNormal;";

const LIBRARY = `
#ifndef MATGRAPH_MAX_OCTAVES
#define MATGRAPH_MAX_OCTAVES ${ALL_OCTAVES}
#endif
${ATLAS ? `uniform highp sampler2D ${ATLAS.name};` : ""}
${GLSL}
uniform float matgraphTime, matgraphDisplacement;
${manifest.params.map(({ type }, index) => `uniform ${type} matgraphParam${index};`).join("\n")}
${NAME}_Params matgraphParams() {
  return ${NAME}_Params(${manifest.params.map((_, index) => `matgraphParam${index}`).join(", ") || "0.0"});
}
vec3 matgraphUnit(vec3 v) { return v * inversesqrt(max(dot(v, v), 1e-36)); }`;

const EVALUATE = `
${NAME}_Input at = ${NAME}_Input(matgraphUv, matgraphPosition, matgraphUnit(matgraphNormal), matgraphTime,
  dFdx(matgraphUv), dFdy(matgraphUv), dFdx(matgraphPosition), dFdy(matgraphPosition));
${NAME}_Output result = ${NAME}_evaluate(at, matgraphParams());`;

const DISPLACE = `{
${NAME}_Input at = ${NAME}_Input(uv, position, matgraphUnit(normal), matgraphTime, vec2(0), vec2(0), vec3(0), vec3(0));
${NAME}_Output result = ${NAME}_evaluate(at, matgraphParams());
transformed += at.normal * ${member("height")} * matgraphDisplacement;
}`;

// Screen derivatives carry the tilt to view space, so it follows skinning and instancing with no
// tangents (Mikkelsen's surface gradient). For uv this is the frame of three's own normal maps.
const TILT =
  manifest.normal_space === "object"
    ? `float up = dot(bumped, at.normal);
vec3 tilt = bumped - up * at.normal;
tilt = matgraphUnit(across * dot(tilt, at.position_dx) + along * dot(tilt, at.position_dy)) * length(tilt);`
    : `float up = bumped.z;
vec3 tangent = across * at.uv_dx.x + along * at.uv_dy.x, bitangent = across * at.uv_dx.y + along * at.uv_dy.y;
vec3 tilt = (tangent * bumped.x + bitangent * bumped.y) * inversesqrt(max(max(dot(tangent, tangent), dot(bitangent, bitangent)), 1e-36));`;

const BUMP = `{
vec3 bumped = ${member("normal")}, across = cross(dFdy(-vViewPosition), normal), along = cross(normal, dFdx(-vViewPosition));
${TILT}
normal = normalize(normal * up + tilt * faceDirection);
}`;

/**
 * @param {string} source
 * @param {string} anchor
 * @param {string} replacement
 */
function patch(source, anchor, replacement) {
  if (!source.includes(anchor))
    throw new Error(`matgraph: three r${THREE.REVISION} has no "${anchor}" to patch`);
  return source.replace(anchor, () => replacement);
}

/**
 * Adds code after chunks.
 * @param {string} source
 * @param {Record<string, string>} additions
 */
const append = (source, additions) =>
  Object.entries(additions).reduce(
    (text, [chunk, code]) => patch(text, `#include <${chunk}>`, `#include <${chunk}>\n${code}`),
    source,
  );

/** @param {Values} values */
const uniformsOf = (values) => ({
  ...(ATLAS && { [ATLAS.name]: { value: ATLAS } }),
  matgraphTime: values.clock,
  matgraphDisplacement: values.displacement,
  ...Object.fromEntries(values.cells.map((cell, index) => [`matgraphParam${index}`, cell])),
});

/**
 * Makes a stock shader displace its vertices and evaluate the material into `result`.
 * @param {Shader} shader
 * @param {Values} values
 * @param {Record<string, string>} uses Fragment code to add after chunks.
 */
function inject(shader, values, uses) {
  const [main, displaces] = ["void main() {", values.displacement.value !== 0];
  const pass = "matgraphUv = uv;\nmatgraphPosition = position;\nmatgraphNormal = normal;";
  const vertex = patch(shader.vertexShader, main, `${VARYINGS}${displaces ? LIBRARY : ""}\n${main}\n${pass}`);
  shader.vertexShader = append(vertex, { begin_vertex: displaces ? DISPLACE : "" });
  Object.assign(shader.uniforms, uniformsOf(values));
  // A driver inlines the whole material before it finds that an opaque shadow uses none of it.
  if (!Object.values(uses).some(Boolean)) return;
  // Derivatives come first, before anything can discard.
  shader.fragmentShader = append(
    patch(shader.fragmentShader, main, `${VARYINGS}${LIBRARY}\n${main}${EVALUATE}`),
    uses,
  );
}

const ALPHA = ifOutput("alpha", (alpha) => `diffuseColor.a *= ${alpha};`);
const SHADOWS = Symbol.for("matgraph.shadows");

/**
 * Adds to a class of materials what both kinds need: a program of their own, and shadows.
 * @template {new (...args: any[]) => THREE.Material} T
 * @param {T} Base
 */
const withShader = (Base) =>
  class extends withValues(Base, (value) => ({ value })) {
    /** @type {THREE.Material[]} */
    [SHADOWS] = [];

    customProgramCacheKey() {
      return `${KEY} ${this.displacement !== 0}`;
    }

    rebuild() {
      const { MATGRAPH_MAX_OCTAVES: _, ...others } = this.defines ?? {};
      const limit = this.maxOctaves === ALL_OCTAVES ? {} : { MATGRAPH_MAX_OCTAVES: this.maxOctaves };
      this.defines = { ...others, ...limit };
      for (const shadow of this[SHADOWS]) {
        shadow.onBeforeCompile = (shader) => inject(shader, this.values, { alphamap_fragment: ALPHA });
        // Shadows that need nothing of their material all share one program.
        shadow.customProgramCacheKey = () =>
          ALPHA || this.displacement ? this.customProgramCacheKey() : "matgraph";
        Object.assign(shadow, { defines: limit, needsUpdate: true });
      }
      super.rebuild();
    }

    /** @param {THREE.Mesh} mesh */
    applyTo(mesh) {
      if (this[SHADOWS].length === 0) {
        this[SHADOWS] = [new THREE.MeshDepthMaterial(), new THREE.MeshDistanceMaterial()];
        this.rebuild();
      }
      mesh.material = this;
      [mesh.customDepthMaterial, mesh.customDistanceMaterial] = this[SHADOWS];
      return mesh;
    }

    dispose() {
      for (const shadow of this[SHADOWS]) shadow.dispose();
      super.dispose();
    }
  };

class LitMaterial extends withShader(THREE.MeshPhysicalMaterial) {
  /** @param {Shader} shader */
  onBeforeCompile(shader) {
    inject(shader, this.values, {
      map_fragment: ifOutput("color", (color) => `diffuseColor.rgb *= ${color};`) + ALPHA,
      roughnessmap_fragment: ifOutput(
        "roughness",
        (roughness) => `roughnessFactor *= saturate(${roughness});`,
      ),
      metalnessmap_fragment: ifOutput(
        "metalness",
        (metalness) => `metalnessFactor *= saturate(${metalness});`,
      ),
      normal_fragment_maps: manifest.normal_space ? BUMP : "",
      emissivemap_fragment: ifOutput("emissive", (emissive) => `totalEmissiveRadiance *= ${emissive};`),
      // Three's own occlusion code, with the output in place of the map.
      aomap_fragment: ifOutput("ao", (ao) => {
        const chunk = patch(THREE.ShaderChunk.aomap_fragment, "#ifdef USE_AOMAP", "#if 1");
        return `{\n${patch(chunk, "( texture2D( aoMap, vAoMapUv ).r - 1.0 ) * aoMapIntensity + 1.0", `saturate(${ao})`)}\n}`;
      }),
    });
  }
}

class UnlitMaterial extends withShader(THREE.ShaderMaterial) {
  constructor() {
    const { uniforms, vertexShader, fragmentShader } = THREE.ShaderLib.basic;
    super({
      uniforms: THREE.UniformsUtils.clone(uniforms),
      vertexShader,
      fragmentShader,
      fog: true,
      clipping: true,
    });
  }

  /** @param {Shader} shader */
  onBeforeCompile(shader) {
    inject(shader, this.values, { map_fragment: `diffuseColor *= ${asColor(SHOWN)};` });
    // Three feeds these two only to its stock materials.
    for (const name of /** @type {const} */ (["opacity", "alphaTest"])) {
      shader.uniforms[name] = Object.defineProperty({ value: 0 }, "value", { get: () => this[name] });
    }
  }
}

export function createMaterial(params = {}, options = {}) {
  const material = new LitMaterial();
  material.setValues({ ...litDefaults(), ...options });
  return Object.assign(material, { params });
}

export function createUnlitMaterial(params = {}, options = {}) {
  const material = new UnlitMaterial();
  material.setValues({ ...unlitDefaults(), ...options });
  return Object.assign(material, { params });
}

class BakeMaterial extends withShader(THREE.ShaderMaterial) {}

/** One quad for each output, so that baking again compiles nothing. */
const quads = /** @type {Map<string, THREE.Mesh<THREE.PlaneGeometry, BakeMaterial>>} */ (new Map());

/** @param {string} output */
function createQuad(output) {
  const material = new BakeMaterial({
    vertexShader: `${VARYINGS}
uniform vec4 region;
uniform float z;
void main() {
  matgraphUv = mix(region.xy, region.zw, uv);
  matgraphPosition = vec3(matgraphUv, z);
  matgraphNormal = normal;
  gl_Position = vec4(position, 1.0);
}`,
    fragmentShader: `${VARYINGS}${LIBRARY}\nvoid main() {${EVALUATE}\ngl_FragColor = ${asColor(output)};\n}`,
    blending: THREE.NoBlending,
    depthTest: false,
  });
  material.uniforms = { ...uniformsOf(material.values), region: { value: null }, z: { value: 0 } };
  return Object.assign(new THREE.Mesh(new THREE.PlaneGeometry(2, 2), material), { frustumCulled: false });
}

/**
 * @param {THREE.WebGLRenderer} renderer
 * @param {LitMaterial | UnlitMaterial} material
 * @param {import("./shared.js").BakeOptions} options
 */
export function bake(renderer, { params, time, maxOctaves }, options = {}) {
  const { output = SHOWN, region = [0, 0, 1, 1], z = 0 } = options;
  const quad = quads.get(output) ?? createQuad(output);
  quads.set(output, quad);
  const { uniforms } = Object.assign(quad.material, { params, time, maxOctaves });
  [uniforms.region.value, uniforms.z.value] = [region, z];
  return drawToTarget(renderer, THREE.WebGLRenderTarget, options, () =>
    renderer.render(quad, new THREE.OrthographicCamera()),
  );
}
