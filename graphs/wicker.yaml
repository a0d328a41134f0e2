description: A basket weave. Flat canes bend in front of and behind upright stakes, in opposite phase from row to row.
tile: true
params:
  stakes: { default: 3, min: 2, max: 8, doc: Pairs of stakes across a tile. }
  light: "#d6b176"
  dark: "#8a5a2b"
  seed: 0
nodes:
  rows: uv.y * stakes * 8 + 0.25 * noise(uv * 3, seed=seed)
  strand: planks(vec2(uv.x, rows), seed=seed)
  round: sqrt(max(1 - 4.6 * strand.local.y * strand.local.y, 0.01))
  bend: cos(tau * (uv.x * stakes + floor(rows) / 2))
  fibre: fbm(vec2(uv.x * 7, rows * 6), octaves=3, gain=0.7, basis=perlin, seed=seed + 1)
  cane:
    color: mix(light, dark, saturate(0.7 * strand.id + 0.7 * fibre)) * (0.25 + 0.75 * round) * (0.75 + 0.25 * bend)
    height: 0.5 * bend + 0.45 * round + 0.03 * fibre
  across: wrap(uv.x * stakes * 2) * 7
  stake:
    color: dark * (0.8 + 0.4 * noise(uv * [120, 6], basis=perlin, seed=seed + 2))
    height: 0.45 - 0.4 * across * across
  basket: stack_layers(cane, stake, 0.05)
outputs:
  color: basket.color
  roughness: 0.42 + 0.15 * fibre
  height: 0.065 * basket.height / stakes
