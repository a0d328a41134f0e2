// The three.js modules, in WebGLRenderer and on both back ends of WebGPURenderer.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { launch } from "./chromium.js";
import { materialsIn, matgraph } from "./matgraph.js";

const CLASSICS = ["caustics", "clouds", "fire", "flow", "log", "marble", "mountains", "skyline", "wood"];
const TARGETS = ["three", "three-webgpu"];
const BUNDLED = materialsIn("graphs");
const out = mkdtempSync(join(tmpdir(), "matgraph-"));
let browser;

before(async () => {
  for (const { name, path } of [...BUNDLED, ...materialsIn("tests/browser/materials")]) {
    for (const target of TARGETS)
      matgraph("compile", path, "--target", target, "-o", join(out, `${name}.${target}.js`));
    matgraph("render", path, "--size", "128", "--time", "1.5", "-o", join(out, `${name}.png`));
  }
  const bumps = "tests/browser/materials/bumps.yaml";
  for (const map of ["normal", "ao"])
    matgraph("render", bumps, "--size", "512", "--output", map, "-o", join(out, `${map}.png`));
  browser = await launch({ "/out/": out });
});

after(async () => {
  await browser?.close();
  rmSync(out, { recursive: true });
});

for (const target of TARGETS) {
  test(`the classic recipes for ${target} are small`, (t) => {
    const sizes = CLASSICS.map((name) => [
      name,
      gzipSync(readFileSync(join(out, `${name}.${target}.js`))).length,
    ]);
    t.diagnostic(sizes.join(" "));
    assert.deepEqual(
      sizes.filter(([, size]) => size >= 10_000),
      [],
    );
  });
}

const assertAlike = (share, least = 0.99) => assert.ok(share >= least, `only ${share} of the pixels agree`);
const assertUnlike = (share) => assert.ok(share < 0.9, `${share} of the pixels agree`);

