// `schema`, read by the validator that editors' tools use; `graph`; and `completions`.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { parse } from "yaml";
import { launch, ROOT } from "./chromium.js";
import { materialsIn, matgraph } from "./matgraph.js";

test("the schema accepts every bundled material, and finds mistakes", () => {
  const validate = new Ajv({ strictTypes: false, keywords: ["markdownDescription"] }).compile(
    JSON.parse(matgraph("schema")),
  );
  for (const { path } of materialsIn("graphs")) {
    const isValid = validate(parse(readFileSync(join(ROOT, path), "utf8"), { merge: true }));
    assert.ok(isValid, `${path}: ${JSON.stringify(validate.errors)}`);
  }
  for (const mistake of [
    "output: {}",
    "params: { a: { min: 0 } }",
    "nodes: { a: { op: fbm } }",
    "nodes: { a: { op: fbm, p: uv, octave: 3 } }",
    "nodes: { a: { op: abs, x: { op: fbm, p: uv, octaves: 99 } } }",
    "functions: { f: { inputs: { p: vec2 } } }",
  ]) {
    assert.ok(!validate(parse(mistake)), mistake);
  }
});

test("the SVG and the DOT have the same graph, and no cards overlap", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.open("/tests/browser/webgl.html");
  for (const path of ["graphs/wood.yaml", "graphs/brick.yaml", "tests/browser/materials/kinds.yaml"]) {
    const { corners, wires } = await page.evaluate(
      (text) => {
        const svg = new DOMParser().parseFromString(text, "image/svg+xml");
        if (svg.querySelector("parsererror, script")) throw new Error("the SVG is not well formed");
        const matrices = [...svg.querySelectorAll("g")].map((card) => card.transform.baseVal[0].matrix);
        return { corners: matrices.map(({ e, f }) => [e, f]), wires: svg.querySelectorAll("path").length };
      },
      matgraph("graph", path),
    );
    const dot = matgraph("graph", path, "--format", "dot");
    assert.equal(corners.length, dot.match(/\[label=/g).length);
    const edges = [...dot.matchAll(/n(\d+) -> n(\d+)/g)];
    assert.equal(wires, edges.length);
    for (const [, from, to] of edges) assert.ok(corners[from][1] < corners[to][1], `${path}: a wire runs up`);
    for (const [x, y] of corners) {
      const near = corners.filter((other) => Math.abs(other[0] - x) < 112 && Math.abs(other[1] - y) < 124);
      assert.equal(near.length, 1, `${path}: cards overlap`);
    }
  }
});

test("bash completes a command", () => {
  const ask = "COMP_WORDS=(matgraph prev); COMP_CWORD=1; _matgraph matgraph prev matgraph; echo $COMPREPLY";
  const input = `${matgraph("completions", "bash")}\n${ask}`;
  assert.equal(execFileSync("bash", { input, encoding: "utf8" }), "preview\n");
});
