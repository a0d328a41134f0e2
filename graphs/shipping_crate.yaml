description: The side of a shipping crate, with a stencilled mark. The stencil is a small PNG inside the file; a path to your own works too.
params:
  ink: "#8f1f17"
  wear: { default: 0.4, min: 0, max: 1 }
  pine: "#c9a56f"
  seed: 0
nodes:
  q: fract(uv) - 0.5
  # Posts run up the sides, rails lie between them, and slats fill the middle.
  post: step(0.38, abs(q.x))
  frame: step(0.38, max(abs(q.x), abs(q.y)))
  slat: tiles(mix(q / [0.76, 0.19] + [0.5, 0], q.yx / [1, 0.19] + [0.5, 0], post), aspect=4, seed=seed)
  p: vec3(slat.local, slat.id * 50 + 7 * post)
  fibre: fbm(p * [3, 30, 1], octaves=3, gain=0.7, seed=seed)
  ring: fract(5 * p.y + 1.8 * noise(p * [1.2, 1.1, 1], seed=seed + 1) + 0.3 * fibre)
  grain: smoothstep(0.3, 0.9, ring) * smoothstep(1, 0.9, ring)
  gap: smoothstep(0.035, 0.008, slat.edge)
  nail: smoothstep(0.011, 0.008, length(vec2(abs(q.x) - 0.44, wrap(q.y - 0.095, 0.19))))
  dirt: fbm(uv * 6, gain=0.7, seed=seed + 2)
  # Ink misses the grooves of the grain.
  mark: smoothstep(0.3, 0.6, stencil(rotate(q, 0.06) / [0.68, 0.51] + 0.5, wrap=border).r)
  paint: 0.9 * mark * smoothstep(0.75, 0.5, wear + 0.6 * dirt - 0.5 * fibre)
  wood: pine * mix(1, [0.58, 0.45, 0.32], grain) * (0.72 + 0.3 * slat.id + 0.3 * fibre + wear * dirt - 0.15 * frame)
outputs:
  color: mix(mix(wood, ink, paint) * (1 - 0.85 * gap), "#55524e", nail)
  roughness: 0.8 - 0.15 * paint - 0.35 * nail
  metalness: nail
  height: 0.016 * smoothstep(0.37, 0.385, max(abs(q.x), abs(q.y))) - 0.005 * gap + 0.0005 * (fibre + grain) - 0.001 * nail
images:
  stencil: >-
    data:image/png;base64,
    iVBORw0KGgoAAAANSUhEUgAAAIAAAABgAgAAAAC6oT00AAAB4klEQVRIx+3VPU7DMBQA4Jdk8JChCxtDjpAjpEfoUE8cggsgJUfgBkxdWLgAIpE4
    AOEGmZmK5CIjnJj3kvSHKn4eYChSLaVVm6/t8/txAU5rzay1hh4NA5QPrCHjQe0DFdhfgnnkAeAB7ZgMJzAQ+gDkniAh8WUy4kEHwANbBx5ghBvE
    BBQyzYF15gaiBzl1zfSiMtjXfq8MePaBFwZQnewdXo2r7wnkfVsxwHKgHEHhAtkInLOXDvc7djiZjhuL4S7FmCl3nnb7rNwg4zex7SkG9NVouFMo
    70eDWcLdTuNKWt9JZ87g3wBfNQP6S+FWys3V9pTiWqrkh9s/m6e7MPQOZ/KNBg+zGNzfQqRDM2xa7QGluMS5vcRUTgO8SRe+WxyBjVyGrbzSWCmF
    B8CqbLZAygUBPJLwtdAQfmkQnxCrLRiDHECkIfrQeBdC7QLivYUEw1hOAqEgbjpIqF+OAMZKQTYwq58gPQRDe/Wg74KkyudpFVozCbDT0iIrpsBG
    LoZM4ueLtD4AUs73QWL4pbyuMUhpJncRr+krm1kDwTQQ64AKEmNCHaDfihIdxI6fUKGmBNjVwyM+tVIeF0sJKgMG0t2QwzO7HP58dgDDDFtsGD0N
    IkMb6LDliouf4Lz+Zn0DkoEzz0FJTEUAAAAASUVORK5CYII=
