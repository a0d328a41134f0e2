// Joins the parts of the page, and follows the file on disk.

import { ask, keyOf, Outdated } from "./api.js";
import { hideDifference, showDifference, SIDE } from "./difference.js";
import { byId, coalesce, make, notify, sleep } from "./dom.js";
import { Graph } from "./graph.js";
import { Material } from "./material.js";
import { Params } from "./params.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";

/** @import { Measure, Version } from "./api.js" */

/** @type {Record<string, string>} */
const ENDINGS = {
  shadertoy: "shadertoy.glsl",
  three: "js",
  "three-webgpu": "webgpu.js",
  manifest: "manifest.json",
  rust: "rs",
  "baked set": "zip",
};
/** The least milliseconds between thumbnails, or between measures, which leaves time for the stage. */
const REST = 120;

let file = "";
/**
 * The last version that had no errors.
 * @type {Material | undefined}
 */
let material;
let following = new AbortController();

const bindings = () => ({ params: params.bytes(), time: timeline.time });
/** @param {unknown} error */
const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * Asks about a version, with the values on screen.
 * @type {(action: string, about: Material, more?: object) => Promise<Response>}
 */
const askAbout = (action, { revision }, more) =>
  ask(action, { file, revision, values: params.values(), time: timeline.time, ...more });

/**
 * A job on the latest material. One for a version that has gone fails quietly; its successor follows.
 * @param {(material: Material) => Promise<unknown>} work
 */
const job = (work) =>
  coalesce(
    async () => material && work(material),
    (error) =>
      error instanceof Outdated ||
      byId("status").dataset.state === "offline" ||
      notify(messageOf(error), true),
  );

let frame = 0;
function redraw() {
  frame ||= requestAnimationFrame(draw);
}

function draw() {
  cancelAnimationFrame(frame);
  frame = 0;
  if (!material) return;
  // A node that is on the stage stays there until the new nodes come.
  if (stage.shape === "flat" && stage.subject?.is_output === false && !material.isComplete) return;
  if (stage.isCompared && timeline.isPlaying) timeline.play(false);
  stage.draw(material, bindings());
  graph.highlight(stage.shape === "flat" ? stage.shown(material)?.subject : undefined);
  probe();
  if (stage.isCompared) compare();
  else hideDifference();
}

const probe = job(async (current) => {
  stage.probe(current, bindings());
  await sleep(30);
});

const compare = job(async (current) => {
  const [shown, region, step, now] = [
    stage.shown(current),
    stage.pan.region(),
    stage.pan.span / SIDE,
    bindings(),
  ];
  if (!shown) return;
  const response = await askAbout("render", current, { picture: { ...shown.subject, side: SIDE, region } });
  const cpu = new Float32Array(await response.arrayBuffer());
  if (stage.isCompared) showDifference(stage.gpu.read(shown.source, now, SIDE, region, step), cpu);
});

const drawThumbnails = job(async (current) => {
  await sleep(REST);
  if (current !== material || !current.isComplete || current.measures.size === 0) return;
  await Promise.all([current.library, current.nodes].map((library) => library && graph.gpu.prepare(library)));
  const start = performance.now();
  if (current === material) graph.draw(current, bindings());
  await sleep(2 * (performance.now() - start));
});

const measure = job(async (current) => {
  await sleep(REST);
  if (current !== material || !current.isComplete) return;
  /** @type {Measure[]} */
  const measures = await (await askAbout("measures", current)).json();
  current.measures = new Map(measures.map((own) => [keyOf(own), own]));
  if (stage.shape === "flat") redraw();
  drawThumbnails();
});

const loadGraph = job(async (current) => {
  const { drawing, library } = await (await askAbout("graph", current)).json();
  if (current !== material) return;
  Object.assign(current, { nodes: library, isComplete: true });
  graph.show(drawing);
  redraw();
  measure();
});

function onValues() {
  redraw();
  drawThumbnails();
  measure();
}

/** Ranges hold still during play, so that the thumbnails do not pulse. */
function onTime() {
  if (timeline.isPlaying && (stage.gpu.isBusy() || graph.gpu.isBusy())) return;
  redraw();
  drawThumbnails();
  if (!timeline.isPlaying) measure();
}

