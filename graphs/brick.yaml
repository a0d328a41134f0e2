description: An old brick wall. Bricks and mortar are two layers, and whichever stands higher shows.
tile: true
params:
  joint: { default: 0.06, min: 0.02, max: 0.15, doc: Half the width of a joint in heights of a brick. }
  age: { default: 0.6, min: 0, max: 1, doc: "Chips, soot and salt." }
  clay: "#96503a"
  seed: 0
nodes:
  cell: bricks(uv * [4, 12] + [0.008, 0.03] * fbm(uv * 7, octaves=2, channels=2, seed=seed), aspect=3, seed=seed)
  mottle: fbm(vec3(uv * [18, 26], cell.id * 40), gain=0.7, seed=seed + 1)
  stain: fbm(uv * 3, gain=0.65, seed=seed + 2)
  grit: noise(uv * 260, seed=seed + 3)
  pit: smoothstep(0.45, 0.7, fbm(uv * 70, octaves=2, seed=seed + 4) + 0.3 * mottle)
  face: smoothstep(-0.04, 0.08, cell.edge - joint - age * 0.22 * max(mottle, 0))
  fired: palette(cell.id + 0.45 * mottle, colors=["#45302c", clay * 0.6, clay, clay * 1.2, "#bd7a4e"], at=[-0.05, 0.2, 0.5, 0.8, 1.1])
  salt: age * 0.4 * smoothstep(0.1, 0.7, stain + 0.6 * mottle)
  brick:
    color: mix(fired, "#cbbfae", salt) * (1 - 0.45 * pit)
    roughness: 0.8 + 0.15 * pit
    height: face * (0.011 + 0.003 * fract(cell.id * 17)) + 0.002 * mottle - 0.001 * pit
  mortar:
    color: srgb(0.66, 0.63, 0.57) * (1 + 0.2 * grit)
    roughness: 0.95
    height: 0.005 + 0.002 * fbm(uv * 30, octaves=3, seed=seed + 5)
  wall: stack_layers(mortar, brick, 0.001)
outputs:
  color: wall.color * (0.95 + 0.12 * grit + 0.5 * age * min(stain, 0))
  roughness: wall.roughness
  height: wall.height + 0.00025 * grit
