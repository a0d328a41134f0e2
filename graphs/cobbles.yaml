description: Cobblestones bedded in earth. A cell's border and the distance from its centre together round each stone.
tile: true
params:
  stones: { default: 7, min: 3, max: 16, doc: Stones across a tile. }
  moss: { default: 0.5, min: 0, max: 1 }
  seed: 0
nodes:
  p: warp(uv * stones, strength=0.1, octaves=3, gain=0.4, seed=seed)
  cell: cellular(p, jitter=0.72, seed=seed)
  inset: smooth_min(cell.edge, 0.68 - cell.f1, 0.22)
  dome: 1 - exp(-9 * inset)
  mottle: fbm(vec3(uv * 22, cell.id * 40), gain=0.68, seed=seed + 1)
  grit: noise(uv * 210, seed=seed + 2)
  rock: palette(cell.id, colors=["#55565a", "#7f7d7a", "#8d7f6e", "#686c70", "#a09a90", "#80695c"])
  stone:
    color: rock * (1 + 0.6 * mottle + 0.2 * grit) * (0.45 + 0.6 * dome)
    roughness: 0.8 - 0.3 * saturate(dome + mottle)
    height: dome * (0.17 + 0.05 * fract(cell.id * 9)) / stones + 0.0025 * mottle + 0.00012 * grit
  green: smoothstep(0, 0.3, fbm(uv * 4, seed=seed + 3) + moss - 0.55)
  earth:
    color: mix("#40362a", "#4a5a22", green) * (1 + 0.6 * grit)
    roughness: 0.95
    height: (0.05 + 0.03 * green) / stones + 0.003 * fbm(uv * 50, octaves=3, gain=0.7, seed=seed + 4)
  road: stack_layers(earth, stone, 0.002)
outputs:
  color: road.color
  roughness: road.roughness
  height: road.height