/** @type {(state: "loading" | "live" | "error" | "offline", errors?: string[]) => void} */
function showState(state, errors = []) {
  byId("status").dataset.state = state;
  const words = { loading: "Compiling", live: "Live", error: "Error", offline: "Server stopped" };
  byId("status").textContent = words[state];
  Object.assign(byId("errors"), { textContent: errors.join("\n\n"), hidden: errors.length === 0 });
}

/**
 * The last version stays in use while this one compiles.
 * @type {(version: Version, signal: AbortSignal) => Promise<void>}
 */
async function show({ revision, library, description, warnings = [], targets = [], errors }, signal) {
  if (errors) return showState("error", errors);
  if (!library) return;
  showState("loading");
  const refusal = await stage.gpu.prepare(library).catch(messageOf);
  if (signal.aborted) return;
  if (refusal) return showState("error", [`error: ${refusal}`]);
  const previous = material;
  material = new Material(revision, library);
  // The old ranges keep a data picture steady until the new ones come.
  if (previous) material.measures = previous.measures;
  else if (!library.outputs.some(({ name }) => ["color", "emissive", "normal"].includes(name)))
    stage.shape = "flat";
  params.show(library);
  timeline.show(library);
  draw();
  loadGraph();

  showState("live");
  document.title = `${library.name} · matgraph`;
  byId("name").textContent = library.name;
  Object.assign(byId("description"), { textContent: description, title: description ?? "" });
  const [summary, text] = byId("warnings").children;
  summary.textContent = `${warnings.length} warning${warnings.length === 1 ? "" : "s"}`;
  text.textContent = warnings.join("\n\n");
  byId("warnings").hidden = warnings.length === 0;
  if (!previous) byId("downloads").replaceChildren(...[...targets, "baked set"].map(downloadButton));
}

/** @param {string} target */
function downloadButton(target) {
  const button = make("button", {}, target);
  button.addEventListener("click", async () => {
    if (!material) return;
    button.disabled = true;
    try {
      const download = `${material.library.name}.${ENDINGS[target] ?? target}`;
      const response = await askAbout(target === "baked set" ? "bake" : "shader", material, { target });
      const href = URL.createObjectURL(await response.blob());
      make("a", { href, download }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    } catch (error) {
      notify(`No download: ${messageOf(error)}`, true);
    }
    button.disabled = false;
  });
  return button;
}

async function save() {
  if (!material) return;
  try {
    await askAbout("save", material);
    notify(`Saved to ${file}`);
  } catch (error) {
    notify(`Not saved: ${messageOf(error)}`, true);
  }
}

/**
 * Shows each version of the file after `revision`, until the signal stops it.
 * @type {(signal: AbortSignal, revision?: string) => Promise<void>}
 */
async function follow(signal, revision) {
  /** @type {Version | undefined} */
  const version = await ask("watch", { file, revision }, signal)
    .then((response) => response.json())
    .catch(() => undefined);
  if (signal.aborted) return;
  if (version) {
    await show(version, signal);
  } else {
    showState("offline");
    await sleep(1000);
  }
  void follow(signal, version?.revision);
}

/** A browser allows six connections to a server, so only pages that are in view hold one. */
function restart() {
  following.abort();
  following = new AbortController();
  if (!document.hidden) void follow(following.signal);
}

async function openFile() {
  /** @type {string[]} */
  const names = await (await ask("files", {})).json();
  const wanted = new URLSearchParams(location.hash.slice(1)).get("file");
  file = names.find((name) => name === wanted) ?? names[0];
  const options = names.map((name) => make("option", { value: name, selected: name === file }, name));
  Object.assign(byId("files"), { hidden: names.length < 2 }).replaceChildren(...options);
  material = stage.subject = undefined;
  params.reset();
  graph.fit();
  restart();
}

window.addEventListener("error", (event) =>
  showState("error", [`error: ${messageOf(event.error ?? event.message)}`]),
);
const stage = new Stage(redraw, probe);
const graph = new Graph((subject) => stage.select(subject), drawThumbnails);
const params = new Params(onValues);
const timeline = new Timeline(onTime);

byId("save").addEventListener("click", save);
byId("files").addEventListener("change", ({ target }) => {
  location.hash = String(new URLSearchParams({ file: /** @type {HTMLSelectElement} */ (target).value }));
});
window.addEventListener("hashchange", openFile);
document.addEventListener("visibilitychange", restart);
await openFile();
