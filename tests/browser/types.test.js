// The declarations beside a module accept right use and refuse wrong use.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "./chromium.js";
import { matgraph } from "./matgraph.js";

const usage = (three, renderer) => `
import * as THREE from "${three}";
import { bake, createMaterial, createUnlitMaterial } from "./kinds.js";

const material = createMaterial({ tint1: "#ff8800", shift: [1, 2] }, { clearcoat: 1, time: 2 });
material.params.tint1 = 0xff8800;
material.params.tint1.offsetHSL(0.1, 0, 0);
material.params = { filter: false };
material.clone().params.shift.x = material.time + material.roughness;
createUnlitMaterial().applyTo(new THREE.Mesh(undefined, material));
export const map: THREE.Texture = bake(new THREE.${renderer}(), material, { output: "color" }).texture;
// @ts-expect-error
material.params.missing = 1;
// @ts-expect-error
createMaterial({ shift: [1, 2, 3] });
// @ts-expect-error
bake(new THREE.${renderer}(), material, { output: "height" });
`;

for (const [target, three, renderer] of [
  ["three", "three", "WebGLRenderer"],
  ["three-webgpu", "three/webgpu", "WebGPURenderer"],
]) {
  test(`the declarations of ${target} type-check`, (t) => {
    const cwd = mkdtempSync(join(tmpdir(), "matgraph-"));
    t.after(() => rmSync(cwd, { recursive: true }));
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"), "junction");
    matgraph(
      "compile",
      "tests/browser/materials/kinds.yaml",
      "--target",
      target,
      "-o",
      join(cwd, "kinds.js"),
    );
    writeFileSync(join(cwd, "usage.ts"), usage(three, renderer));
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const { status, stdout } = spawnSync(
      process.execPath,
      [tsc, "--noEmit", "--strict", "--module", "preserve", "usage.ts"],
      { cwd, encoding: "utf8" },
    );
    assert.equal(status, 0, stdout);
  });
}
