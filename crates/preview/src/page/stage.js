// The large view: the material lit on a shape, or one output or node flat.

import { keyOf } from "./api.js";
import { Orbit, Pan } from "./camera.js";
import { byId, gestures, make, press } from "./dom.js";
import { Gpu } from "./gpu.js";

/**
 * @import { Subject } from "./api.js"
 * @import { Bindings } from "./gpu.js"
 * @import { Material } from "./material.js"
 */

export class Stage {
  /** @type {import("./meshes.js").Shape} */
  shape = "sphere";
  /**
   * What the user chose to see flat.
   * @type {Subject | undefined}
   */
  subject;
  isTiled = false;
  isCompared = false;
  orbit = new Orbit();
  pan = new Pan(1);
  /** @type {[number, number] | undefined} */
  #cursor;
  /** @type {Subject[]} */
  #subjects = [];
  #canvas = /** @type {HTMLCanvasElement} */ (byId("stage"));
  #menu = /** @type {HTMLSelectElement} */ (byId("output"));
  #shapes = [...byId("shapes").querySelectorAll("button")];
  #onChange;

  /**
   * @param {() => void} onChange Called when it needs drawing again.
   * @param {() => void} onPoint Called when the cursor has moved over it.
   */
  constructor(onChange, onPoint) {
    const canvas = this.#canvas;
    this.gpu = new Gpu(canvas, onChange);
    this.#onChange = onChange;
    new ResizeObserver(onChange).observe(canvas);
    for (const button of this.#shapes) {
      const shape = /** @type {Stage["shape"]} */ (button.value);
      button.addEventListener("click", () => this.set({ shape, isCompared: false }));
    }
    this.#menu.addEventListener("change", () => this.select(this.#subjects[this.#menu.selectedIndex]));
    byId("tile").addEventListener("click", () => {
      const isTiled = !(this.isTiled && this.shape === "flat");
      this.set({ shape: "flat", isTiled, isCompared: false, pan: new Pan(isTiled ? 2 : 1) });
    });
    byId("compare").addEventListener("click", () => {
      const pan = this.isTiled ? new Pan(1) : this.pan;
      this.set({ shape: "flat", isTiled: false, isCompared: !this.isCompared, pan });
    });
    canvas.addEventListener("dblclick", () =>
      this.set({ orbit: new Orbit(), pan: new Pan(this.isTiled ? 2 : 1) }),
    );
    gestures(canvas, {
      drag: (dx, dy) => {
        if (this.shape === "flat") this.pan.drag(canvas, dx, dy);
        else this.orbit.drag(dx, dy);
        onChange();
      },
      zoom: (factor, x, y) => {
        if (this.shape === "flat") this.pan.zoom(canvas, factor, x, y);
        else this.orbit.zoom(factor);
        onChange();
      },
    });
    for (const type of /** @type {const} */ (["pointerdown", "pointermove", "mouseleave"])) {
      canvas.addEventListener(type, (event) => {
        this.#cursor = type === "mouseleave" ? undefined : [event.offsetX, event.offsetY];
        onPoint();
      });
    }
  }

  /** @param {Partial<Stage>} changes */
  set(changes) {
    Object.assign(this, changes);
    this.#onChange();
  }

  /** @param {Subject} subject */
  select(subject) {
    this.set({ shape: "flat", subject });
  }

  /**
   * What the flat view shows.
   * @param {Material} material
   */
  shown(material) {
    return (this.subject && material.find(this.subject)) ?? material.find(material.main());
  }

  /** @type {(material: Material, bindings: Bindings) => void} */
  draw(material, bindings) {
    const { clientWidth, clientHeight } = this.#canvas;
    const [width, height] = [clientWidth, clientHeight].map((side) =>
      Math.ceil(side * Math.min(devicePixelRatio, 2)),
    );
    const shown = this.shown(material);
    this.#showControls(material, shown?.subject);
    this.gpu.clear(width, height);
    if (this.shape !== "flat") {
      this.gpu.lit(material.library, bindings, this.shape, this.orbit);
    } else if (shown) {
      const [origin, step] = [
        this.pan.at(this.#canvas, 0, clientHeight),
        this.pan.span / Math.min(width, height),
      ];
      const view = { box: [0, 0, width, height], origin, step, isTiled: this.isTiled };
      this.gpu.flat(shown.source, bindings, shown.levels, view);
    }
  }

  /**
   * Shows the exact value under the cursor.
   * @type {(material: Material, bindings: Bindings) => void}
   */
  probe(material, bindings) {
    const shown = this.shown(material);
    byId("readout").textContent = "";
    if (this.shape !== "flat" || !this.#cursor || !shown) return;
    const uv = this.pan.at(this.#canvas, ...this.#cursor).map((x) => (this.isTiled ? x - Math.floor(x) : x));
    const value = [...this.gpu.read(shown.source, bindings, 1, uv, 0).subarray(0, shown.components)];
    /** @param {number[]} numbers */
    const spell = (numbers) => numbers.map((x) => x.toPrecision(4)).join(", ");
    byId("readout").textContent = `uv ${spell(uv)} → ${shown.subject.name} ${spell(value)}`;
  }

  /** @type {(material: Material, shown?: Subject) => void} */
  #showControls(material, shown) {
    for (const button of this.#shapes) press(button, button.value === this.shape);
    press(byId("tile"), this.isTiled && this.shape === "flat");
    press(byId("compare"), this.isCompared);
    const subjects = material.subjects();
    // Touching a menu that is open would close it.
    if (subjects.map(keyOf).join() !== this.#subjects.map(keyOf).join()) {
      this.#subjects = subjects;
      const groups = ["Outputs", "Nodes"].map((label) => {
        const members = subjects.filter(({ is_output }) => is_output === (label === "Outputs"));
        return make(
          "optgroup",
          { label },
          ...members.map((own) => make("option", { value: keyOf(own) }, own.name)),
        );
      });
      this.#menu.replaceChildren(...groups);
    }
    if (shown && this.#menu.value !== keyOf(shown)) this.#menu.value = keyOf(shown);
  }
}
