// The clock: play, pause and scrub.

import { byId } from "./dom.js";

/** How far the slider reaches, or the next multiple of it, if the material does not loop. */
const SECONDS = 20;

export class Timeline {
  time = 0;
  isPlaying = false;
  #isWanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  #moves = false;
  /** @type {number | null} */
  #loop = null;
  #frame = 0;
  #scrub = /** @type {HTMLInputElement} */ (byId("scrub"));
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("play").addEventListener("click", () => this.play(!this.isPlaying));
    this.#scrub.addEventListener("input", () => {
      this.time = this.#scrub.valueAsNumber;
      this.play(false);
    });
  }

  /** @param {import("./api.js").Library} library */
  show({ inputs, loop }) {
    [this.#moves, this.#loop] = [inputs.includes("time"), loop];
    for (const control of [byId("play"), this.#scrub]) control.toggleAttribute("disabled", !this.#moves);
    this.play(this.#isWanted);
  }

  /** @param {boolean} isWanted */
  play(isWanted) {
    this.#isWanted = isWanted;
    this.isPlaying = isWanted && this.#moves;
    byId("play").textContent = this.isPlaying ? "Pause" : "Play";
    cancelAnimationFrame(this.#frame);
    this.#tick(performance.now());
  }

  /** @param {number} now */
  #tick(now) {
    if (this.#loop && this.time > this.#loop) this.time %= this.#loop;
    this.#scrub.max = String(this.#loop ?? SECONDS * Math.max(1, Math.ceil(this.time / SECONDS)));
    this.#scrub.value = String(this.time);
    byId("clock").textContent = `${this.time.toFixed(2)} s`;
    this.#onChange();
    if (!this.isPlaying) return;
    this.#frame = requestAnimationFrame((next) => {
      // A hidden page gets no frames, and should not leap when it is back.
      this.time += Math.min(Math.max(next - now, 0) / 1000, 1);
      this.#tick(next);
    });
  }
}
