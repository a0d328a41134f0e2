// Baked models and textures: Khronos's validator reads them, and three.js draws them beside the live material.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { validateBytes } from "gltf-validator";
import { launch } from "./chromium.js";
import { matgraph } from "./matgraph.js";

const out = mkdtempSync(join(tmpdir(), "matgraph-"));
const source = (name) => `tests/browser/baked/${name}.yaml`;
let browser, handle;

/** Bakes into a folder, and gives the path of the model. */
function bake(name, folder, ...flags) {
  const { bakes } = JSON.parse(
    matgraph("bake", source(name), "-o", join(out, folder), "--size", "512", "--json", ...flags),
  );
  return bakes[0].files.find((file) => file.endsWith(".glb"));
}

async function assertValid(path) {
  const { issues } = await validateBytes(new Uint8Array(readFileSync(path)));
  assert.deepEqual(
    issues.messages.filter(({ severity }) => severity < 2),
    [],
    "errors and warnings",
  );
}

/** Runs `scene(stage, argument)` in the page, which must report no error. */
async function run(scene, argument) {
  const result = await handle.evaluate(scene, argument);
  assert.deepEqual(browser.errors.splice(0), []);
  return result;
}

before(async () => {
  for (const name of ["plaster", "carved"])
    matgraph("compile", source(name), "--target", "three", "-o", join(out, `${name}.three.js`));
  browser = await launch({ "/out/": out });
  const page = await browser.open("/tests/browser/stage.html");
  handle = await page.evaluateHandle(async () => {
    const stage = await (await import("/tests/browser/stage.js")).createStage("webgl");
    const addon = (path) => import(`/node_modules/three/examples/jsm/${path}.js`);
    const [{ GLTFLoader }, { KTX2Loader }] = [
      await addon("loaders/GLTFLoader"),
      await addon("loaders/KTX2Loader"),
    ];
    const textures = new KTX2Loader().detectSupport(stage.renderer);
    return {
      ...stage,
      addon,
      ktx2: (path) => textures.loadAsync(`/out/${path}.ktx2`),
      model: async (path) =>
        (await new GLTFLoader().loadAsync(`/out/${path}.glb`)).scene.children[0]
          .translateX(0.5)
          .translateY(0.5),
    };
  });
});

after(async () => {
  await browser?.close();
  rmSync(out, { recursive: true });
});

for (const [shape, ...flags] of [
  ["plane"],
  ["cube"],
  ["sphere"],
  ["plane", "--preset=unreal", "--format=exr"],
  ["plane", "--preset=unity"],
]) {
  test(`a ${[shape, ...flags].join(" ")} is valid, and looks like the live material`, async (t) => {
    const folder = [shape, ...flags].join("");
    await assertValid(bake("plaster", folder, "--glb", shape, ...flags));
    const found = await run(
      async ({ THREE, model, load, draw, agreement }, [path, kind]) => {
        const baked = await model(`${path}/plaster`);
        const { material } = baked;
        if (kind === "sphere") baked.rotateX(0.5).rotateY(0.6);
        // Mip levels would blur the maps wherever the surface is seen at a slant.
        for (const texture of Object.values(material)) if (texture?.isTexture) texture.anisotropy = 16;
        // A material's v points up, and glTF's points down.
        const live = baked.clone();
        live.material = (await load("plaster")).createMaterial();
        live.geometry = baked.geometry.clone();
        live.geometry.attributes.uv.array.forEach((x, index, uv) => (uv[index] = index % 2 ? 1 - x : x));
        live.geometry.deleteAttribute("tangent").computeTangents();
        const [own, computed] = [baked, live].map(({ geometry }) => geometry.attributes.tangent.array);
        const tangents = own.filter((x, index) => Math.abs(x - computed[index]) < 0.06).length / own.length;
        if (kind === "sphere") {
          // Where UVs are stretched, the frame of the live material is what three uses without tangents.
          baked.geometry.deleteAttribute("tangent");
          material.normalScale.y *= -1;
        }
        const compare = async () => agreement(await draw(baked), await draw(live), 4);
        let alike = await compare();
        // Each other face of the cube comes to the front in turn.
        for (const axis of kind === "cube" ? "YYYXXX" : "") {
          for (const mesh of [baked, live])
            mesh.rotateOnWorldAxis(new THREE.Vector3(+(axis === "X"), +(axis === "Y"), 0), Math.PI / 2);
          alike = Math.min(alike, await compare());
        }
        material.normalScale.y *= -1;
        return { tangents, alike, upsideDown: await compare() };
      },
      [folder, shape],
    );
    t.diagnostic(`${found.alike} of the pixels agree; with green flipped, ${found.upsideDown}`);
    assert.ok(found.alike >= 0.99 && found.upsideDown < 0.8);
    assert.ok(found.tangents >= 0.99, `${found.tangents} of the tangents agree with three's`);
  });
}

test("a model with alpha and an awkward name is valid", () => assertValid(bake("veil", "veil", "--glb")));

