// Packs the npm package, and installs it in a new Vite project outside the checkout.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT } from "../browser/chromium.js";
import { PROGRAM } from "../browser/matgraph.js";

/** The tolerance of docs/npm.md. */
export const TOLERANCE = 1e-4;

export const PROJECT = realpathSync(mkdtempSync(join(tmpdir(), "matgraph app ")));
process.on("exit", () => rmSync(PROJECT, { recursive: true }));

/** @param {string} cwd @param {string[]} args */
const npm = (cwd, ...args) =>
  execFileSync("npm", args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] }).trim();

const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
const tools = ["vite", "three", "@types/three", "@rollup/plugin-yaml"].map(
  (name) => `${name}@${packages[`node_modules/${name}`].version}`,
);
cpSync(join(ROOT, "tests/npm/app"), PROJECT, { recursive: true });
cpSync(join(ROOT, "tests/browser/materials/confetti.png"), join(PROJECT, "materials/confetti.png"));
writeFileSync(join(PROJECT, "package.json"), '{ "type": "module" }');
const tarball = process.env.MATGRAPH_TARBALL ?? npm(ROOT, "run", "--silent", "pack");
npm(PROJECT, "install", "--prefer-offline", "--no-audit", "--no-fund", tarball, ...tools);

export const COMMAND = join(PROJECT, "node_modules/.bin/matgraph");

/**
 * Imports what the project would.
 * @param {string} name
 */
export const installed = (name) =>
  import(pathToFileURL(createRequire(join(PROJECT, "package.json")).resolve(name)).href);

/**
 * @param {string} program
 * @param {string[]} args
 */
export function run(program, args, cwd = PROJECT) {
  const { status, stdout, stderr } = spawnSync(program, args, { cwd, encoding: "utf8", maxBuffer: 1 << 28 });
  return { status, stdout, stderr };
}

/** @param {string} path */
export function readNpy(path) {
  const bytes = readFileSync(path);
  return new Float32Array(new Uint8Array(bytes.subarray(10 + bytes.readUInt16LE(8))).buffer);
}

/**
 * What the native command writes to a .npy file.
 * @param {string[]} args
 */
export function native(...args) {
  execFileSync(PROGRAM, [...args, "-o", "native.npy"], { cwd: PROJECT, stdio: "pipe" });
  return readNpy(join(PROJECT, "native.npy"));
}

/**
 * The error of each value, which is relative above 1.
 * @param {ArrayLike<number>} found
 * @param {ArrayLike<number>} expected
 */
export function errors(found, expected) {
  if (found.length !== expected.length) throw new Error(`${found.length} values, not ${expected.length}`);
  return Array.from(
    expected,
    (value, index) => Math.abs(found[index] - value) / Math.max(1, Math.abs(value)),
  );
}

/**
 * @param {ArrayLike<number>} found
 * @param {ArrayLike<number>} expected
 */
export function assertClose(found, expected) {
  const worst = errors(found, expected).reduce((a, b) => Math.max(a, b));
  if (!(worst <= TOLERANCE)) throw new Error(`a value is off by ${worst}`);
}
