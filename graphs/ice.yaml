description: A frozen lake. Each crack is a bright line with a veil to one side, which reads as a sheet that runs down into clear ice.
tile: true
params:
  deep: "#124263"
  frost: { default: 0.4, min: 0, max: 1 }
  seed: 0
functions:
  crack:
    doc: The line at the surface, and the sheet below it.
    inputs: { q: vec2, id: float, width: float }
    nodes:
      taper: max(1 - q.x * q.x, 0)
      down: q.y + 0.25 * (id - 0.5) * q.x * q.x
      reach: taper * (0.04 + 0.13 * id) * (1 + 0.2 * sin(q.x * 13 + id * 40))
      sheet: smoothstep(0, width, down) * smoothstep(reach + width, 0.6 * reach, down) * (0.5 + 0.5 * fract(id * 9))
    result: taper * vec2(smoothstep(width, 0, abs(down)), sheet)
nodes:
  p: warp(uv * 4, strength=0.03, gain=0.62, seed=seed)
  long: scatter(crack, p * 0.75, size=1, size_jitter=0.3, layers=3, combine=add, with=0.005, seed=seed)
  short: scatter(crack, p * 2.5, size=1, combine=add, with=0.01, seed=seed + 1)
  cloud: fbm(uv * 4, octaves=6, gain=0.6, seed=seed + 2)
  feather: 0.7 + 0.7 * fbm(vec2(uv.x + uv.y, uv.x - uv.y) * [12, 40], octaves=3, gain=0.7, seed=seed + 3)
  air: cellular(uv * 80, seed=seed + 4)
  bubble: smoothstep(0.05, -0.05, air.f1 + 0.05 - 0.42 * pow(air.id, 5) * smoothstep(0.2, -0.35, cloud))
  rime: smoothstep(0.65, 1.4, cloud + frost + 0.2 * fbm(uv * 130, octaves=3, gain=0.9, seed=seed + 5) + 0.1 * feather)
  lines: saturate(long.x + 0.5 * short.x)
  milk: 0.2 + 0.18 * cloud + (0.4 * long.y + 0.2 * short.y) * feather + 0.7 * lines + 0.35 * bubble + 0.4 * rime
outputs:
  color: palette(milk, colors=[deep, "#3f88b0", "#9ccfe8", "#eef7fb"], space=oklab)
  roughness: 0.06 + 0.6 * max(rime, lines)
  height: 0.0012 * noise(uv * 7, seed=seed + 6) + 0.0003 * cloud - 0.0004 * lines + 0.0003 * rime
