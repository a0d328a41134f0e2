// Draws libraries with WebGL2. Parameters travel in a uniform block, so they never compile anything.

import { sleep } from "./dom.js";
import { MESHES, VERTEX_PARTS } from "./meshes.js";
import { fragment, Mode, VERTEX } from "./shading.js";

/**
 * @import { Library } from "./api.js"
 * @import { Shape } from "./meshes.js"
 * @typedef {{ params: ArrayBuffer, time: number }} Bindings
 * @typedef {{ library: Library, channel: number }} Source One output of a library.
 * @typedef {{ mode: number, range: number[] }} Levels
 */

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** The material, its nodes, and room for the next version of either. */
const PROGRAMS_KEPT = 3;
/** The milliseconds between looks at a program that is compiling. */
const POLL = 5;

export class Gpu {
  /**
   * By their source, the last used last.
   * @type {Map<string, WebGLProgram>}
   */
  #programs = new Map();
  /** @type {Map<Shape, { array: WebGLVertexArrayObject, count: number }>} */
  #meshes = new Map();
  /** @type {Library["atlas"]} */
  #atlas = null;
  /** @type {WebGLSync | null} */
  #fence = null;
  #gl;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {() => void} redraw Called when the driver has dropped the picture.
   */
  constructor(canvas, redraw) {
    const gl = canvas.getContext("webgl2", { depth: false, preserveDrawingBuffer: true });
    if (!gl) throw new Error("this browser has no WebGL2");
    this.canvas = canvas;
    this.#gl = gl;
    this.#start();
    canvas.addEventListener("webglcontextlost", (event) => event.preventDefault());
    canvas.addEventListener("webglcontextrestored", () => {
      this.#start();
      redraw();
    });
  }

