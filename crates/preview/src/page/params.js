// The controls for a material's parameters, and the values that they hold.

import { byId, clamp, make } from "./dom.js";

/** @import { Library, Param } from "./api.js" */

/** @param {Param} param */
const defaultOf = (param) => [param.default].flat().map(Number);

/** @param {number[]} linear */
function toHex(linear) {
  const encoded = linear.map((x) => (x <= 0.0031308 ? 12.92 * x : 1.055 * x ** (1 / 2.4) - 0.055));
  return `#${encoded
    .map((x) =>
      Math.round(clamp(x, 0, 1) * 255)
        .toString(16)
        .padStart(2, "0"),
    )
    .join("")}`;
}

/** @param {string} hex */
function fromHex(hex) {
  const encoded = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16) / 255);
  return encoded.map((x) => (x <= 0.04045 ? x / 12.92 : ((x + 0.055) / 1.055) ** 2.4));
}

/**
 * A value as a material would have it.
 * @type {(param: Param, value: number[]) => string}
 */
const spell = (param, value) => (param.kind === "color" ? toHex(value) : value.join(", "));

/**
 * The ends and the step of a slider. Without hints it spans twice the default.
 * @param {Param} param
 */
function span(param) {
  const value = defaultOf(param);
  const reach = param.kind === "seed" ? 100 : Math.max(...value.map((x) => 2 * Math.abs(x))) || 1;
  const low = Math.min(param.min ?? (value.some((x) => x < 0) ? -reach : 0), ...value);
  const high = Math.max(param.max ?? Math.max(low, 0) + reach, ...value);
  const step = param.kind === "seed" ? 1 : 10 ** Math.floor(Math.log10((high - low || 1) / 200));
  return { min: String(low), max: String(high), step: step.toPrecision(1) };
}

export class Params {
  /** @type {Param[]} */
  #params = [];
  #size = 16;
  /**
   * The values that differ from their defaults, by name.
   * @type {Map<string, number[]>}
   */
  #changed = new Map();
  #onChange;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.#onChange = onChange;
    byId("reset").addEventListener("click", () => this.reset());
  }

  /**
   * Shows another version. A moved slider stays, unless the file has a new default for it.
   * @param {Library} library
   */
  show({ params, params_size }) {
    /** @type {(all: Param[], name: string) => string} */
    const identity = (all, name) =>
      JSON.stringify(all.filter((own) => own.name === name).map((own) => [own.kind, own.default]));
    for (const name of this.#changed.keys()) {
      if (identity(params, name) !== identity(this.#params, name)) this.#changed.delete(name);
    }
    const isSame = JSON.stringify(params) === JSON.stringify(this.#params);
    [this.#params, this.#size] = [params, params_size];
    if (!isSame) this.#build();
  }

  reset() {
    this.#changed.clear();
    this.#build();
    this.#onChange();
  }

  /** The changed values, as the server reads them. */
  values() {
    const changed = this.#params.filter((param) => this.#changed.has(param.name));
    return Object.fromEntries(changed.map((param) => [param.name, spell(param, this.#value(param))]));
  }

  /** The contents of the uniform block. */
  bytes() {
    const buffer = new ArrayBuffer(this.#size);
    for (const param of this.#params) {
      const Words = ["seed", "switch"].includes(param.kind) ? Uint32Array : Float32Array;
      new Words(buffer, param.offset).set(this.#value(param));
    }
    return buffer;
  }

  /** @param {Param} param */
  #value(param) {
    return this.#changed.get(param.name) ?? defaultOf(param);
  }

  #build() {
    byId("params").replaceChildren(...this.#params.map((param, index) => this.#row(param, `param-${index}`)));
    this.#enableButtons();
  }

  #enableButtons() {
    for (const id of ["reset", "save"]) byId(id).toggleAttribute("disabled", this.#changed.size === 0);
  }

  /** @type {(param: Param, id: string) => HTMLElement} */
  #row(param, id) {
    const row = make(
      "div",
      { className: "param" },
      make("label", { htmlFor: id, title: param.name }, param.name),
    );
    row.classList.toggle("changed", this.#changed.has(param.name));
    /** @param {number[]} value */
    const set = (value) => {
      const isChanged = row.classList.toggle(
        "changed",
        spell(param, value) !== spell(param, defaultOf(param)),
      );
      if (isChanged) this.#changed.set(param.name, value);
      else this.#changed.delete(param.name);
      this.#enableButtons();
      this.#onChange();
    };
    const value = this.#value(param);
    if (param.kind === "color") {
      const picker = make("input", { id, type: "color", value: toHex(value) });
      picker.addEventListener("input", () => set(fromHex(picker.value)));
      row.append(picker);
    } else if (param.kind === "switch") {
      const box = make("input", { id, type: "checkbox", checked: value[0] !== 0 });
      box.addEventListener("input", () => set([Number(box.checked)]));
      row.append(box);
    } else {
      if (value.length > 1) row.append(make("span"));
      value.forEach((x, axis) => {
        const name = value.length > 1 ? `${param.name}.${"xyzw"[axis]}` : param.name;
        const [slider, field] = number(param, name, x, (next) => set(this.#value(param).with(axis, next)));
        if (axis === 0) field.id = id;
        slider.classList.toggle("wide", value.length === 1);
        row.append(...(value.length > 1 ? [slider, field] : [field, slider]));
      });
    }
    if (param.doc) row.append(make("p", {}, param.doc));
    return row;
  }
}

/**
 * A slider, and a field that also takes values beyond its ends.
 * @type {(param: Param, name: string, value: number, set: (value: number) => void) => HTMLInputElement[]}
 */
function number(param, ariaLabel, value, set) {
  const slider = make("input", { type: "range", ariaLabel, ...span(param), value: String(value) });
  const limits =
    param.kind === "seed"
      ? { min: "0", max: String(2 ** 32 - 1) }
      : { min: "-3e38", max: "3e38", step: "any" };
  const field = make("input", { type: "number", ariaLabel, required: true, ...limits, value: String(value) });
  for (const [input, other] of [
    [slider, field],
    [field, slider],
  ]) {
    input.addEventListener("input", () => {
      if (!input.validity.valid) return;
      other.value = input.value;
      set(input.valueAsNumber);
    });
  }
  field.addEventListener("change", () => field.reportValidity());
  return [slider, field];
}
