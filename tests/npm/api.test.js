// The library of the package in Node, beside the native command.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { Color, Vector2 } from "three";
import { ROOT } from "../browser/chromium.js";
import { matgraph, materialsIn } from "../browser/matgraph.js";
import { COMMAND, PROJECT, TOLERANCE, assertClose, errors, installed, native, run } from "./project.js";

const { MatgraphError, load, parse } = await installed("matgraph");
const GROUND = join(PROJECT, "materials/ground.yaml");
const API = join(PROJECT, "node_modules/matgraph/api");
const { currentMemory } = await import(pathToFileURL(join(API, "generated/matgraph.js")));
const megabytes = () => currentMemory().buffer.byteLength / 2 ** 20;

/** Points spread over the unit square or cube, which are also written to points.csv. */
function scatter(count, dimensions) {
  const steps = [0.8191725, 0.6710436, 0.5497005].slice(0, dimensions);
  const points = Array.from({ length: count }, (_, index) =>
    steps.map((step) => Math.fround(((index + 1) * step) % 1)),
  );
  writeFileSync(join(PROJECT, "points.csv"), points.join("\n"));
  return Float32Array.from(points.flat());
}

test("the WebAssembly that a page downloads stays under 1 MB gzipped", (t) => {
  const { length } = gzipSync(readFileSync(join(API, "generated/matgraph_bg.wasm")));
  t.diagnostic(`${length} bytes`);
  assert.ok(length < 1e6);
});

test("the gallery compiles to the same bytes, and samples to the same values", async (t) => {
  const [points, all] = [scatter(1000, 3), []];
  for (const { name, path } of materialsIn("graphs")) {
    const material = await load(join(ROOT, path));
    // These hold both languages and the manifest.
    for (const target of ["three", "three-webgpu"]) {
      assert.ok(
        material.compile(target).text === matgraph("compile", path, "-t", target),
        `${name} ${target}`,
      );
    }
    const own = errors(
      material.evaluator().points(points, 3),
      native("sample", join(ROOT, path), "--points", "points.csv"),
    );
    const share = own.filter((error) => error <= TOLERANCE).length / own.length;
    if (share < 1) t.diagnostic(`${name}: ${(100 * share).toFixed(2)}%, at most ${Math.max(...own)}`);
    all.push(...own);
  }
  const share = all.filter((error) => error <= TOLERANCE).length / all.length;
  t.diagnostic(`${(100 * share).toFixed(2)}% of values are within the tolerance`);
  assert.ok(share >= 0.99);
});

test("points, grids and gradients follow the parameters and the time", async () => {
  const material = await load(pathToFileURL(GROUND));
  const [height, sloped] = [material.evaluator("height"), material.evaluator("height", { gradient: true })];
  material.params.scale = 2;
  material.time = 0.5;
  const flags = [GROUND, "--set", "scale=2", "--time", "0.5", "--output", "height"];
  // More points and rows than pass through the instance at once.
  const points = scatter(5000, 2);
  const expected = native("sample", ...flags, "--points", "points.csv", "--gradient");
  assertClose(sloped.points(points, 2), expected);
  assertClose(sloped.points([...points], 2), expected);
  assertClose(sloped.points(Float64Array.from(points), 2, new Float32Array(expected.length)), expected);
  assertClose(sloped.channelsAt(points[0], points[1]), expected.subarray(0, 3));
  assertClose([height.at(points[2], points[3])], [expected[3]]);
  assertClose(
    height.grid({ width: 90, height: 150 }),
    native("render", ...flags, "--size", "90x150", "--antialias", "off"),
  );
  const [{ low, high }] = height.bounds([0, 0], [1, 1]);
  assert.ok(
    low > -0.21 && high < 0.21 && height.points(points, 2).every((value) => value >= low && value <= high),
  );
});

test("a grid of vertices reaches the edges of its region, from the top", async () => {
  const uv = (await parse("outputs: { at: uv }")).evaluator();
  const corners = uv.grid({ width: 3, height: 2, region: [-1, 0, 1, 4], vertices: true });
  assertClose(corners, [-1, 4, 0, 4, 1, 4, -1, 0, 0, 0, 1, 0]);
});

test("parameters take what a three.js material does", async () => {
  const material = await parse(`params: { tint: "#fff", shift: [0, 0], seed: 1, lit: true }
outputs: { color: "select(lit, tint, 0)", value: "noise(uv + shift, seed=seed)" }`);
  for (const tint of ["#808080", 0x808080, new Color("#808080"), [0.21586, 0.21586, 0.21586]]) {
    material.params = { tint: "#000" };
    material.params.tint = tint;
    assertClose(material.evaluator().channelsAt(0, 0), [0.21586, 0.21586, 0.21586]);
  }
  material.params = { tint: 0, shift: new Vector2(1e-7, 1e21), seed: 2 ** 32 - 1, lit: false };
  assert.deepEqual(
    { ...material.params },
    { tint: [0, 0, 0], shift: [1e-7, 1e21], seed: 2 ** 32 - 1, lit: false },
  );
  assert.throws(() => (material.params = { sead: 1 }), /did you mean `seed`/);
  assert.throws(() => (material.params.seed = NaN), MatgraphError);
  assert.throws(() => (material.params.shift[0] = 1), TypeError);
  assert.equal(material.params.seed, 2 ** 32 - 1);
});

