// The page side of the browser benchmarks.

import * as THREE from "three";
import { gl, link } from "../../../tests/browser/webgl.js";

export const driver = () =>
  gl.getParameter(gl.getExtension("WEBGL_debug_renderer_info")?.UNMASKED_RENDERER_WEBGL ?? gl.RENDERER);

/**
 * The milliseconds until what `draw` asks for is drawn. Reading a pixel is the way to wait for that.
 * @param {WebGLRenderingContext | WebGL2RenderingContext} context
 * @param {() => void} draw
 */
function timed(context, draw) {
  const start = performance.now();
  draw();
  context.readPixels(0, 0, 1, 1, context.RGBA, context.UNSIGNED_BYTE, new Uint8Array(4));
  return performance.now() - start;
}

/**
 * The best time of each fragment shader over a square, in turns. Each has a uniform `scale`.
 * @param {string[]} fragments
 * @param {{ size: number, scale: number, runs: number }} options
 */
export function race(fragments, { size, scale, runs }) {
  const [target, framebuffer] = [gl.createRenderbuffer(), gl.createFramebuffer()];
  gl.bindRenderbuffer(gl.RENDERBUFFER, target);
  gl.renderbufferStorage(gl.RENDERBUFFER, gl.RGBA8, size, size);
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  gl.framebufferRenderbuffer(gl.FRAMEBUFFER, gl.COLOR_ATTACHMENT0, gl.RENDERBUFFER, target);
  gl.viewport(0, 0, size, size);
  const [programs, best] = [fragments.map(link), fragments.map(() => Infinity)];
  // The first run compiles, and so is never the best.
  for (let run = 0; run <= runs; run++) {
    programs.forEach((program, index) => {
      gl.useProgram(program);
      gl.uniform1f(gl.getUniformLocation(program, "scale"), scale);
      const time = timed(gl, () => gl.drawArrays(gl.TRIANGLES, 0, 3));
      best[index] = Math.min(best[index], time);
    });
  }
  gl.deleteFramebuffer(framebuffer);
  gl.deleteRenderbuffer(target);
  return best;
}

/** @type {THREE.WebGLRenderer | undefined} */
let renderer;

/**
 * The time of the first frame of a ball that casts a shadow. The picture is so small that this is
 * nearly all compiling.
 * @param {string} [module] The URL of a generated module; without one, the material is the stock one.
 */
export async function firstFrame(module) {
  const [ball, sun] = [new THREE.Mesh(new THREE.SphereGeometry()), new THREE.DirectionalLight()];
  const scene = new THREE.Scene().add(ball, sun, new THREE.AmbientLight());
  const camera = new THREE.PerspectiveCamera().translateZ(3);
  sun.position.set(2, 3, 3);
  sun.shadow.mapSize.set(32, 32);
  if (!renderer) {
    renderer = new THREE.WebGLRenderer();
    renderer.setSize(32, 32);
    renderer.shadowMap.enabled = true;
    // The driver's own start is no material's cost.
    timed(renderer.getContext(), () => renderer?.render(scene, camera));
  }
  [sun.castShadow, ball.castShadow, ball.receiveShadow] = [true, true, true];
  const material = module ? (await import(module)).createMaterial() : new THREE.MeshPhysicalMaterial();
  if (module) material.applyTo(ball);
  else ball.material = material;
  const time = timed(renderer.getContext(), () => renderer?.render(scene, camera));
  for (const owner of [material, ball.geometry, sun]) owner.dispose();
  return time;
}
