// Times generated GLSL beside the usual hand-written GLSL on glsl-noise, in WebGL2.
//
//   node crates/bench/browser/shaders.js [--size 2048] [--scale 3] [--runs 9]

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { ROOT } from "../../../tests/browser/chromium.js";
import { matgraph } from "../../../tests/browser/matgraph.js";
import { head, inChromium, row, times } from "./common.js";

const { values } = parseArgs({
  options: {
    size: { type: "string", default: "2048" },
    scale: { type: "string", default: "3" },
    runs: { type: "string", default: "9" },
  },
});
const options = { size: Number(values.size), scale: Number(values.scale), runs: Number(values.runs) };

function installPeer() {
  const folder = join(ROOT, "target/glsl-noise");
  const flags = ["--prefix", folder, "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"];
  execFileSync("npm", ["install", ...flags, "glsl-noise@0.0.0"], { stdio: ["ignore", "ignore", "inherit"] });
  const source = readFileSync(join(folder, "node_modules/glsl-noise/simplex/2d.glsl"), "utf8");
  return source.replace(/^#pragma glslify.*$/m, "");
}

const BY_HAND = `${installPeer()}
float fbm(vec2 p) {
  float sum = 0.0, amplitude = 16.0 / 31.0;
  for (int octave = 0; octave < 5; octave++) {
    sum += amplitude * snoise(p);
    p = 2.0 * p + 19.0;
    amplitude *= 0.5;
  }
  return sum;
}
vec2 shift(vec2 p, float apart) { return 4.0 * vec2(fbm(p + apart), fbm(p - apart)); }`;

const WORKLOADS = {
  simplex: "fbm(p)",
  warp1: "fbm(p + shift(p, 7.1))",
  warp2: "fbm(p + shift(p + shift(p, 7.1), 13.7))",
};

/** @param {string} library @param {string} value */
const fragment = (library, value) => `#version 300 es
precision highp float;
${library}
uniform float scale;
out vec4 color;
void main() {
  vec2 uv = gl_FragCoord.xy / ${options.size}.0, p = uv * scale;
  color = vec4(vec3(0.5 + 0.5 * ${value}), 1.0);
}`;

await inChromium({}, async (call) => {
  head("Workload", "Generated", "By hand", "No noise", "Speed-up", "Of the noise alone");
  for (const [name, byHand] of Object.entries(WORKLOADS)) {
    const library = matgraph("compile", `crates/bench/workloads/${name}.yaml`, "--target", "glsl");
    const at = `${name}_Input(uv, vec3(uv, 0), vec3(0, 0, 1), 0.0, vec2(0), vec2(0), vec3(0), vec3(0))`;
    const fragments = [
      fragment(library, `${name}_evaluate(${at}, ${name}_Params(scale)).value`),
      fragment(BY_HAND, byHand),
      fragment("", "p.x"),
    ];
    const [ours, theirs, blank] = await call("race", fragments, options);
    const ratios = [theirs / ours, (theirs - blank) / (ours - blank)];
    row(name, ...[ours, theirs, blank].map((time) => time.toFixed(1)), ...ratios.map(times));
  }
});
