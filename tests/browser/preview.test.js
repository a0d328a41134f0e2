// `matgraph preview`: its page in Chromium, and what its server refuses.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { launch } from "./chromium.js";
import { PROGRAM } from "./matgraph.js";

const MATERIAL = `# Comments and  spacing must survive.
description: <img src=x onerror=alert(1)>
import: [lib.yaml]
params:
  red:   { default: 0.0, min: 0, max: 1, doc: <b>bold</b> }  # é
  tint: '#0000ff'
nodes:
  ramp: uv.x * 4
  grain: fbm(uv * 3 + time)
outputs:
  color: tint + vec3(red, green(), 0)
  detail: grain + ramp
`;
const library = (green) => `functions:\n  green:\n    result: ${green}\n`;

const pages = [];
let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Previews `target` in a new folder that holds the material. */
async function serve(t, target = "m.yaml", port = 0) {
  const folder = mkdtempSync(join(tmpdir(), "matgraph-"));
  const path = (name) => join(folder, name);
  writeFileSync(path("m.yaml"), MATERIAL);
  writeFileSync(path("lib.yaml"), library(0));
  const child = spawn(PROGRAM, ["preview", target, "--port", String(port)], { cwd: folder });
  t.after(async () => {
    // A page that outlived its server would report that as an error.
    await Promise.all(pages.splice(0).map((page) => page.close()));
    child.kill();
    rmSync(folder, { recursive: true });
  });
  const log = child.stderr.toArray().then((chunks) => chunks.join(""));
  const [line] = await once(child.stdout, "data");
  return { child, log, path, url: new URL(String(line).match(/http:\S+/)[0]) };
}

/** Opens the page flat and paused, and counts the programs that it links. */
async function open(url) {
  const page = await browser.open(url.href, async (blank) => {
    await blank.emulateMedia({ reducedMotion: "reduce" });
    await blank.addInitScript(() => {
      const { linkProgram } = WebGL2RenderingContext.prototype;
      WebGL2RenderingContext.prototype.linkProgram = function (program) {
        window.links = (window.links ?? 0) + 1;
        linkProgram.call(this, program);
      };
    });
  });
  pages.push(page);
  page.setDefaultTimeout(60_000);
  await page.getByRole("button", { name: "Flat" }).click();
  return page;
}

/** Waits until the middle of a canvas has this colour. */
const shows = (page, color, canvas = page.locator("#stage")) =>
  canvas.evaluate(
    (source, wanted) =>
      new Promise((resolve, reject) => {
        const [copy, deadline] = [new OffscreenCanvas(1, 1), Date.now() + 60_000];
        const context = copy.getContext("2d", { willReadFrequently: true });
        (function look() {
          context.drawImage(source, -(source.width >> 1), -(source.height >> 1));
          const found = String(context.getImageData(0, 0, 1, 1).data.slice(0, 3));
          if (found === wanted) resolve();
          else if (Date.now() > deadline) reject(new Error(`it shows ${found}, not ${wanted}`));
          else setTimeout(look, 30);
        })();
      }),
    String(color),
  );

/** A question about a version that has just gone gets a 409, which the page expects and Chromium logs. */
const errorsAcrossEdits = () => browser.errors.splice(0).filter((error) => !error.includes("409"));

const card = (page, name) => page.locator(".card", { hasText: name });

/** Sends a request with any headers, which `fetch` would not. */
async function send(url, path, { body, ...headers } = {}) {
  const method = body ? "POST" : "GET";
  const outgoing = request(url, {
    path,
    method,
    headers: { "content-type": "application/json", ...headers },
  });
  const [response] = await once(outgoing.end(JSON.stringify(body)), "response");
  return { status: response.statusCode, text: Buffer.concat(await response.toArray()).toString() };
}

test("it loads, keeps text as text, and shows each node", async (t) => {
  const page = await open((await serve(t)).url);
  await shows(page, [0, 0, 255]);
  assert.equal(await page.textContent("#description"), "<img src=x onerror=alert(1)>");
  assert.equal(await page.textContent(".param p"), "<b>bold</b>");
  await shows(page, [0, 0, 255], card(page, "color").locator("canvas"));
  assert.deepEqual(await page.locator(".card .name").allTextContents(), ["ramp", "grain", "color", "detail"]);
  assert.equal(await page.locator("#sheet path").count(), 2);
  assert.match(await card(page, "ramp").textContent(), / to 4\.00/);
  assert.match(await card(page, "grain").textContent(), /5 noise/);

  await card(page, "ramp").click();
  await page.hover("#stage");
  const readout = await page.locator("#readout", { hasText: "ramp" }).textContent();
  const [, u, value] = readout.match(/uv (\S+), .* ramp (\S+)/).map(Number);
  assert.ok(Math.abs(u - 0.5) < 0.01 && Math.abs(value - 4 * u) < 0.001, readout);

  await card(page, "detail").click();
  await page.click("#compare");
  await page.locator("#verdict", { hasText: "; 0 of" }).waitFor();
  assert.deepEqual(browser.errors.splice(0), []);
});

