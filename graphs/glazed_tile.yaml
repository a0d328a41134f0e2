description: Hand-cut glazed tiles. Each leans its own way and has its own depth of glaze, which thins at the edges.
tile: true
params:
  count: { default: 7, min: 2, max: 16, doc: Tiles across. }
  glaze: "#14707a"
  grout: "#c9c2b2"
  seed: 0
nodes:
  tile: tiles(uv * count, seed=seed)
  ripple: fbm(vec3(tile.local * 1.8, tile.id * 60), octaves=3, gain=0.4, seed=seed)
  inset: 0.02 * ripple - box(tile.local, 0.47, radius=0.05)
  face: smoothstep(-0.005, 0.01, inset)
  shoulder: 1 - exp(-28 * max(inset, 0))
  craze: smoothstep(0.035, 0, cellular(uv * count * 6, seed=seed + 1).edge)
  depth: 0.2 + 0.7 * tile.id - 0.35 * ripple
  glass: palette(depth, colors=[glaze * 1.5 + 0.05, glaze, glaze * [0.3, 0.3, 0.42]]) * (1 - 0.4 * craze)
  lean: dot(tile.local, fract(tile.id * [17, 53]) - 0.5)
  grit: noise(uv * 220, seed=seed + 2)
  grime: fbm(uv * 9, gain=0.75, seed=seed + 3)
outputs:
  color: mix(grout * (0.7 + 0.15 * grit + 0.6 * grime), mix("#b9c7b4", glass, 0.45 + 0.55 * shoulder), face)
  roughness: mix(0.9, 0.06 + 0.15 * max(grime, 0), face)
  height: shoulder * (0.035 + 0.045 * lean + 0.014 * ripple) / count + 0.0002 * grit * (1 - face)
