/**
 * Turns a generated three.js module into its imports, and the body of a function that returns its
 * exports. No text of the material's author starts a line there.
 * @param {string} module
 */
export function unwrap(module) {
  const IMPORT = /\nimport [^\n]*/g;
  const code = module.replace(IMPORT, "").replaceAll("\nexport ", "\n");
  return {
    imports: module.match(IMPORT)?.join("") ?? "",
    body: `${code}\nreturn { createMaterial, createUnlitMaterial, bake, manifest };`,
  };
}
