// Compiles the materials of the page into generated/.

import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";

const cwd = new URL(".", import.meta.url);
const materials = { wood: "../../graphs/log.yaml", stone: "stone.yaml", clouds: "../../graphs/clouds.yaml" };

mkdirSync(new URL("generated", cwd), { recursive: true });
for (const [name, file] of Object.entries(materials)) {
  const args = ["compile", file, "--target", "three", "-o", `generated/${name}.js`];
  execFileSync("cargo", ["run", "--quiet", "--", ...args], { cwd, stdio: "inherit" });
}
