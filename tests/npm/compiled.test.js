// The code that a busy evaluator compiles, beside the interpreter that it starts with.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../browser/chromium.js";
import { matgraph, materialsIn } from "../browser/matgraph.js";
import { installed } from "./project.js";

const { load, parse } = await installed("matgraph");

const ORDINARY = Array.from({ length: 3 * 70 }, (_, index) => ((index * index * 0.618034) % 3) - 1);
const EXTREME = [0, -0, 1, -1, 0.5, 1e-30, 3e9, -3e9, 1e30].flatMap((x) => [x, x, x, x, 0.3, -x]);
const POINTS = Float32Array.from([...ORDINARY, ...EXTREME]);
/** Back ends may differ at these, as docs/numerics.md says. */
const OVERFLOWING = [3e38, 3e38, Infinity, 0, 0, -Infinity, NaN, NaN];

/** Every kind of query. The grid has whole strips of columns, and a part of one. */
const answers = (evaluator) => ({
  points: evaluator.points(POINTS, 3),
  lone: Array.from({ length: POINTS.length / 3 }, (_, index) =>
    evaluator.channelsAt(...POINTS.subarray(3 * index, 3 * index + 3)),
  ),
  grid: evaluator.grid({ width: 37, height: 8 }),
});

/** Asks for enough samples to be compiled. */
function warm(evaluator) {
  for (let call = 0; call < 4096; call++) evaluator.at(0, 0);
  return evaluator;
}

/** Counts the modules that are made from now on. */
const modules = (t) => t.mock.method(WebAssembly, "Module").mock;

function assertCompilesAlike(evaluator, made, name) {
  made.resetCalls();
  const interpreted = answers(evaluator);
  assert.equal(made.callCount(), 0, name);
  assert.deepEqual(answers(warm(evaluator)), interpreted, name);
  assert.ok(evaluator.points(OVERFLOWING, 2).every(Number.isFinite), name);
  assert.ok(made.callCount() > 0 && made.calls.every(({ error }) => !error), name);
}

test("compiled code gives the interpreter's bits, for every op and its gradient", async (t) => {
  const made = modules(t);
  // Images come from files, and are in the gallery.
  const ops = JSON.parse(matgraph("nodes", "--json")).ops.filter(({ group }) => group !== "Images");
  for (const example of ops.flatMap(({ examples }) => examples)) {
    const material = await parse(`nodes: { own: ${JSON.stringify(example)} }\noutputs: { value: 0 }`);
    assertCompilesAlike(material.evaluator("own"), made, example);
    // A gradient is along one of these.
    if (!(example.includes("uv") && example.includes("position"))) {
      assertCompilesAlike(material.evaluator("own", { gradient: true }), made, example);
    }
    material.dispose();
  }
});

test("compiled code gives the interpreter's bits, for the gallery", async (t) => {
  const made = modules(t);
  for (const { name, path } of materialsIn("graphs")) {
    const material = await load(join(ROOT, path));
    assertCompilesAlike(material.evaluator([...material.outputs]), made, name);
    material.dispose();
  }
});

test("a host that refuses modules gets the same values", async (t) => {
  const evaluator = (await parse("outputs: { value: fbm(uv) }")).evaluator();
  const [interpreted, made] = [answers(evaluator), modules(t)];
  made.mockImplementation(function () {
    throw new RangeError("too large for this thread");
  });
  assert.deepEqual(answers(warm(evaluator)), interpreted);
  assert.ok(made.callCount() > 0);
});

test("evaluators keep their own code as others come and go, in a table that stays small", async (t) => {
  const material = await parse("outputs: { value: uv.x + time }");
  const other = warm((await parse("outputs: { value: 3 * uv.x }")).evaluator());
  const grown = t.mock.method(WebAssembly.Table.prototype, "grow").mock;
  for (let frame = 0; frame < 50; frame++) {
    material.time = frame;
    assert.deepEqual([warm(material.evaluator()).at(2, 0), other.at(2, 0)], [2 + frame, 6]);
  }
  assert.ok(grown.callCount() <= 1);
});

test("only a change that an evaluator reads has it start again", async (t) => {
  const material = await parse("params: { a: 2, b: 3 }\noutputs: { height: a * uv.x, value: b * time }");
  const [ground, made] = [warm(material.evaluator("height")), modules(t)];
  Object.assign(material, { time: 1, params: { b: 4 } });
  assert.deepEqual([warm(ground).at(1, 0), made.callCount()], [2, 0]);
  material.params.a = 5;
  assert.deepEqual([ground.at(1, 0), made.callCount()], [5, 0]);
  assert.deepEqual([warm(ground).at(1, 0), made.callCount()], [5, 1]);
});

test("past the limit on modules, the rest of a material is interpreted", async (t) => {
  const links = Array.from({ length: 1200 }, (_, index) => `  n${index + 1}: fbm(uv + 0.1 * n${index})`);
  const material = await parse(`nodes:\n  n0: uv.x\n${links.join("\n")}\noutputs: { value: n1200 }`);
  t.after(() => material.dispose());
  const evaluator = material.evaluator();
  const [interpreted, made] = [evaluator.points(POINTS, 3), modules(t)];
  assert.deepEqual(warm(evaluator).points(POINTS, 3), interpreted);
  assert.ok(made.callCount() > 1900 && made.callCount() <= 2048, `${made.callCount()} modules`);
});