test("faults are located, and bad arguments are named", async () => {
  await assert.rejects(parse("outputs:\n  color: fmb(uv)"), (error) => {
    const [{ line, column, hint }] = error.diagnostics;
    assert.deepEqual([error.name, line, column, hint], ["MatgraphError", 2, 10, "did you mean `fbm`?"]);
    return true;
  });
  await assert.rejects(load(join(PROJECT, "missing.yaml")), /cannot read .*missing.yaml/);
  await assert.rejects(load(PROJECT), /not a file/);
  const material = await load(GROUND);
  const height = material.evaluator("height");
  assert.throws(() => material.evaluator("hieght"), /did you mean `height`/);
  assert.throws(() => material.compile("hlsl"), /no target called `hlsl`/);
  assert.throws(() => (material.time = Infinity), /not a time/);
  assert.throws(() => height.points([1, 2, 3], 2), /3 coordinates/);
  assert.throws(
    () =>
      height.points(
        [
          [1, 2],
          [3, 4],
        ],
        2,
      ),
    /flat array/,
  );
  assert.throws(() => height.grid({ width: 4, out: new Float32Array(15) }), /length 16/);
  assert.throws(() => height.grid({ width: 65536 }), /too many/);
  assert.equal(height.points([], 2).length, 0);
});

test("text can import only the files that it is given", async () => {
  const hills = join(PROJECT, "materials/hills.yaml");
  const using = (path) => `import: [${JSON.stringify(path)}]\noutputs: { value: dim(2) }`;
  await assert.rejects(parse(using(hills)), /not among the files/);
  const material = await parse(using("./lib/../lib/hills.yaml"), { "lib/hills.yaml": readFileSync(hills) });
  assert.equal(material.evaluator().at(0, 0), 2);
});

test("long chains and the deepest nesting fit the stack", async () => {
  const links = Array.from({ length: 5000 }, (_, index) => `  n${index + 1}: sin(n${index}) + uv.y`);
  const nest = (depth, inner) => `${"sin(".repeat(depth)}${inner}${")".repeat(depth)}`;
  const calls = (count) => {
    const bodies = Array.from(
      { length: count },
      (_, index) => `  f${index + 1}: { inputs: { x: float }, result: f${index}(x) + x }`,
    );
    return `functions:\n  f0: { inputs: { x: float }, result: x }\n${bodies.join("\n")}\noutputs: { height: f${count}(uv.x) }`;
  };
  const deep = [
    `nodes:\n  n0: uv.x\n${links.join("\n")}\noutputs: { value: n5000 }`,
    `outputs: { height: ${nest(60, "uv.x")} }`,
    calls(50),
  ];
  for (const text of deep) {
    writeFileSync(join(PROJECT, "deep.yaml"), text);
    const material = await parse(text);
    assert.match(material.compile("glsl").text, /material_evaluate/);
    assertClose([material.evaluator().at(0.25, 0.5)], native("sample", "deep.yaml", "--at", "0.25,0.5"));
    assert.equal(run(COMMAND, ["compile", "deep.yaml", "-t", "wgsl"]).status, 0);
  }
  for (const text of [
    `outputs: { value: ${nest(20_000, "1")} }`,
    `outputs: ${"[".repeat(20_000)}`,
    calls(2000),
  ]) {
    await assert.rejects(parse(text), MatgraphError);
  }
});

test("materials outlive an exception that breaks the instance", async () => {
  const material = await load(GROUND);
  Object.assign(material, { params: { scale: 7 }, time: 3 });
  const height = material.evaluator("height");
  const [before, memory] = [height.at(0.3, 0.4), currentMemory()];
  // Like a panic, this leaves the instance without unwinding.
  const out = Object.assign(new Float32Array(1), { set: () => assert.fail("broken") });
  assert.throws(() => height.points([0, 0], 2, out), /broken/);
  assert.notEqual(currentMemory(), memory);
  assert.equal(height.at(0.3, 0.4), before);
});

test("memory stays bounded, whether or not materials are disposed of", async () => {
  const material = await load(GROUND);
  const frame = async (index) => {
    material.time = index;
    material.evaluator("height").grid({ width: 8 });
    await parse("outputs: { value: fmb(uv) }").catch(() => {});
    (await parse("outputs: { value: fbm(uv) }")).dispose();
  };
  await frame(0);
  const start = megabytes();
  for (let index = 0; index < 1000; index++) await frame(index);
  material.evaluator("height").grid({ width: 2048 });
  assert.ok(megabytes() - start < 2, `it grew by ${megabytes() - start} MiB`);

  // No finalizer can run in this loop, which never yields to the event loop.
  const heavy = `outputs: { value: 1 }\n#${" ".repeat(1 << 20)}`;
  for (let index = 0; index < 200; index++) await parse(heavy);
  assert.ok(megabytes() < 140);
  assert.ok(Math.abs(material.evaluator("height").at(0, 0)) < 0.2);
});
