// The page in examples/three.

import assert from "node:assert/strict";
import { test } from "node:test";
import "../../examples/three/build.js";
import { launch } from "./chromium.js";

test("the example draws, its clouds move, and its controls change the materials", async (t) => {
  const browser = await launch();
  t.after(() => browser.close());
  const page = await browser.open("/examples/three/index.html", (blank) =>
    // The test draws each frame itself, at a time of its choosing.
    blank.addInitScript(() => {
      window.requestAnimationFrame = (callback) => ((window.nextFrame = callback), 1);
    }),
  );
  const frame = (milliseconds) =>
    page.evaluate(
      (time) => (window.nextFrame(time), document.querySelector("canvas").toDataURL()),
      milliseconds,
    );

  const first = await frame(0);
  assert.ok(first === (await frame(0)));
  // The knot has then made one whole turn.
  assert.ok(first !== (await frame(8000 * Math.PI)));
  let before = first;
  for (const [name, value] of [
    ["stone.twist", "3"],
    ["log.early", "#ff0000"],
    ["clouds.coverage", "0.9"],
  ]) {
    await page.evaluate(
      ([input, text]) => {
        Object.assign(document.forms[0].elements[input], { value: text }).dispatchEvent(new Event("input"));
      },
      [name, value],
    );
    const after = await frame(0);
    assert.ok(after !== before, `${name} changed nothing`);
    before = after;
  }
  assert.deepEqual(browser.errors, []);
});
