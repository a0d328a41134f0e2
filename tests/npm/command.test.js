// The command of the package beside the native one.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { PROGRAM } from "../browser/matgraph.js";
import { COMMAND, PROJECT, assertClose, native, readNpy, run } from "./project.js";

/** A new folder with the materials of the project, and a broken one. */
function folder() {
  const path = fs.mkdtempSync(join(PROJECT, "command-"));
  fs.cpSync(join(PROJECT, "materials"), path, { recursive: true });
  fs.writeFileSync(join(path, "bad é.yaml"), "import: [none.yaml]\noutputs:\n  color: fmb(uv)\n");
  fs.writeFileSync(join(path, "ramp.yaml"), "outputs:\n  color: vec3(uv, 0.5)\n");
  fs.writeFileSync(join(path, "points.csv"), "0.25,0.5\n1,2\n");
  return path;
}

const contents = (path) =>
  fs
    .readdirSync(path, { recursive: true })
    .filter((name) => fs.statSync(join(path, name)).isFile())
    .toSorted()
    .map((name) => [name, fs.readFileSync(join(path, name), "latin1")]);

test("commands say, write and return what the native ones do", () => {
  const commands = [
    [0, "--help"],
    [0, "--version"],
    [0, "render --help"],
    [2, "compile ground.yaml"],
    [2, "compile ground.yaml -t wgsl -o hills.yaml"],
    [0, "new"],
    [0, "new marble"],
    [1, "new marble"],
    [0, "check marble.yaml ground.yaml"],
    [1, "check bad_é.yaml missing.yaml"],
    [1, "check bad_é.yaml --json"],
    [0, "compile ground.yaml -t three -o ground.js --set tint=#336699"],
    [0, "compile marble.yaml -t shadertoy"],
    [1, "compile marble.yaml -t glsl -o no/folder.glsl"],
    [0, "cost ramp.yaml --size 8"],
    [0, "sample ramp.yaml --points points.csv --gradient"],
    [0, "sample ramp.yaml --at -1,2 -o samples.npy --json"],
    ...["png", "exr", "npy", "ktx2"].map((format) => [0, `render ramp.yaml --size 128 -o ramp.${format}`]),
    [0, "render ramp.yaml --size 16 --frames 2 --threads 2 -o frame##.png"],
    [0, "bake ramp.yaml --size 64 -o maps"],
    [0, "bake ramp.yaml --size 64 -o maps"],
    [0, "graph ramp.yaml"],
    [0, "nodes fbm"],
  ];
  const [ours, theirs] = [folder(), folder()];
  for (const [status, line] of commands) {
    const args = line.split(" ").map((word) => word.replace("_", " "));
    const expected = run(PROGRAM, args, theirs);
    assert.equal(expected.status, status, `${line}\n${expected.stderr}`);
    assert.deepEqual(run(COMMAND, args, ours), expected, line);
  }
  assert.deepEqual(contents(ours), contents(theirs));
});

test("npx renders noise as the native command does", () => {
  const args = ["render", "materials/ground.yaml", "--output", "height", "--size", "200x100"];
  assert.equal(run("npx", ["--no", "matgraph", ...args, "-o", "ours.npy"]).status, 0);
  assertClose(readNpy(join(PROJECT, "ours.npy")), native(...args));
});

test("the slow commands run, and those that cannot say why", () => {
  const cwd = folder();
  for (const line of [
    "bench ground.yaml --size 16",
    "render ground.yaml --size 32 --lit sphere -o lit.png",
  ]) {
    assert.equal(run(COMMAND, line.split(" "), cwd).status, 0, line);
  }
  for (const line of [
    "preview ramp.yaml --port 0",
    "diff ramp.yaml",
    "sample ramp.yaml --at 0,0 --backend gpu",
  ]) {
    const { status, stderr } = run(COMMAND, line.split(" "), cwd);
    assert.equal(status, 1);
    assert.match(stderr, /needs the native matgraph/);
  }
});

test("a write keeps links and permissions, and spares a read-only file", () => {
  const cwd = folder();
  const compile = (out) => run(COMMAND, ["compile", "ramp.yaml", "-t", "glsl", "-o", out], cwd);
  fs.writeFileSync(join(cwd, "private.glsl"), "old", { mode: 0o600 });
  fs.writeFileSync(join(cwd, "locked.glsl"), "old", { mode: 0o444 });
  fs.symlinkSync("private.glsl", join(cwd, "link.glsl"));
  assert.equal(compile("link.glsl").status, 0);
  assert.match(fs.readFileSync(join(cwd, "private.glsl"), "utf8"), /ramp_evaluate/);
  assert.equal(fs.statSync(join(cwd, "private.glsl")).mode & 0o777, 0o600);
  assert.match(compile("locked.glsl").stderr, /read-only/);
});

test("an interrupt leaves every file as it was", async () => {
  const cwd = folder();
  fs.writeFileSync(join(cwd, "big.png"), "old");
  const before = contents(cwd);
  const args = "render ground.yaml --output height --size 16384 --samples 16 -o big.png";
  const child = spawn(COMMAND, args.split(" "), { cwd, stdio: "ignore" });
  const exited = once(child, "exit");
  while (fs.readdirSync(cwd).length === before.length && child.exitCode === null) await setTimeout(10);
  child.kill("SIGINT");
  assert.deepEqual(await exited, [130, null]);
  assert.deepEqual(contents(cwd), before);
});

test("long output passes whole through a slow pipe, and a closed one is no error", () => {
  const through = (reader) => run("bash", ["-o", "pipefail", "-c", `"$0" schema | ${reader}`, COMMAND]);
  assert.deepEqual(through("(sleep 1; cat)"), run(PROGRAM, ["schema"]));
  assert.deepEqual(through("head -n 1"), { status: 0, stdout: "{\n", stderr: "" });
});
