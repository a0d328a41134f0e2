// Starting the module runs its `main`.

import { readFileSync } from "node:fs";
import { initSync } from "./generated/matgraph.js";

initSync({ module: readFileSync(new URL("./generated/matgraph_bg.wasm", import.meta.url)) });
