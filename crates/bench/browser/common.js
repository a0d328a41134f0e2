// What the browser benchmarks share: a Chromium that uses the machine's own driver, and tables.

import { launch, OWN_DRIVER } from "../../../tests/browser/chromium.js";

/**
 * Runs `work` with a function that calls the exports of page.js. No shader is cached from before.
 * @param {Record<string, string>} folders Folders to serve besides the repository, by URL prefix.
 * @param {(call: (name: string, ...args: unknown[]) => Promise<any>) => Promise<void>} work
 */
export async function inChromium(folders, work) {
  Object.assign(process.env, { MESA_SHADER_CACHE_DISABLE: "true", __GL_SHADER_DISK_CACHE: "0" });
  const browser = await launch(folders, OWN_DRIVER);
  try {
    const page = await browser.open("/tests/browser/stage.html");
    /** @type {Parameters<typeof work>[0]} */
    const call = async (name, ...args) => {
      const job = { module: "/crates/bench/browser/page.js", name, args };
      const result = await page.evaluate(async (to) => (await import(to.module))[to.name](...to.args), job);
      if (browser.errors.length > 0) throw new Error(browser.errors.join("\n"));
      return result;
    };
    console.log(await call("driver"));
    await work(call);
  } finally {
    await browser.close();
  }
}

/** Prints a row of a Markdown table. @param {string[]} cells */
export const row = (...cells) => console.log(`| ${cells.join(" | ")} |`);

/** Prints the head of one. @param {string[]} titles */
export const head = (...titles) =>
  console.log(`\n| ${titles.join(" | ")} |\n|${"---|".repeat(titles.length)}`);

/** @param {number} ratio */
export const times = (ratio) => `${ratio.toFixed(2)}x`;
