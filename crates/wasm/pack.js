// Builds the npm package in target/npm, and prints the path of its tarball.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const SOURCES = join(ROOT, "crates/wasm/package");
const TRIPLE = "wasm32-unknown-unknown";

const RUSTFLAGS = [
  "-Ctarget-feature=+simd128",
  // As much as the main thread of the native command has.
  `-Clink-arg=-zstack-size=${8 << 20}`,
  // The engine adds the code that it compiles to the table of functions.
  "-Clink-arg=--growable-table",
  // Panics name source files, and the package should not say where it was built.
  `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=cargo`,
];

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").ExecFileSyncOptions} [options]
 */
const run = (program, args, options) =>
  String(execFileSync(program, args, { cwd: ROOT, stdio: ["ignore", "pipe", "inherit"], ...options })).trim();

const metadata = JSON.parse(run("cargo", ["metadata", "--format-version=1", "--no-deps"]));
const OUT = join(metadata.target_directory, "npm");
const STAGE = join(OUT, "package");

/** Compiles the library and the command, and puts each where its wrapper imports it. */
function compile() {
  if (!existsSync(run("rustc", ["--print=target-libdir", `--target=${TRIPLE}`]))) {
    run("rustup", ["target", "add", TRIPLE]);
  }
  const shared = ["--locked", `--target-dir=${OUT}`];
  const products = "-p matgraph-wasm --lib -p matgraph --bin matgraph --no-default-features";
  const options = `--features=matgraph/commands --target=${TRIPLE} --profile=wasm`;
  const env = { ...process.env, CARGO_ENCODED_RUSTFLAGS: RUSTFLAGS.join("\x1f") };
  run("cargo", ["build", ...shared, ...`${products} ${options}`.split(" ")], { env });

  const bind = "-p matgraph-wasm --bin bind --features=bind --profile=tool".split(" ");
  for (const [folder, name] of Object.entries({ api: "matgraph_wasm", cli: "matgraph" })) {
    const module = join(OUT, TRIPLE, "wasm", `${name}.wasm`);
    run("cargo", ["run", "--quiet", ...shared, ...bind, "--", module, join(SOURCES, folder, "generated")]);
  }
}

/**
 * The types of any `.yaml` import: those of a material, with any names for its own.
 * @param {string} target
 */
async function clientTypes(target) {
  const { parse } = await import(pathToFileURL(join(STAGE, "api/index.js")).href);
  const { declarations } = await import(pathToFileURL(join(STAGE, "vite/module.js")).href);
  const { companion } = (await parse("outputs: { color: vec3(0) }")).compile(target);
  const loose = declarations(companion.slice(companion.indexOf("import ")))
    .replaceAll(/(interface Param\w+ \{\n)/g, "$1  [name: string]: any;\n")
    .replace(/OutputName = .*;/, "OutputName = string;")
    .replace("keyof Params", "string");
  return ["yaml", "yml"].map((extension) => `declare module "*.${extension}" {\n${loose}}\n`).join("\n");
}

async function stage() {
  rmSync(STAGE, { recursive: true, force: true });
  cpSync(SOURCES, STAGE, { recursive: true, filter: (path) => !/(\.gitignore|tsconfig\.json)$/.test(path) });
  cpSync(join(ROOT, "docs/npm.md"), join(STAGE, "README.md"));
  for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(join(ROOT, name), join(STAGE, name));

  const { version } = metadata.packages.find((/** @type {any} */ { name }) => name === "matgraph");
  const manifest = JSON.parse(readFileSync(join(SOURCES, "package.json"), "utf8"));
  writeFileSync(
    join(STAGE, "package.json"),
    JSON.stringify({ name: manifest.name, version, ...manifest }, null, 2),
  );

  // This checks the types too.
  const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
  run(process.execPath, [tsc, "--project", SOURCES, "--outDir", STAGE], { stdio: ["ignore", 2, 2] });
  writeFileSync(join(STAGE, "client.d.ts"), await clientTypes("three"));
  writeFileSync(join(STAGE, "client-webgpu.d.ts"), await clientTypes("three-webgpu"));
}

compile();
await stage();
// On Windows npm is a script, which only a shell can run.
console.log(join(OUT, String(execSync("npm pack --silent ./package", { cwd: OUT })).trim()));
