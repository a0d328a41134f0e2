// Runs in the page during development, and gives the materials on screen their new shader.

/**
 * @typedef {Record<"createMaterial" | "createUnlitMaterial" | "bake", Function> & { manifest: any }} Module
 * @typedef {{ module: Module, materials: Set<[WeakRef<any>, Maker]>, isCopied: boolean }} State
 * @typedef {"createMaterial" | "createUnlitMaterial"} Maker
 */

/**
 * What the code that uses a material may rely on.
 * @param {Module} module
 */
const signature = ({ manifest }) =>
  JSON.stringify([manifest.params, manifest.outputs, manifest.loop], ["name", "kind", "type", "components"]);

/**
 * Makes a material one of the new kind. The parameters that the page has changed keep their values.
 * @param {any} material
 * @param {any} before A material with the old defaults.
 * @param {any} after One with the new.
 */
function upgrade(material, before, after) {
  Object.setPrototypeOf(material, Object.getPrototypeOf(after));
  for (const [name, value] of Object.entries(material.params)) {
    if (value.equals?.(before.params[name]) ?? value === before.params[name]) {
      material.params[name] = after.params[name];
    }
  }
  material.dispose();
  material.rebuild();
}

/**
 * The exports of a material's module, which keep track of what they are used for.
 * @param {{ data: { state?: State }, invalidate(): void } | undefined} hot
 * @param {Module} module
 * @param {import("../api/source.js").Source} source
 */
export function live(hot, module, source) {
  if (!hot) return { ...module, source };
  const state = (hot.data.state ??= { module, materials: new Set(), isCopied: false });
  if (state.isCopied || signature(module) !== signature(state.module)) {
    // Only running the importers again can bring those up to date.
    delete hot.data.state;
    hot.invalidate();
    return live(hot, module, source);
  }
  for (const entry of state.materials) {
    const [material, maker] = [entry[0].deref(), entry[1]];
    if (material) upgrade(material, state.module[maker](), module[maker]());
    else state.materials.delete(entry);
  }
  state.module = module;

  /**
   * @param {any} material
   * @param {Maker} maker
   */
  function track(material, maker) {
    state.materials.add([new WeakRef(material), maker]);
    const clone = () => track(Object.getPrototypeOf(material).clone.call(material), maker);
    return Object.defineProperty(material, "clone", { value: clone });
  }
  /** @param {Maker} maker */
  const tracked =
    (maker) =>
    (/** @type {unknown[]} */ ...args) =>
      track(state.module[maker](...args), maker);

  return {
    manifest: module.manifest,
    createMaterial: tracked("createMaterial"),
    createUnlitMaterial: tracked("createUnlitMaterial"),
    bake(/** @type {unknown[]} */ ...args) {
      state.isCopied = true;
      return state.module.bake(...args);
    },
    source: {
      path: source.path,
      get files() {
        state.isCopied = true;
        return source.files;
      },
    },
  };
}
