description: A basket weave. Flat canes bend in front of and behind upright stakes, in opposite phase from row to row.
tile: true
params:
  stakes: { default: 4, min: 2, max: 8, doc: Pairs of stakes across a tile. }
  light: "#d6b176"
  dark: "#855c32"
  seed: 0
nodes:
  rows: uv.y * stakes * 8 + 0.22 * fbm(uv * 4, octaves=2, seed=seed)
  strand: planks(vec2(uv.x, rows), seed=seed)
  round: sqrt(max(1 - 4.5 * strand.local.y * strand.local.y, 0.002))
  bend: cos(tau * (uv.x * stakes + floor(rows) / 2))
  fibre: fbm(vec2(uv.x * 7, rows * 6), octaves=3, gain=0.7, basis=perlin, seed=seed + 1)
  blemish: smoothstep(0.15, 0.6, fbm(vec3(uv * [26, 40], strand.id * 30), octaves=4, gain=0.8, seed=seed + 3))
  cane:
    color: mix(light, dark, saturate(0.8 * strand.id + fibre)) * (0.04 + 0.96 * round * round) * (0.8 + 0.25 * bend - 0.45 * blemish)
    height: 0.5 * bend + 0.45 * round + 0.03 * fibre
  across: wrap(uv.x * stakes * 2) * 7
  stake:
    color: dark * (0.75 + 0.6 * noise(uv * [160, 8], basis=perlin, seed=seed + 2)) * max(1 - 0.8 * across * across, 0.1)
    height: 0.45 - 0.4 * across * across
  basket: stack_layers(cane, stake, 0.05)
outputs:
  color: basket.color
  roughness: 0.42 + 0.15 * fibre + 0.2 * blemish
  height: 0.055 * basket.height / stakes
