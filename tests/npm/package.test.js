// One process runs them all, so that the package is packed and installed once.

export * from "./command.test.js";
export * from "./api.test.js";
export * from "./compiled.test.js";
export * from "./vite.test.js";
