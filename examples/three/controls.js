// Builds sliders and colour pickers from a module's manifest.

/**
 * @param {{ name: string, params: { name: string, kind: string, min?: number, max?: number, doc?: string }[] }} manifest
 * @param {{ params: any }} material
 */
export function addControls(manifest, { params }) {
  const group = document.createElement("fieldset");
  group.append(Object.assign(document.createElement("legend"), { textContent: manifest.name }));
  for (const { name, kind, min = 0, max = 1, doc = "" } of manifest.params) {
    const input = Object.assign(
      document.createElement("input"),
      { name: `${manifest.name}.${name}` },
      kind === "color"
        ? { type: "color", value: `#${params[name].getHexString()}` }
        : { type: "range", min, max, step: "any", value: params[name] },
    );
    input.addEventListener("input", () => {
      params[name] = kind === "color" ? input.value : input.valueAsNumber;
    });
    const label = Object.assign(document.createElement("label"), { title: doc });
    label.append(name, input);
    group.append(label);
  }
  document.forms[0].append(group);
}