test("the last version stays in use while the driver compiles the next", async (t) => {
  const { url, path } = await serve(t);
  const page = await open(url);
  await shows(page, [0, 0, 255], card(page, "color").locator("canvas"));
  await page.evaluate(() => {
    const [{ prototype }, COMPLETION_STATUS_KHR] = [WebGL2RenderingContext, 0x91b1];
    const { getExtension, getProgramParameter } = prototype;
    prototype.getExtension = function (name) {
      return name === "KHR_parallel_shader_compile"
        ? { COMPLETION_STATUS_KHR }
        : getExtension.call(this, name);
    };
    prototype.getProgramParameter = function (program, name) {
      if (name !== COMPLETION_STATUS_KHR) return getProgramParameter.call(this, program, name);
      return window.isCompiled ?? false;
    };
  });
  const links = await page.evaluate("links");
  writeFileSync(path("lib.yaml"), library(1));
  await page.locator("#status", { hasText: "Compiling" }).waitFor();
  await page.getByRole("slider", { name: "red" }).fill("1");
  await shows(page, [255, 0, 255]);

  await page.evaluate("isCompiled = true");
  await shows(page, [255, 255, 255]);
  await shows(page, [255, 255, 255], card(page, "color").locator("canvas"));
  assert.equal(await page.textContent("#status"), "Live");
  assert.equal(
    (await page.evaluate("links")) - links,
    2,
    "the nodes did not change, so they keep their program",
  );
  assert.deepEqual(errorsAcrossEdits(), []);
});

test("every shape, the orbit, tiling and time change the picture", async (t) => {
  const page = await open((await serve(t)).url);
  await shows(page, [0, 0, 255]);
  const seen = new Set();
  async function changes(what, action) {
    await action;
    const picture = await page.locator("#stage").evaluate(async (canvas) => {
      await new Promise(requestAnimationFrame);
      return canvas.toDataURL();
    });
    assert.ok(!seen.has(picture), `${what} changed nothing`);
    seen.add(picture);
  }
  for (const name of ["Sphere", "Cylinder", "Plane", "Cube"]) {
    await changes(name, page.getByRole("button", { name }).click());
  }
  const stage = page.locator("#stage");
  await changes("a drag", stage.dragTo(stage, { targetPosition: { x: 40, y: 40 } }));
  await changes("the wheel", stage.dispatchEvent("wheel", { deltaY: 200 }));
  await card(page, "grain").locator("text=5 noise").waitFor();
  await changes("the output", page.selectOption("#output", "output:detail"));
  await changes("tiling", page.click("#tile"));
  await changes("scrubbing", page.fill("#scrub", "3"));
  await page.click("#play");
  await page.locator("#clock", { hasNotText: "3.00" }).waitFor();
  await changes("playing", page.getByRole("button", { name: "Pause" }).click());
  assert.deepEqual(browser.errors.splice(0), []);
});

test("sliders and pickers compile nothing, and saving changes only their values", async (t) => {
  const { url, path } = await serve(t);
  const page = await open(url);
  const thumbnail = card(page, "color").locator("canvas");
  await shows(page, [0, 0, 255], thumbnail);
  const links = await page.evaluate("links");
  await page.getByRole("slider", { name: "red" }).fill("1");
  await page.getByLabel("tint").fill("#008000");
  await shows(page, [255, 128, 0]);
  await shows(page, [255, 128, 0], thumbnail);
  assert.equal(await page.evaluate("links"), links);

  await page.click("#save");
  await page.locator("#save:disabled").waitFor();
  const saved = MATERIAL.replace("default: 0.0", "default: 1").replace("#0000ff", "#008000");
  assert.equal(readFileSync(path("m.yaml"), "utf8"), saved);
  await shows(page, [255, 128, 0]);
  assert.deepEqual(errorsAcrossEdits(), []);
});

