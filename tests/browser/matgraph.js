// Builds the command line and runs it.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { ROOT } from "./chromium.js";

function build() {
  const args = ["build", "--quiet", "--bin", "matgraph", "--message-format=json-render-diagnostics"];
  const log = execFileSync("cargo", args, {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: 1 << 26,
    stdio: ["ignore", "pipe", "inherit"],
  });
  return log
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).executable)
    .findLast(Boolean);
}

export const PROGRAM = process.env.MATGRAPH ?? build();

/** @param {string[]} args */
export const matgraph = (...args) =>
  execFileSync(PROGRAM, args, { cwd: ROOT, encoding: "utf8", stdio: "pipe" });

/**
 * The name and path of each material in a folder of the repository.
 * @param {string} folder
 */
export const materialsIn = (folder) =>
  readdirSync(join(ROOT, folder))
    .filter((file) => file.endsWith(".yaml"))
    .map((file) => ({ name: basename(file, ".yaml"), path: join(folder, file) }));
