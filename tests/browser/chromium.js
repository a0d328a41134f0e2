// Opens a page in headless Chromium that can load files of this repository over loopback.

import { accessSync, constants } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));

const SWIFTSHADER = [
  "--enable-unsafe-webgpu",
  "--enable-unsafe-swiftshader",
  "--use-angle=swiftshader",
  "--enable-features=Vulkan",
  "--use-vulkan=swiftshader",
];

/** The machine's own driver. On Linux, EGL finds a GPU without a desktop, or else Mesa's llvmpipe. */
export const OWN_DRIVER = [
  "--enable-gpu",
  "--ignore-gpu-blocklist",
  ...(process.platform === "linux" ? ["--use-angle=gl-egl"] : []),
];

const DRIVER = process.env.MATGRAPH_OWN_DRIVER ? OWN_DRIVER : SWIFTSHADER;

/** The pages need nothing but this machine. */
const OFFLINE = ["--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

/** @type {Record<string, string>} */
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
};

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = ["chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    folders.map((folder) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? candidates.find(isProgram);
  if (!found) throw new Error("there is no chromium on PATH; install it, or set CHROMIUM to its path");
  return found;
}

/**
 * Serves each folder under its URL prefix; the first prefix that fits wins.
 * @param {Record<string, string>} folders
 */
async function serve(folders) {
  const server = createServer(async (request, response) => {
    try {
      const url = decodeURIComponent(new URL(request.url ?? "/", "http://127.0.0.1").pathname);
      if (url === "/favicon.ico") return void response.writeHead(204).end();
      const [prefix, folder] = Object.entries(folders).find(([start]) => url.startsWith(start)) ?? [
        "/",
        ROOT,
      ];
      const path = join(folder, url.slice(prefix.length));
      if (!path.startsWith(join(folder, sep))) return void response.writeHead(403).end();
      const body = await readFile(path);
      response
        .writeHead(200, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" })
        .end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", () => listening(undefined)));
  return server;
}

/**
 * Starts a browser and a server. Bad shaders draw black and throw nothing, so whatever a page
 * reports as an error is collected in `errors`.
 * @param {Record<string, string>} [folders] Folders to serve besides the repository, by URL prefix.
 * @param {string[]} [driver] The flags that choose what draws.
 */
export async function launch(folders = {}, driver = DRIVER) {
  const browser = await chromium.launch({ executablePath: findChromium(), args: [...driver, ...OFFLINE] });
  const server = await serve(folders);
  const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
  /** @type {string[]} */
  const errors = [];
  return {
    errors,
    /**
     * @param {string} path A path on the server, or a whole URL.
     * @param {(page: import("playwright-core").Page) => Promise<unknown>} [prepare] Runs before the page loads.
     */
    async open(path, prepare) {
      const page = await browser.newPage({ viewport: { width: 960, height: 540 } });
      page.setDefaultTimeout(300_000);
      page.on("pageerror", (error) => errors.push(error.message));
      page.on("console", (message) => {
        // WebGL and WebGPU report their errors as warnings.
        const isProblem = ["error", "warning"].includes(message.type());
        if (isProblem && !message.text().includes("GPU stall due to ReadPixels")) errors.push(message.text());
      });
      await prepare?.(page);
      await page.goto(new URL(path, `http://127.0.0.1:${port}`).href);
      return page;
    },
    async close() {
      await browser.close();
      server.close();
    },
  };
}
