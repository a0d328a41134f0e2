// The shadertoy target draws what `render` puts in a PNG.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./chromium.js";
import { materialsIn, matgraph } from "./matgraph.js";

const [WIDTH, HEIGHT, TIME] = [160, 96, 5.5];
const out = mkdtempSync(join(tmpdir(), "matgraph-"));
let browser, page;

before(async () => {
  browser = await launch({ "/out/": out });
  page = await browser.open("/tests/browser/webgl.html");
});

after(async () => {
  await browser?.close();
  rmSync(out, { recursive: true });
});

// Shadertoy cannot load images.
const hasNoImages = ({ path }) =>
  !/^images:/m.test(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"));

const cases = [
  ...[...materialsIn("graphs"), ...materialsIn("tests/browser/materials")]
    .filter(hasNoImages)
    .map(({ path }) => [path]),
  ["graphs/mountains.yaml", "--output", "normal"],
  ["graphs/marble.yaml", "--output", "band", "--set", "twist=1"],
  ["graphs/log.yaml", "--z", "0.75"],
];

cases.forEach((args, index) => {
  test(`shadertoy matches the PNG of ${args.join(" ")}`, async () => {
    matgraph(
      "render",
      ...args,
      "--size",
      `${WIDTH}x${HEIGHT}`,
      "--time",
      `${TIME}`,
      "-o",
      join(out, `${index}.png`),
    );
    const source = matgraph("compile", ...args, "--target", "shadertoy");
    const share = await page.evaluate(
      async ([text, width, height, time, name]) => {
        const { agreement, png } = await import("/tests/browser/stage.js");
        return agreement(
          { width, height, data: window.shadertoy(text, width, height, time) },
          await png(name),
          1,
        );
      },
      [source, WIDTH, HEIGHT, TIME, index],
    );
    assert.deepEqual(browser.errors, []);
    assert.ok(share >= 0.999, `only ${share} of the pixels are within one level`);
  });
});
