// The node graph: a card for each node and output, with a thumbnail that the GPU draws.

import { keyOf } from "./api.js";
import { byId, clamp, gestures, make, press } from "./dom.js";
import { Gpu } from "./gpu.js";

/**
 * @import { Drawing, Subject } from "./api.js"
 * @import { Material } from "./material.js"
 */

const SVG = "http://www.w3.org/2000/svg";
/** Thumbnails are drawn side by side on one canvas, this many to a row, and copied from there. */
const COLUMNS = 16;

export class Graph {
  /** @type {{ subject: Subject, button: HTMLElement, canvas: HTMLCanvasElement, lines: HTMLElement[] }[]} */
  #cards = [];
  /** @type {{ ends: number[], path: Element }[]} */
  #wires = [];
  #size = [1, 1];
  /**
   * Where the user has moved the sheet to. Until then it fits the panel.
   * @type {{ x: number, y: number, scale: number } | undefined}
   */
  #moved;
  #onSelect;

  /**
   * @param {(subject: Subject) => void} onSelect
   * @param {() => void} redraw
   */
  constructor(onSelect, redraw) {
    this.#onSelect = onSelect;
    this.gpu = new Gpu(make("canvas"), redraw);
    new ResizeObserver(() => this.#place(this.#moved)).observe(byId("graph"));
    byId("fit").addEventListener("click", () => this.fit());
    gestures(byId("graph"), {
      drag: (dx, dy) => {
        const { x, y, scale } = this.#moved ?? this.#fitted();
        this.#place({ x: x + dx, y: y + dy, scale });
      },
      zoom: (factor, aboutX, aboutY) => {
        const { x, y, scale } = this.#moved ?? this.#fitted();
        const by = clamp(scale * factor, Math.min(0.1, scale), 3) / scale;
        this.#place({ x: aboutX + (x - aboutX) * by, y: aboutY + (y - aboutY) * by, scale: scale * by });
      },
    });
  }

  fit() {
    this.#place(undefined);
  }

  #fitted() {
    const [{ clientWidth, clientHeight }, [width, height]] = [byId("graph"), this.#size];
    const scale = Math.min(clientWidth / width, clientHeight / height, 1.2);
    return { x: (clientWidth - width * scale) / 2, y: (clientHeight - height * scale) / 2, scale };
  }

  /** @param {{ x: number, y: number, scale: number } | undefined} moved */
  #place(moved) {
    const { x, y, scale } = (this.#moved = moved) ?? this.#fitted();
    byId("sheet").style.transform = `translate(${x}px, ${y}px) scale(${scale})`;
  }

  /** @param {Drawing} drawing */
  show({ size, card_size, cards, wires }) {
    const svg = document.createElementNS(SVG, "svg");
    Object.assign(svg.style, { width: `${size[0]}px`, height: `${size[1]}px` });
    this.#wires = wires.map(({ from, to, path: data }) => {
      const path = svg.appendChild(document.createElementNS(SVG, "path"));
      path.setAttribute("d", data);
      return { ends: [from, to], path };
    });
    // A thumbnail that stays until its successor is drawn does not flicker.
    const old = new Map(this.#cards.map((card) => [keyOf(card.subject), card.canvas]));
    this.#cards = cards.map(({ name, is_output, caption, at }) => {
      const [subject, lines] = [{ name, is_output }, [make("span"), make("span")]];
      const canvas = old.get(keyOf(subject)) ?? make("canvas");
      const button = make("button", {
        className: is_output ? "card output" : "card",
        title: `${name}\n${caption}`,
      });
      button.append(canvas, make("span", { className: "name" }, name), make("span", {}, caption), ...lines);
      const [left, top, width, height] = [...at, ...card_size].map((length) => `${length}px`);
      Object.assign(button.style, { left, top, width, height });
      button.addEventListener("click", () => this.#onSelect(subject));
      return { subject, button, canvas, lines };
    });
    this.#size = size;
    byId("sheet").replaceChildren(svg, ...this.#cards.map((card) => card.button));
    this.#place(this.#moved);
  }

  /**
   * Marks a card and its wires.
   * @param {Subject | undefined} chosen
   */
  highlight(chosen) {
    const key = chosen && keyOf({ ...chosen, name: chosen.name.split(".")[0] });
    const index = this.#cards.findIndex((card) => keyOf(card.subject) === key);
    this.#cards.forEach((card, own) => press(card.button, own === index));
    for (const { ends, path } of this.#wires) path.classList.toggle("lit", ends.includes(index));
  }

  /**
   * Draws the thumbnails, and writes the ranges and costs.
   * @type {(material: Material, bindings: import("./gpu.js").Bindings) => void}
   */
  draw(material, bindings) {
    const side = devicePixelRatio > 1 ? 165 : 110;
    const drawn = this.#cards.flatMap((card) => {
      const found = material.find(card.subject);
      card.lines.forEach((line, index) => (line.textContent = found?.measure?.summary[index] ?? ""));
      return found ? [{ ...found, canvas: card.canvas }] : [];
    });
    /** @param {number} index */
    const corner = (index) => [(index % COLUMNS) * side, Math.floor(index / COLUMNS) * side];
    const height = Math.ceil(drawn.length / COLUMNS) * side;
    this.gpu.clear(COLUMNS * side, height);
    drawn.forEach(({ source, levels }, index) => {
      this.gpu.flat(source, bindings, levels, {
        box: [...corner(index), side, side],
        origin: [0, 0],
        step: 1 / side,
      });
    });
    drawn.forEach(({ canvas }, index) => {
      const [x, y] = corner(index);
      Object.assign(canvas, { width: side, height: side });
      canvas.getContext("2d")?.drawImage(this.gpu.canvas, x, height - y - side, side, side, 0, 0, side, side);
    });
  }
}
