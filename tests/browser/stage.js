// The page side of the three.js tests: a renderer, a few scenes, and pictures to compare.

/** @typedef {{ width: number, height: number, data: ArrayLike<number> }} Picture */

export const SIZE = 128;

/** Programs and pipelines that the browser has been asked to make. */
let compiled = 0;
for (const [owner, method] of [
  ["WebGL2RenderingContext", "linkProgram"],
  ["GPUDevice", "createRenderPipeline"],
  ["GPUDevice", "createRenderPipelineAsync"],
]) {
  const { prototype } = Reflect.get(window, owner);
  const original = prototype[method];
  prototype[method] = function (/** @type {unknown[]} */ ...args) {
    compiled += 1;
    return original.apply(this, args);
  };
}

/** @param {HTMLCanvasElement | HTMLImageElement} source */
function capture(source) {
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(source.width, source.height).getContext("2d")
  );
  context.drawImage(source, 0, 0);
  return context.getImageData(0, 0, source.width, source.height);
}

/** @param {string} name A PNG that the test has rendered. */
export async function png(name) {
  const image = Object.assign(new Image(), { src: `/out/${name}.png` });
  await image.decode();
  return capture(image);
}

/**
 * The share of pixels whose red, green and blue are all within `levels`.
 * @param {Picture} a
 * @param {Picture} b
 */
export function agreement(a, b, levels = 2) {
  let close = 0;
  for (let index = 0; index < a.data.length; index += 4) {
    close += Number(
      [0, 1, 2].every((channel) => Math.abs(a.data[index + channel] - b.data[index + channel]) <= levels),
    );
  }
  return close / (a.width * a.height);
}

/** @param {"webgl" | "webgpu" | "fallback"} backend The last is WebGPURenderer on WebGL2. */
export async function createStage(backend) {
  /** @type {any} */
  const THREE = backend === "webgl" ? await import("three") : await import("three/webgpu");
  const renderer =
    backend === "webgl"
      ? new THREE.WebGLRenderer()
      : await new THREE.WebGPURenderer({ forceWebGL: backend === "fallback" }).init();
  const ran = renderer.isWebGLRenderer ? "webgl" : renderer.backend.isWebGPUBackend ? "webgpu" : "fallback";
  if (ran !== backend) throw new Error(`asked for ${backend}, but got ${ran}`);
  renderer.setSize(SIZE, SIZE);
  renderer.shadowMap.enabled = true;

  /** It sees the unit square. */
  const camera = new THREE.OrthographicCamera(0, 1, 1, 0, 0.1, 10);
  camera.position.z = 3;
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(-2, 3, 3);
  const scene = new THREE.Scene().add(sun, new THREE.AmbientLight(0xffffff, 0.6));
  scene.background = new THREE.Color(0);
  const [plane, sphere] = [
    new THREE.PlaneGeometry(1, 1).translate(0.5, 0.5, 0),
    new THREE.SphereGeometry(0.45, 64, 32),
  ];

  return {
    THREE,
    renderer,
    scene,
    sun,
    agreement,
    png,
    compiled: () => compiled,
    /** @param {string} name */
    load: (name) => import(`/out/${name}.${backend === "webgl" ? "three" : "three-webgpu"}.js`),
    /** A mesh on which both `uv` and `position` are the unit square. @param {unknown} material */
    square: (material) => new THREE.Mesh(plane, material),
    /** @param {unknown} material */
    ball: (material) => new THREE.Mesh(sphere, material).translateX(0.5).translateY(0.5),
    /** @param {unknown[]} objects */
    async draw(...objects) {
      // WebGPURenderer updates shadows and skeletons once for each animation frame.
      await new Promise(requestAnimationFrame);
      scene.add(...objects);
      renderer.render(scene, camera);
      const picture = capture(renderer.domElement);
      scene.remove(...objects);
      return picture;
    },
    /** @param {string} name */
    async dataTexture(name) {
      const texture = await new THREE.TextureLoader().loadAsync(`/out/${name}.png`);
      return Object.assign(texture, { generateMipmaps: false, minFilter: THREE.LinearFilter });
    },
  };
}
