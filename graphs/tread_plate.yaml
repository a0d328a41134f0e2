description: Aluminium tread plate. One lens shape sits in every cell of a grid, turned a quarter in every other cell.
tile: true
params:
  count: { default: 7, min: 2, max: 16, doc: Lugs of each kind across a tile. }
  grime: { default: 0.6, min: 0, max: 1 }
  seed: 0
nodes:
  p: vec2(uv.x + uv.y, uv.x - uv.y) * count
  cell: tiles(p)
  q: mix(cell.local, cell.local.yx, checker(p))
  # A lens is where two large discs overlap.
  lens: circle(abs(q) + [0, 0.84], 0.99)
  lug: smoothstep(0.01, -0.07, lens)
  smudge: fbm(uv * 5, octaves=6, gain=0.72, seed=seed)
  scuff: fbm(uv * [8, 150], octaves=2, basis=perlin, seed=seed + 1)
  dirt: grime * (1 - lug) * smoothstep(-0.1, 0.8, smudge + 0.7 * smoothstep(0.14, 0, lens))
outputs:
  color: mix(srgb(0.8, 0.81, 0.82) * (0.85 + 0.15 * lug + 0.2 * scuff), "#3b332a", dirt)
  metalness: 1 - dirt
  roughness: 0.38 - 0.12 * lug + 0.4 * dirt + 0.05 * scuff + 0.08 * smudge
  height: 0.05 * lug / count + 0.0001 * scuff + 0.0003 * smudge
