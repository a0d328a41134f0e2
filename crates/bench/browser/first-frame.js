// Times the first frame of each gallery material in three.js, beside a stock MeshPhysicalMaterial.
//
//   node crates/bench/browser/first-frame.js [NAME...]

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { materialsIn, matgraph } from "../../../tests/browser/matgraph.js";
import { head, inChromium, row, times } from "./common.js";

const chosen = process.argv.slice(2);
const materials = materialsIn("graphs").filter(({ name }) => chosen.length === 0 || chosen.includes(name));
const out = mkdtempSync(join(tmpdir(), "matgraph-"));

try {
  for (const { name, path } of materials)
    matgraph("compile", path, "--target", "three", "-o", join(out, `${name}.js`));
  await inChromium({ "/out/": out }, async (call) => {
    head("Material", "First frame", "Over the stock material");
    const stock = await call("firstFrame");
    row("MeshPhysicalMaterial", stock.toFixed(0), times(1));
    const ratios = [];
    for (const { name } of materials) {
      const time = await call("firstFrame", `/out/${name}.js`);
      row(name, time.toFixed(0), times(time / stock));
      ratios.push(time / stock);
    }
    ratios.sort((a, b) => a - b);
    console.log(`\nMedian ${times(ratios[ratios.length >> 1])}, most ${times(Math.max(...ratios))}.`);
  });
} finally {
  rmSync(out, { recursive: true });
}