test("edits show, and an error lies over the last good frame until it is mended", async (t) => {
  const { url, path } = await serve(t);
  const page = await open(url);
  await shows(page, [0, 0, 255]);
  await page.getByRole("slider", { name: "red" }).fill("1");
  writeFileSync(path("m.yaml"), MATERIAL.replace("#0000ff", "#000080"));
  await shows(page, [255, 0, 128]);
  writeFileSync(path("lib.tmp"), library(1));
  renameSync(path("lib.tmp"), path("lib.yaml"));
  await shows(page, [255, 255, 128]);

  writeFileSync(path("m.yaml"), MATERIAL.replace("fbm(uv * 3 + time)", "fmb(uv) # <i>x</i>"));
  const errors = await page.locator("#errors:visible").textContent();
  assert.match(errors, /m\.yaml:9:10[^]*grain: fmb\(uv\) # <i>x<\/i>[^]*did you mean `fbm`/);
  await shows(page, [255, 255, 128]);
  await page.click("#save");
  await page.locator("#notice", { hasText: "Not saved: the file has changed" }).waitFor();
  assert.match(readFileSync(path("m.yaml"), "utf8"), /default: 0\.0[^]*fmb/);

  writeFileSync(path("m.yaml"), MATERIAL.replace("lib.yaml", "later.yaml"));
  await page.locator("#errors", { hasText: "cannot import `later.yaml`" }).waitFor();
  writeFileSync(path("later.yaml"), library(0));
  await shows(page, [255, 0, 255]);
  assert.ok(await page.isHidden("#errors"));
  assert.deepEqual(errorsAcrossEdits(), []);
});

test("the downloads are what the commands write", async (t) => {
  const { url, path } = await serve(t);
  const page = await open(url);
  await page.getByRole("slider", { name: "red" }).fill("0.5");
  async function download(name) {
    const button = page.getByRole("button", { name, exact: true });
    const [file] = await Promise.all([page.waitForEvent("download"), button.click()]);
    return readFileSync(await file.path());
  }
  const run = (...args) =>
    execFileSync(PROGRAM, [...args, path("m.yaml"), "--set", "red=0.5"], { stdio: "pipe" });
  for (const target of ["wgsl", "glsl", "shadertoy", "three", "three-webgpu", "manifest", "rust"]) {
    assert.equal(String(await download(target)), String(run("compile", "--target", target)));
  }
  run("bake", "-o", path("set"));
  assert.ok((await download("baked set")).includes(readFileSync(path("set/m_color.png"))));
});

test("an image is drawn, and followed", async (t) => {
  const { url, path } = await serve(t);
  const paint = (color) => {
    writeFileSync(path("fill.yaml"), `outputs:\n  color: "${color}"`);
    execFileSync(PROGRAM, ["render", path("fill.yaml"), "--size", "4", "-o", path("fill.png")]);
  };
  paint("#ff8000");
  writeFileSync(path("m.yaml"), "images: { fill: fill.png }\noutputs:\n  color: fill(uv).rgb");
  const page = await open(url);
  await shows(page, [255, 128, 0]);
  paint("#00ff40");
  await shows(page, [0, 255, 64]);
});

test("a folder offers each of its materials", async (t) => {
  const { url, path } = await serve(t, ".");
  writeFileSync(path("a #1.yaml"), "outputs:\n  color: [1, 0, 0]");
  const page = await open(url);
  await shows(page, [255, 0, 0]);
  await page.selectOption("#files", "m.yaml");
  await shows(page, [0, 0, 255]);
});

test("the server refuses other hosts, origins and files, and a stale save", async (t) => {
  const { url, path } = await serve(t);
  const status = async (...args) => (await send(url, ...args)).status;
  const { revision } = JSON.parse((await send(url, "/api/watch", { body: { file: "m.yaml" } })).text);
  const body = { file: "m.yaml", revision, values: { red: "1" } };

  assert.equal(await status("/", { host: `localhost:${url.port}` }), 200);
  for (const host of ["example.test", `127.0.0.1.example.test:${url.port}`]) {
    assert.equal(await status("/", { host }), 403);
    assert.equal(await status("/api/save", { host, origin: `http://${host}`, body }), 403);
  }
  for (const origin of ["http://example.test", "http://127.0.0.1:1", "null"]) {
    assert.equal(await status("/api/save", { origin, body }), 403);
  }
  assert.equal(await status("/api/save", { "content-type": "text/plain", body }), 415);
  assert.equal(await status("/api/save"), 405);
  for (const file of ["lib.yaml", "./m.yaml", path("lib.yaml")]) {
    assert.equal(await status("/api/watch", { body: { file } }), 404);
  }
  for (const file of ["/m.yaml", "/../lib.yaml"]) assert.equal(await status(file), 404);
  assert.equal(await status("/api/save", { body: { ...body, values: { red: "1\nname: x" } } }), 400);
  assert.equal(readFileSync(path("m.yaml"), "utf8"), MATERIAL);

  writeFileSync(path("m.yaml"), `${MATERIAL}# More.\n`);
  assert.equal(await status("/api/save", { body }), 409);
  assert.equal(readFileSync(path("m.yaml"), "utf8"), `${MATERIAL}# More.\n`);
});

test("a port that is taken gives way to the next", async (t) => {
  const { port } = (await serve(t)).url;
  const second = await serve(t, "m.yaml", port);
  assert.ok(Number(second.url.port) > Number(port));
  second.child.kill();
  assert.match(await second.log, new RegExp(`${port} is taken`));
});
