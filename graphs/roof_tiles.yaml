description: Terracotta roof tiles. Each is a half barrel that rises toward its lower lip, with soot in the gutters and lichen on top.
tile: true
params:
  columns: { default: 8, min: 3, max: 14 }
  rows: { default: 6, min: 2, max: 10 }
  age: { default: 0.5, min: 0, max: 1 }
  seed: 0
nodes:
  arch: cos(pi * wrap(uv.x * columns - 0.5))
  # The lip follows the barrel, and each column is laid a little out of line.
  tile: tiles(vec2(uv.x * columns, uv.y * rows - 0.08 * arch + 0.14 * hash(uv.x * columns, seed)), seed=seed)
  down: 0.5 - tile.local.y
  barrel: sqrt(max(1 - pow(abs(tile.local.x) / (0.39 + 0.08 * down), 2), 0.005))
  lip: smoothstep(1, 0.965, down)
  mottle: fbm(vec3(uv * [22, 10], tile.id * 40), gain=0.78, seed=seed + 1)
  grit: noise(uv * 220, seed=seed + 2)
  clay: palette(tile.id + 0.8 * mottle, colors=["#7a442e", "#a25534", "#b56b42", "#c49064"])
  soot: age * saturate(1.45 - barrel - 0.5 * down + 2 * mottle + smoothstep(0.2, 0, down))
  lichen: smoothstep(0.45, 0.75, fbm(uv * 30, octaves=4, gain=0.85, seed=seed + 3) + 0.3 * noise(uv * 4) + 0.4 * age - 0.1)
outputs:
  color: mix(mix(clay, "#2b231d", soot), "#a8a688", 0.8 * lichen * barrel) * (0.9 + 0.12 * grit) * (0.4 + 0.6 * lip)
  roughness: 0.72 + 0.2 * max(soot, lichen)
  height: (0.27 * barrel + 0.11 * down * lip) / columns + 0.001 * mottle + 0.0001 * grit
