description: Chunky knitted wool. Each stitch is a pair of leaning ovals, and a twisted noise along them draws the fibres.
tile: true
params:
  stitches: { default: 16, min: 4, max: 32, doc: Stitches across a tile. }
  wool: "#a8322e"
  band: "#e6dcc6"
  seed: 0
functions:
  hair:
    inputs: { q: vec2, id: float }
    result: smoothstep(0.06, 0, abs(q.y - (id - 0.3) * q.x * q.x)) * max(1 - dot(q, q), 0)
nodes:
  p: warp(uv * vec2(stitches, stitches * 1.5), strength=0.035, octaves=4, gain=0.75, seed=seed)
  # Mirroring and shearing a column turns its rows into a stack of Vs.
  side: abs(fract(p.x) - 0.5) * 2
  row: p.y - 1.1 * side
  leg: vec2(side - 0.5, fract(row) - 0.5)
  plump: sqrt(max(1.02 - 4 * leg.x * leg.x, 0.02) * (1.02 - 4 * leg.y * leg.y))
  fibre: fbm(vec3(p.x * 2, (row + 0.7 * side) * 6, side), octaves=3, gain=0.8, seed=seed + 1)
  fuzz: scatter(hair, uv * 30, size=1, combine=add, seed=seed + 2)
  # Colour changes only between stitches, as in a real pattern.
  zigzag: floor(row) + abs(mod(floor(p.x), 4) - 2)
  dyed: mix(wool, band, step(0.75, fract((zigzag + 0.5) / 8)))
outputs:
  color: mix(dyed * (0.25 + 0.75 * plump) * (1 + 0.6 * fibre), dyed * 1.1 + 0.07, saturate(fuzz))
  roughness: 0.95
  height: (0.2 * plump + 0.02 * fibre) / stitches