test("KTX2 maps look like the live material, and a volume loads", async (t) => {
  bake("plaster", "ktx2", "--format", "ktx2");
  matgraph("render", source("carved"), "--size", "8x4", "--depth", "2", "-o", join(out, "volume.ktx2"));
  const { alike, levels, volume } = await run(async ({ THREE, ktx2, load, draw, square, agreement }) => {
    const maps = await Promise.all(
      ["color", "normal", "orm", "emissive", "height"].map((name) => ktx2(`ktx2/plaster_${name}`)),
    );
    for (const texture of maps) {
      // The first row is the top, and KTX2Loader cannot flip.
      texture.repeat.y = -1;
      texture.offset.y = 1;
    }
    const [map, normalMap, orm, emissiveMap] = maps;
    const { emissive_strength: emissiveIntensity } = await (await fetch("/out/ktx2/plaster.json")).json();
    const baked = new THREE.MeshPhysicalMaterial({
      map,
      normalMap,
      emissiveMap,
      emissiveIntensity,
      emissive: 0xffffff,
      aoMap: orm,
      roughnessMap: orm,
      metalnessMap: orm,
      metalness: 1,
      normalScale: new THREE.Vector2(1, -1),
    });
    const { width, height, depth } = (await ktx2("volume")).image;
    return {
      // At a quarter of the size, this shows the third mip level.
      alike: agreement(
        await draw(square(baked)),
        await draw(square((await load("plaster")).createMaterial())),
        4,
      ),
      levels: maps.map(({ mipmaps }) => mipmaps.length),
      volume: [width, height, depth],
    };
  });
  t.diagnostic(`${alike} of the pixels agree`);
  assert.ok(alike >= 0.99);
  assert.deepEqual(
    [levels, volume],
    [
      [10, 10, 10, 10, 10],
      [8, 4, 2],
    ],
  );
});

/** A ball of six UV islands, some turned and some mirrored, as three's own exporter writes it. */
async function exportBall({ THREE, addon }) {
  const geometry = new THREE.BoxGeometry(1, 1, 1, 12, 12, 12);
  const { position, normal, uv } = geometry.attributes;
  const border = new THREE.Float32BufferAttribute(position.count * 3, 3);
  for (let index = 0; index < position.count; index += 1) {
    const outward = new THREE.Vector3().fromBufferAttribute(position, index).normalize();
    normal.setXYZ(index, ...outward);
    position.setXYZ(index, ...outward.multiplyScalar(0.48));
    const [face, local] = [
      Math.floor((index * 6) / position.count),
      new THREE.Vector2().fromBufferAttribute(uv, index).subScalar(0.5),
    ];
    border.setX(index, Number(Math.max(Math.abs(local.x), Math.abs(local.y)) > 0.499));
    if (face % 2) local.x *= -1;
    local.rotateAround(new THREE.Vector2(), face * 0.9).multiplyScalar(0.21);
    uv.setXY(index, local.x + ((face % 3) + 0.5) / 3, local.y + (Math.floor(face / 3) + 0.5) / 2);
  }
  geometry.setAttribute("_border", border);
  const { GLTFExporter } = await addon("exporters/GLTFExporter");
  const glb = await new GLTFExporter().parseAsync(
    new THREE.Mesh(geometry, new THREE.MeshStandardMaterial()),
    { binary: true },
  );
  return [...new Uint8Array(glb)];
}

/** The largest difference from the live material, in levels, at UV borders and elsewhere. */
async function compareWithLive({ THREE, model, load, draw }, folder) {
  const baked = await model(`${folder}/carved`);
  const live = new THREE.Mesh(baked.geometry, (await load("carved")).createMaterial());
  const marked = baked.geometry.clone();
  const mask = new THREE.Mesh(
    marked.setAttribute("color", marked.getAttribute("_border")),
    new THREE.MeshBasicMaterial({ vertexColors: true }),
  );
  const worst = { borders: 0, elsewhere: 0, borderPixels: 0 };
  for (const turn of [0.7, 2.3, 3.9, 5.5]) {
    const pictures = [];
    for (const mesh of [baked, live, mask]) {
      mesh.position.set(0.5, 0.5, 0);
      mesh.rotation.set(turn, turn, 0);
      pictures.push(await draw(mesh));
    }
    const [a, b, isBorder] = pictures.map(({ data }) => data);
    const { width } = pictures[0];
    for (let pixel = 0; pixel < width * width; pixel += 1) {
      // At the rim a pixel covers so much that the two are filtered differently.
      if (Math.hypot((pixel % width) / width - 0.5, pixel / width / width - 0.5) > 0.4) continue;
      const place = isBorder[4 * pixel] > 220 ? "borders" : "elsewhere";
      worst.borderPixels += Number(place === "borders");
      for (let at = 4 * pixel; at < 4 * pixel + 3; at += 1)
        worst[place] = Math.max(worst[place], Math.abs(a[at] - b[at]));
    }
  }
  return worst;
}

test("a mesh bake shows no seam beside the live solid material", async (t) => {
  const ball = join(out, "ball.glb");
  writeFileSync(ball, new Uint8Array(await run(exportBall)));
  await assertValid(bake("carved", "padded", "--mesh", ball));
  bake("carved", "bare", "--mesh", ball, "--padding", "0");
  const [padded, bare] = [await run(compareWithLive, "padded"), await run(compareWithLive, "bare")];
  t.diagnostic(JSON.stringify({ padded, bare }));
  assert.ok(padded.borderPixels > 1000 && padded.borders <= 4 && padded.elsewhere <= 4);
  assert.ok(bare.borders > 12, "without padding, the test must see seams");
});
