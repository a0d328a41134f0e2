// The page side of evaluate.js: runs GLSL in plain WebGL2, into a float target.

/**
 * @typedef {{ params: number[], points: number[][], time?: number, pixel?: [number, number] }} Run
 * @typedef {{ glsl: string, prefix: string, channels: string[], runs: Run[] }} Job
 */

/** Points and results are laid out in rows of this many texels. */
const ROW = 256;

const TRIANGLE = `#version 300 es
void main() { gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, 0.0, 1.0); }`;

export const gl = /** @type {WebGL2RenderingContext} */ (
  document.createElement("canvas").getContext("webgl2")
);
if (!gl?.getExtension("EXT_color_buffer_float"))
  throw new Error("this browser has no WebGL2 with float targets");

/** @param {string} fragment */
export function link(fragment) {
  const program = gl.createProgram();
  for (const [stage, source] of /** @type {const} */ ([
    [gl.VERTEX_SHADER, TRIANGLE],
    [gl.FRAGMENT_SHADER, fragment],
  ])) {
    const shader = /** @type {WebGLShader} */ (gl.createShader(stage));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    if (!gl.getShaderParameter(shader, gl.COMPILE_STATUS))
      throw new SyntaxError(gl.getShaderInfoLog(shader) ?? "");
    gl.attachShader(program, shader);
    gl.deleteShader(shader);
  }
  gl.linkProgram(program);
  if (!gl.getProgramParameter(program, gl.LINK_STATUS))
    throw new SyntaxError(gl.getProgramInfoLog(program) ?? "");
  gl.useProgram(program);
  return program;
}

/**
 * @param {number} width
 * @param {number} height
 * @param {Float32Array | null} texels
 */
function floatTexture(width, height, texels) {
  const texture = gl.createTexture();
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
  gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
  gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, width, height, 0, gl.RGBA, gl.FLOAT, texels);
  return texture;
}

/**
 * Draws the current program and reads the texels, bottom row first.
 * @param {number} width
 * @param {number} height
 * @param {WebGLTexture | null} input
 */
function draw(width, height, input) {
  const [target, framebuffer] = [floatTexture(width, height, null), gl.createFramebuffer()];
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferTexture2D(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.TEXTURE_2D, target, 0);
  gl.bindTexture(gl.TEXTURE_2D, input);
  gl.viewport(0, 0, width, height);
  gl.drawArrays(gl.TRIANGLES, 0, 3);
  const texels = new Float32Array(4 * width * height);
  gl.readPixels(0, 0, width, height, gl.RGBA, gl.FLOAT, texels);
  gl.deleteFramebuffer(framebuffer);
  gl.deleteTexture(target);
  const error = gl.getError();
  if (error !== gl.NO_ERROR) throw new Error(`WebGL error ${error}`);
  return texels;
}

/**
 * Each point takes `groups` texels, of four channels each.
 * @param {Job} job
 * @param {number} groups
 */
function harness({ glsl, prefix, channels }, groups) {
  const padded = Array.from({ length: 4 * groups }, (_, index) => channels[index] ?? "0.0");
  return `#version 300 es
${glsl}
layout(std140) uniform Block { ${prefix}_Params params; };
uniform highp sampler2D points;
uniform float time;
uniform vec2 pixel;
out vec4 texel;
void main() {
  int index = int(gl_FragCoord.y) * ${ROW} + int(gl_FragCoord.x), point = index / ${groups}, first = 4 * (index % ${groups});
  vec3 p = texelFetch(points, ivec2(point % ${ROW}, point / ${ROW}), 0).xyz, dx = vec3(pixel.x, 0, 0), dy = vec3(0, pixel.y, 0);
  ${prefix}_Output result = ${prefix}_evaluate(${prefix}_Input(p.xy, p, vec3(0, 0, 1), time, dx.xy, dy.xy, dx, dy), params);
  float channels[] = float[](${padded.join(", ")});
  texel = vec4(channels[first], channels[first + 1], channels[first + 2], channels[first + 3]);
}`;
}

/**
 * @param {WebGLProgram} program
 * @param {Run} run
 * @param {number} channels
 */
function sample(program, { params, points, time = 0, pixel = [0, 0] }, channels) {
  const groups = Math.ceil(channels / 4);
  const rows = Math.max(1, Math.ceil(points.length / ROW));
  const coordinates = new Float32Array(4 * ROW * rows);
  points.forEach((point, index) => coordinates.set(point, 4 * index));
  const [input, buffer] = [floatTexture(ROW, rows, coordinates), gl.createBuffer()];
  gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, buffer);
  gl.bufferData(gl.UNIFORM_BUFFER, new Uint8Array(params), gl.STATIC_DRAW);
  gl.uniform1f(gl.getUniformLocation(program, "time"), time);
  gl.uniform2fv(gl.getUniformLocation(program, "pixel"), pixel);
  const texels = draw(ROW, Math.max(1, Math.ceil((points.length * groups) / ROW)), input);
  gl.deleteTexture(input);
  gl.deleteBuffer(buffer);
  return points.flatMap((_, index) => [
    ...texels.subarray(4 * groups * index, 4 * groups * index + channels),
  ]);
}

/** @param {Job} job */
export function evaluate(job) {
  try {
    const program = link(harness(job, Math.ceil(job.channels.length / 4)));
    const runs = job.runs.map((run) => sample(program, run, job.channels.length));
    gl.deleteProgram(program);
    return { runs };
  } catch (error) {
    if (error instanceof SyntaxError) return { error: error.message };
    throw error;
  }
}

/**
 * Draws a `mainImage` as Shadertoy would, and returns RGBA from 0 to 255, top row first.
 * @param {string} source
 * @param {number} width
 * @param {number} height
 * @param {number} time
 */
export function shadertoy(source, width, height, time) {
  const program = link(`#version 300 es
precision highp float;
uniform vec3 iResolution;
uniform float iTime;
${source}
out vec4 texel;
void main() { mainImage(texel, vec2(gl_FragCoord.x, iResolution.y - gl_FragCoord.y)); }`);
  gl.uniform3f(gl.getUniformLocation(program, "iResolution"), width, height, 1);
  gl.uniform1f(gl.getUniformLocation(program, "iTime"), time);
  return Array.from(draw(width, height, null), (value) => Math.round(255 * value));
}
