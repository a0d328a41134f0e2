// The project in tests/npm/app, built and served by Vite, in Chromium.

import assert from "node:assert/strict";
import { cpSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { ROOT, launch } from "../browser/chromium.js";
import { PROJECT, assertClose, installed, native, run } from "./project.js";

const vite = await installed("vite");
const { default: matgraph } = await installed("matgraph/vite");
const browser = await launch({ "/built/": join(PROJECT, "dist"), "/files/": PROJECT });
after(() => browser.close());

const [RED, GREEN, HALF] = [[255, 0, 0], [0, 255, 0], 188];

const build = (page, options) =>
  vite.build({
    root: PROJECT,
    base: "/built/",
    logLevel: "silent",
    build: { rollupOptions: { input: join(PROJECT, page) } },
    ...options,
  });

async function open(t, url) {
  const page = await browser.open(url);
  t.after(() => page.close());
  await page.waitForFunction(() => window.app);
  return page;
}

/** Starts the development server, and gives its address. */
async function serve(t, plugins = []) {
  const server = await vite.createServer({
    root: PROJECT,
    logLevel: "silent",
    plugins,
    server: { host: "127.0.0.1", port: 0 },
  });
  t.after(async () => {
    await server.close();
    cpSync(join(ROOT, "tests/npm/app/materials"), join(PROJECT, "materials"), { recursive: true });
    browser.errors.length = 0;
  });
  return (await server.listen()).resolvedUrls.local[0];
}

function edit(name, from, to) {
  const path = join(PROJECT, "materials", name);
  writeFileSync(path, readFileSync(path, "utf8").replace(from, to));
}

const shows = (page, color) =>
  page.waitForFunction((wanted) => window.app?.draw(window.app.unlit).join() === wanted, color.join(), {
    polling: 100,
  });

test("a build draws the material, leaves other YAML alone, and holds no compiler", async (t) => {
  await build("index.html");
  const assets = readdirSync(join(PROJECT, "dist/assets"));
  assert.equal(assets.length, 1);
  assert.doesNotMatch(
    readFileSync(join(PROJECT, "dist/assets", assets[0]), "utf8"),
    /WebAssembly|hills\.yaml/,
  );

  const page = await open(t, "/built/index.html");
  const [title, unlit, lit, stock] = await page.evaluate(() => [
    app.settings.heading,
    app.draw(app.unlit),
    app.draw(app.lit),
    app.draw(app.stock),
  ]);
  assert.deepEqual([title, unlit], ["Hills", RED]);
  assert.deepEqual(lit, stock);
  assert.deepEqual(browser.errors, []);
});

test("a built page samples what the native command does, and compiles at run time", async (t) => {
  await build("physics.html");
  for (const name of readdirSync(join(PROJECT, "dist/assets"))) {
    assert.ok(
      !readFileSync(join(PROJECT, "dist/assets", name)).includes(PROJECT),
      `${name} names the folder`,
    );
  }
  const page = await open(t, "/built/physics.html");
  for (const output of ["height", "spots"]) {
    const expected = native(
      "render",
      "materials/ground.yaml",
      "--output",
      output,
      "--size",
      "40",
      "--antialias",
      "off",
    );
    const found = await page.evaluate(async (name) => {
      const materials = [app.ground, await app.load("/files/materials/ground.yaml")];
      return materials.map((material) => [...material.evaluator(name).grid({ width: 40 })]);
    }, output);
    for (const values of found) assertClose(values, expected);
  }
  // A grid this large runs as compiled code.
  const large = ["materials/ground.yaml", "--output", "height", "--size", "400", "--antialias", "off"];
  const heights = await page.evaluate(() => [...app.ground.evaluator("height").grid({ width: 400 })]);
  assertClose(heights, native("render", ...large));
  const drawn = await page.evaluate(async () => {
    const material = await app.parse("outputs: { color: [0, 1, 0] }");
    return app.draw(material.three(app.THREE).createUnlitMaterial());
  });
  assert.deepEqual([drawn, browser.errors], [GREEN, []]);
});

test("a build fails at the place of an error", async (t) => {
  t.after(() => edit("hills.yaml", "fmb", "fbm"));
  edit("hills.yaml", "fbm", "fmb");
  await assert.rejects(build("index.html"), /hills\.yaml:4:19/);
});

test("an edit reaches the materials on the page without a reload, or else the overlay", async (t) => {
  const page = await open(t, await serve(t));
  await page.evaluate(() => (app.copy.params.tint = "#0000ff"));
  edit("ground.yaml", "#ff0000", "#00ff00");
  await shows(page, GREEN);
  edit("hills.yaml", "x * 1.0", "x * 0.5");
  await shows(page, [0, HALF, 0]);
  assert.deepEqual([await page.evaluate(() => app.draw(app.copy)), browser.errors], [[0, 0, HALF], []]);

  edit("hills.yaml", "fbm", "fmb");
  const overlay = page.locator("vite-error-overlay");
  assert.match(await overlay.locator(".file").innerText(), /hills\.yaml:4:19/);
  assert.match(await overlay.locator(".frame").innerText(), /did you mean `fbm`/);
  edit("hills.yaml", /fmb([^]*)0\.5/, "fbm$11.0");
  await shows(page, GREEN);
  await overlay.waitFor({ state: "detached" });

  // A new parameter changes what the page may rely on.
  edit("ground.yaml", /params:([^]*)dim\(1\)/, "params:\n  extra: 0.5$1extra");
  await shows(page, [0, HALF, 0]);
  assert.equal(await page.evaluate(() => app.copy.params.extra), 0.5);
});

test("an edit that follows another at once is not lost", async (t) => {
  // Like a formatter, this saves again as soon as the first edit has been compiled.
  const formatter = {
    name: "formatter",
    transform(code, id) {
      if (id.includes("ground.yaml") && code.includes("#0000ff")) edit("ground.yaml", "#0000ff", "#00ff00");
    },
  };
  const page = await open(t, await serve(t, [formatter]));
  edit("ground.yaml", "#ff0000", "#0000ff");
  await shows(page, GREEN);
});

test("an edit reaches a material of WebGPURenderer", async (t) => {
  process.env.TARGET = "three-webgpu";
  t.after(() => delete process.env.TARGET);
  const page = await open(t, `${await serve(t)}webgpu.html`);
  await page.evaluate(() => (app.unlit.params.tint = "#00ff00"));
  await shows(page, GREEN);
  edit("hills.yaml", "x * 1.0", "x * 0.5");
  await shows(page, [0, HALF, 0]);
});

test("physics follows an edit, and a page that began with a missing image recovers", async (t) => {
  const image = join(PROJECT, "materials/confetti.png");
  const bytes = readFileSync(image);
  rmSync(image);
  const page = await browser.open(`${await serve(t)}physics.html`);
  t.after(() => page.close());
  assert.match(await page.locator("vite-error-overlay .file").innerText(), /ground\.yaml:3:13/);
  writeFileSync(image, bytes);
  await page.waitForFunction(() => window.app);
  edit("hills.yaml", "0.2 * fbm(p)", "7 + 0 * p.x");
  await page.waitForFunction(() => window.app?.ground.evaluator("height").at(0, 0) === 7);
});

test("TypeScript knows any material, and with declarations each one exactly", async () => {
  const flags = "--noEmit --strict --module preserve --target es2023 --allowArbitraryExtensions usage.ts";
  const check = (...more) => {
    const tsc = join(ROOT, "node_modules/typescript/bin/tsc");
    const { status, stdout } = run(process.execPath, [tsc, ...flags.split(" "), ...more]);
    assert.equal(status, 0, stdout);
  };
  check("--types", "matgraph/client");
  await build("physics.html", { configFile: false, plugins: [matgraph({ declarations: true })] });
  writeFileSync(
    join(PROJECT, "exact.ts"),
    `import { createMaterial } from "./materials/ground.yaml";\n// @ts-expect-error\ncreateMaterial({ scael: 2 });`,
  );
  check("exact.ts", "--types", "matgraph/client");
});