for (const backend of ["webgl", "webgpu", "fallback"]) {
  describe(backend, () => {
    let page, handle;

    before(async () => {
      page = await browser.open("/tests/browser/stage.html");
      handle = await page.evaluateHandle(
        async (name) => (await import("/tests/browser/stage.js")).createStage(name),
        backend,
      );
    });
    after(() => page.close());

    /** Runs `scene(stage, argument)` in the page, which must report no error. */
    async function run(scene, argument) {
      const result = await handle.evaluate(scene, argument);
      assert.deepEqual(browser.errors.splice(0), []);
      return result;
    }

    for (const { name } of [...BUNDLED, { name: "images" }]) {
      test(`${name} draws lit, and unlit as the CPU does`, async (t) => {
        const { unlit, blank } = await run(
          async ({ THREE, load, draw, ball, square, png, agreement }, material) => {
            const { createMaterial, createUnlitMaterial } = await load(material);
            const options = { time: 1.5, transparent: false };
            return {
              unlit: agreement(await draw(square(createUnlitMaterial({}, options))), await png(material)),
              blank: agreement(await draw(ball(createMaterial({}, options))), await draw(new THREE.Group())),
            };
          },
          name,
        );
        t.diagnostic(`${(100 * unlit).toFixed(2)}% within two levels`);
        assertAlike(unlit);
        assertUnlike(blank);
      });
    }

    test("a constant material matches a stock one, with clearcoat, fog, environment and tone mapping", async () => {
      const { plain, dressed, changed, grey } = await run(
        async ({ THREE, renderer, scene, load, draw, ball, square, agreement }) => {
          const { createMaterial, createUnlitMaterial } = await load("plain");
          const stock = { color: "#808080", roughness: 0.35, metalness: 0.25, emissive: "#201000" };
          const both = async (options) => [
            await draw(ball(createMaterial({}, options))),
            await draw(ball(new THREE.MeshPhysicalMaterial({ ...stock, ...options }))),
          ];
          const first = await both({});
          const sky = new THREE.DataTexture(
            Uint8Array.from({ length: 64 * 32 * 4 }, (_, index) => index >> 5),
            64,
            32,
          );
          Object.assign(sky, { mapping: THREE.EquirectangularReflectionMapping, needsUpdate: true });
          Object.assign(scene, { fog: new THREE.Fog(0x4060ff, 1, 8), environment: sky });
          renderer.toneMapping = THREE.ACESFilmicToneMapping;
          const second = await both({ clearcoat: 1 });
          Object.assign(scene, { fog: null, environment: null });
          renderer.toneMapping = THREE.NoToneMapping;
          const { data } = await draw(square(createUnlitMaterial()));
          return {
            plain: agreement(...first, 1),
            dressed: agreement(...second, 1),
            changed: agreement(first[0], second[0]),
            grey: [data[0], data[1], data[2]],
          };
        },
      );
      assertAlike(plain, 1);
      assertAlike(dressed, 1);
      assertUnlike(changed);
      assert.deepEqual(grey, [128, 128, 128]);
    });

    test("live bump and occlusion match a stock material with our maps, from both sides", async () => {
      const { front, back, flat } = await run(
        async ({ THREE, load, draw, ball, square, dataTexture, agreement }) => {
          const options = { roughness: 0.7, side: THREE.DoubleSide };
          const live = (await load("bumps")).createMaterial({}, options);
          const stock = new THREE.MeshPhysicalMaterial({
            ...options,
            normalMap: await dataTexture("normal"),
            aoMap: await dataTexture("ao"),
          });
          const turned = (material) => square(material).translateX(1).rotateY(Math.PI);
          return {
            front: agreement(await draw(ball(live)), await draw(ball(stock))),
            back: agreement(await draw(turned(live)), await draw(turned(stock))),
            flat: agreement(
              await draw(ball(live)),
              await draw(ball(new THREE.MeshPhysicalMaterial(options))),
            ),
          };
        },
      );
      assertAlike(front);
      assertAlike(back);
      assertUnlike(flat);
    });

    test("a solid needs no uv, and stays on an object that is moved, instanced or skinned", async () => {
      const shares = await run(async ({ THREE, load, draw, square, dataTexture, agreement }) => {
        const { createMaterial } = await load("solid");
        const geometry = square().geometry.clone().deleteAttribute("uv");
        const pose = new THREE.Matrix4().makeRotationZ(Math.PI / 2).setPosition(1, 0, 0);
        const posed = (mesh) => (mesh.applyMatrix4(pose), mesh);
        const moved = await draw(posed(new THREE.Mesh(geometry, createMaterial())));

        const map = Object.assign(await dataTexture("solid"), { colorSpace: THREE.SRGBColorSpace });
        const stock = await draw(
          posed(square(new THREE.MeshPhysicalMaterial({ map, normalMap: await dataTexture("normal") }))),
        );

        const instanced = new THREE.InstancedMesh(geometry, createMaterial(), 1);
        instanced.setMatrixAt(0, pose);

        const rigged = geometry.clone();
        rigged.setAttribute("skinIndex", new THREE.Uint16BufferAttribute(new Uint16Array(16), 4));
        rigged.setAttribute(
          "skinWeight",
          new THREE.Float32BufferAttribute(
            [0, 1, 2, 3].flatMap(() => [1, 0, 0, 0]),
            4,
          ),
        );
        const [skinned, bone] = [new THREE.SkinnedMesh(rigged, createMaterial()), new THREE.Bone()];
        skinned.add(bone).bind(new THREE.Skeleton([bone]));
        posed(bone);
        return [
          agreement(moved, stock),
          agreement(moved, await draw(instanced)),
          agreement(moved, await draw(skinned)),
        ];
      });
      shares.forEach((share) => assertAlike(share));
    });

    test("displacement and alpha reach the shadow", async () => {
      const { lifted, still, whole } = await run(async ({ THREE, sun, load, draw, square, agreement }) => {
        const { createMaterial } = await load("lifted");
        const floor = Object.assign(square(new THREE.MeshPhysicalMaterial()), { receiveShadow: true });
        const options = { side: THREE.DoubleSide, transparent: false };
        const card = (width, x, z) => new THREE.PlaneGeometry(width, 0.3).translate(x, 0.7, z);
        const shade = (mesh) => draw(floor, Object.assign(mesh, { castShadow: true }));
        const ours = (more) =>
          shade(createMaterial({}, { ...options, ...more }).applyTo(new THREE.Mesh(card(0.5, 0.25, 0.1))));
        const stock = (geometry) => shade(new THREE.Mesh(geometry, new THREE.MeshPhysicalMaterial(options)));
        Object.assign(sun.shadow.camera, { left: -1.5, right: 1.5, top: 1.5, bottom: -1.5 });
        sun.shadow.bias = -0.0001;
        sun.castShadow = true;
        const expected = await stock(card(0.25, 0.375, 0.35));
        const shares = {
          lifted: agreement(await ours({ displacement: 1, alphaTest: 0.5 }), expected),
          still: agreement(await ours({ alphaTest: 0.5 }), expected),
          whole: agreement(await ours({ displacement: 1 }), expected),
        };
        sun.castShadow = false;
        return shares;
      });
      assertAlike(lifted);
      assertUnlike(still);
      assert.ok(whole < 0.95);
    });

    test("two materials get two programs, 50 instances get one, and parameters compile nothing", async () => {
      const counts = await run(async ({ load, draw, ball, compiled, agreement }) => {
        const count = async (...objects) => {
          const start = compiled();
          return { picture: await draw(...objects), programs: compiled() - start };
        };
        // No other test uses sheen, so these programs are new.
        const [marble, wood, options] = [await load("marble"), await load("wood"), { sheen: 0.5 }];
        const two = await count(
          ball(marble.createMaterial({}, options)),
          ball(wood.createMaterial({}, options)),
        );
        const clouds = await load("clouds");
        const balls = Array.from({ length: 50 }, (_, index) =>
          ball(clouds.createMaterial({ scale: 1 + index }, options)),
        );
        const many = await count(...balls);
        const [first, second] = [await count(balls[0]), await count(balls[1])];
        Object.assign(balls[0].material, { time: 3, params: { coverage: 0.1, sky: "#ff0000" } });
        const changed = await count(balls[0]);
        return {
          programs: [two, many, changed].map((step) => step.programs),
          shares: [agreement(first.picture, second.picture), agreement(first.picture, changed.picture)],
        };
      });
      assert.deepEqual(counts.programs, [2, 1, 0]);
      counts.shares.forEach(assertUnlike);
    });

    test("a clone draws the same, and has its own values", async () => {
      const results = await run(async ({ load, draw, square, agreement }) => {
        const { createMaterial, createUnlitMaterial } = await load("kinds");
        const shares = [];
        for (const create of [createMaterial, createUnlitMaterial]) {
          const original = create({ tint1: "#ffcc88", shift: [1, 2] }, { time: 0.5 });
          const [picture, clone] = [await draw(square(original)), original.clone()];
          const same = agreement(picture, await draw(square(clone)), 0);
          clone.params.tint1.set("#0000ff");
          clone.time = 2;
          shares.push([
            same,
            agreement(picture, await draw(square(clone))),
            agreement(picture, await draw(square(original)), 0),
          ]);
        }
        return shares;
      });
      for (const [same, changed, kept] of results) {
        assert.deepEqual([same, kept], [1, 1]);
        assertUnlike(changed);
      }
    });

    test("seeds keep all 32 bits, a loop is exact after a year, and bad values are refused", async () => {
      const { seeds, looped, switched, refusals, kept } = await run(
        async ({ load, draw, square, agreement }) => {
          const material = (await load("kinds")).createUnlitMaterial();
          const show = (params, time = 0.25) => draw(square(Object.assign(material, { params, time })));
          const pictures = [
            await show({ seed: 2 ** 24 }),
            await show({ seed: 2 ** 24 + 1 }),
            await show({ seed: 2 ** 32 - 1 }),
          ];
          const bad = [
            { seed: -1 },
            { seed: 0.5 },
            { shift: [1] },
            { shift: [NaN, 0] },
            { tint1: "#12" },
            { filter: 1 },
            { missing: 1 },
          ];
          return {
            seeds: [agreement(pictures[0], pictures[1]), agreement(pictures[1], pictures[2])],
            looped: agreement(pictures[2], await show({}, 365 * 86400 + 0.25), 0),
            switched: agreement(pictures[2], await show({ filter: false })),
            refusals: bad.map((params) => {
              try {
                material.params = params;
                return "accepted";
              } catch (error) {
                return error.message.includes(Object.keys(params)[0]);
              }
            }),
            kept: material.params.seed,
          };
        },
      );
      [...seeds, switched].forEach(assertUnlike);
      assert.deepEqual([looped, kept, ...new Set(refusals)], [1, 2 ** 32 - 1, true]);
    });

    test("lowering the octaves changes the picture, and raising them restores it", async () => {
      const [fewer, restored] = await run(async ({ load, draw, square, agreement }) => {
        const material = (await load("marble")).createUnlitMaterial();
        const show = (maxOctaves) => draw(square(Object.assign(material, { maxOctaves })));
        const full = await draw(square(material));
        return [agreement(full, await show(2)), agreement(full, await show(5))];
      });
      assertUnlike(fewer);
      assertAlike(restored, 1);
    });

    test("baked colour and normals match live ones, and baking again compiles nothing", async () => {
      const { color, again, programs, normal, mipmapped } = await run(
        async ({ THREE, renderer, load, draw, square, compiled, agreement }) => {
          const clouds = await load("clouds");
          const live = clouds.createUnlitMaterial({ scale: 2 }, { time: 2 });
          const target = clouds.bake(renderer, live, { width: 128 });
          const baked = square(new THREE.MeshBasicMaterial({ map: target.texture }));
          const first = agreement(await draw(square(live)), await draw(baked));
          const start = compiled();
          clouds.bake(renderer, Object.assign(live, { time: 40 }), { target });
          const made = compiled() - start;

          // Far too fine for the screen: only mipmaps can make it an even grey.
          const fine = clouds.bake(renderer, clouds.createUnlitMaterial({ scale: 300, coverage: 0.3 }), {
            width: 1024,
          });
          const { data } = await draw(square(new THREE.MeshBasicMaterial({ map: fine.texture })));
          const reds = data.filter((_, index) => index % 4 === 0);
          const mean = reds.reduce((sum, red) => sum + red, 0) / reds.length;

          const solid = await load("solid");
          const bumpy = solid.createMaterial();
          const [map, normalMap] = ["color", "normal"].map(
            (output) => solid.bake(renderer, bumpy, { output, width: 128 }).texture,
          );
          return {
            color: first,
            programs: made,
            again: agreement(await draw(square(live)), await draw(baked)),
            normal: agreement(
              await draw(square(bumpy)),
              await draw(square(new THREE.MeshPhysicalMaterial({ map, normalMap }))),
            ),
            mipmapped: Math.sqrt(reds.reduce((sum, red) => sum + (red - mean) ** 2, 0) / reds.length),
          };
        },
      );
      [color, again, normal].forEach((share) => assertAlike(share));
      assert.equal(programs, 0);
      assert.ok(mipmapped < 12, `the deviation is ${mipmapped} levels`);
    });
  });
}