  #start() {
    const gl = this.#gl;
    this.#programs.clear();
    this.#meshes.clear();
    this.#atlas = this.#fence = null;
    gl.bindTexture(gl.TEXTURE_2D, gl.createTexture());
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, gl.createBuffer());
  }

  /**
   * Compiles a library while the page carries on, if the browser can. On Windows that takes seconds.
   * It throws the driver's log if there is no program.
   * @param {Library} library
   */
  async prepare(library) {
    if (this.#programs.has(library.source)) return;
    const [gl, { program, checked }] = [this.#gl, this.#link(library)];
    const done = gl.getExtension("KHR_parallel_shader_compile")?.COMPLETION_STATUS_KHR;
    // oxlint-disable-next-line no-await-in-loop, no-unmodified-loop-condition
    while (done && gl.getProgramParameter(program, done) === false) await sleep(POLL);
    this.#keep(library, checked());
  }

  /** @type {(library: Library, program: WebGLProgram) => WebGLProgram} */
  #keep(library, program) {
    this.#programs.delete(library.source);
    this.#programs.set(library.source, program);
    for (const [source, old] of [...this.#programs].slice(0, -PROGRAMS_KEPT)) {
      this.#gl.deleteProgram(old);
      this.#programs.delete(source);
    }
    return program;
  }

  /**
   * Starts to compile. `checked` waits for the end.
   * @param {Library} library
   */
  #link(library) {
    const gl = this.#gl;
    const program = gl.createProgram();
    const shaders = [gl.VERTEX_SHADER, gl.FRAGMENT_SHADER].flatMap((stage) => gl.createShader(stage) ?? []);
    shaders.forEach((shader, index) => {
      gl.shaderSource(shader, index === 0 ? VERTEX : fragment(library));
      gl.compileShader(shader);
      gl.attachShader(program, shader);
      gl.deleteShader(shader);
    });
    gl.linkProgram(program);
    function checked() {
      if (gl.getProgramParameter(program, gl.LINK_STATUS) || gl.isContextLost()) return program;
      const log = [...shaders.map((shader) => gl.getShaderInfoLog(shader)), gl.getProgramInfoLog(program)];
      gl.deleteProgram(program);
      throw new Error(`this browser's driver refused the shader\n${log.join("")}`);
    }
    return { program, checked };
  }

  /** @param {Library["atlas"]} atlas Its texels are runs of a count and four channels. */
  #upload(atlas) {
    if (!atlas || atlas.runs === this.#atlas?.runs) return;
    const [gl, { width, height }, runs] = [this.#gl, atlas, atob(atlas.runs)];
    const bytes = new Uint8Array(width * height * 4);
    for (let [run, at] = [0, 0]; run < runs.length; run += 5) {
      for (const end = at + 4 * runs.charCodeAt(run); at < end; at++)
        bytes[at] = runs.charCodeAt(run + 1 + (at % 4));
    }
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA8, width, height, 0, gl.RGBA, gl.UNSIGNED_BYTE, bytes);
    this.#atlas = atlas;
  }

  /** @param {Shape} shape */
  #draw(shape) {
    const gl = this.#gl;
    let mesh = this.#meshes.get(shape);
    if (!mesh) {
      const [floats, stride] = [new Float32Array(MESHES[shape]()), VERTEX_PARTS.reduce((a, b) => a + b)];
      this.#meshes.set(shape, (mesh = { array: gl.createVertexArray(), count: floats.length / stride }));
      gl.bindVertexArray(mesh.array);
      gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
      gl.bufferData(gl.ARRAY_BUFFER, floats, gl.STATIC_DRAW);
      VERTEX_PARTS.reduce((offset, size, location) => {
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, size, gl.FLOAT, false, stride * 4, offset * 4);
        return offset + size;
      }, 0);
    }
    gl.bindVertexArray(mesh.array);
    // The shapes are convex, so with back faces culled they need no depth test.
    if (shape === "plane") gl.disable(gl.CULL_FACE);
    else gl.enable(gl.CULL_FACE);
    gl.drawArrays(gl.TRIANGLES, 0, mesh.count);
    gl.deleteSync(this.#fence);
    this.#fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
  }

  /** Whether it is still drawing. Animation waits for it, or a slow GPU would fall ever further behind. */
  isBusy() {
    const gl = this.#gl;
    return this.#fence !== null && gl.getSyncParameter(this.#fence, gl.SYNC_STATUS) === gl.UNSIGNALED;
  }

  /**
   * Selects a program and its values, and gives a way to find its other uniforms.
   * @type {(library: Library, bindings: Bindings, mode: number) => (name: string) => WebGLUniformLocation | null}
   */
  #use(library, { params, time }, mode) {
    const gl = this.#gl;
    const program = this.#keep(library, this.#programs.get(library.source) ?? this.#link(library).checked());
    /** @param {string} name */
    const at = (name) => gl.getUniformLocation(program, name);
    gl.useProgram(program);
    this.#upload(library.atlas);
    gl.bufferData(gl.UNIFORM_BUFFER, params, gl.DYNAMIC_DRAW);
    gl.uniform1f(at("time"), time);
    gl.uniform1i(at("mode"), mode);
    return at;
  }

  /**
   * Empties the canvas, at this size.
   * @type {(width: number, height: number) => void}
   */
  clear(width, height) {
    if (this.canvas.width !== width || this.canvas.height !== height)
      Object.assign(this.canvas, { width, height });
    this.#gl.clear(this.#gl.COLOR_BUFFER_BIT);
  }

  /** @type {(library: Library, bindings: Bindings, shape: Shape, orbit: import("./camera.js").Orbit) => void} */
  lit(library, bindings, shape, orbit) {
    const [gl, { width, height }] = [this.#gl, this.canvas];
    const [at, { camera, to_view, eye }] = [
      this.#use(library, bindings, Mode.lit),
      orbit.uniforms(width, height),
    ];
    gl.uniformMatrix4fv(at("camera"), false, camera);
    gl.uniformMatrix3fv(at("to_view"), false, to_view);
    gl.uniform3fv(at("eye"), eye);
    gl.viewport(0, 0, width, height);
    this.#draw(shape);
  }

  /**
   * Draws into a box of pixels, whose bottom left corner shows the uv `origin`.
   * @param {Source} source
   * @param {Bindings} bindings
   * @param {Levels} levels
   * @param {{ box: number[], origin: number[], step: number, isTiled?: boolean }} view A step of 0 filters nothing.
   */
  flat(
    { library, channel },
    bindings,
    { mode, range },
    { box: [x, y, width, height], origin, step, isTiled },
  ) {
    const [gl, at] = [this.#gl, this.#use(library, bindings, mode)];
    gl.uniformMatrix4fv(at("camera"), false, IDENTITY);
    gl.uniform1i(at("channel"), channel);
    gl.uniform1i(at("is_tiled"), Number(isTiled ?? false));
    gl.uniform2fv(at("range"), range);
    gl.uniform2f(at("origin"), origin[0] - x * step, origin[1] - y * step);
    gl.uniform1f(at("pixel"), step);
    gl.viewport(x, y, width, height);
    this.#draw("flat");
  }

  /**
   * Four floats for each pixel of a square, row by row from the bottom.
   * @type {(source: Source, bindings: Bindings, side: number, origin: number[], step: number) => Float32Array}
   */
  read(source, bindings, side, origin, step) {
    const gl = this.#gl;
    if (!gl.getExtension("EXT_color_buffer_float")) throw new Error("this GPU cannot draw into floats");
    const [frame, store, floats] = [
      gl.createFramebuffer(),
      gl.createRenderbuffer(),
      new Float32Array(side * side * 4),
    ];
    try {
      gl.bindRenderbuffer(gl.RENDERBUFFER, store);
      gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA32F, side, side);
      gl.bindFramebuffer(gl.FRAMEBUFFER, frame);
      gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, store);
      this.flat(
        source,
        bindings,
        { mode: Mode.raw, range: [0, 1] },
        { box: [0, 0, side, side], origin, step },
      );
      gl.readPixels(0, 0, side, side, gl.RGBA, gl.FLOAT, floats);
      return floats;
    } finally {
      gl.deleteFramebuffer(frame);
      gl.deleteRenderbuffer(store);
    }
  }
}
