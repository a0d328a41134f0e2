// Runs GLSL libraries in Chromium's WebGL2 and prints the numbers, for the conformance suite.
//
//     node tests/browser/evaluate.js < jobs.json > results.json
//
// The input is an array of jobs, one for each library; `interface` is the `Interface` of the
// `Shader` that `matgraph_codegen::compile` returned for `Target::Glsl`:
//
//     { "glsl":     shader.text,
//       "prefix":   interface.prefix,
//       "channels": interface.channel_expressions("result"),
//       "runs": [{ "params": interface.params_bytes(&bindings),   an array of bytes
//                  "points": [[x, y, z], ...],     `position`; `uv` is its first two components
//                  "time":   0,                    optional
//                  "pixel":  [width, height] }] }  optional: the footprint of each point
//
// The output has one entry for each job: `{ "runs": [[number, ...], ...] }`, with the channels of
// each point in turn and `null` for a NaN or an infinity; or `{ "error": "the compiler's log" }`.
// Any other failure, such as a missing browser, is a message and exit status 1.

import { json } from "node:stream/consumers";
import { launch } from "./chromium.js";

const jobs = /** @type {import("./webgl.js").Job[]} */ (await json(process.stdin));
const browser = await launch();
try {
  const page = await browser.open("/tests/browser/webgl.html");
  const results = [];
  for (const job of jobs) {
    // Playwright copies a string far faster than nested arrays.
    results.push(
      await page.evaluate(
        (text) => JSON.stringify(Reflect.get(window, "evaluate")(JSON.parse(text))),
        JSON.stringify(job),
      ),
    );
  }
  if (browser.errors.length > 0) throw new Error(browser.errors.join("\n"));
  console.log(`[${results.join(",")}]`);
} finally {
  await browser.close();
}
