description: Chunky knitted wool. Each stitch is a pair of leaning ovals, and a twisted noise along them draws the fibres.
tile: true
params:
  stitches: { default: 12, min: 4, max: 32, doc: Stitches across a tile. }
  wool: "#a8322e"
  band: "#e6dcc6"
  seed: 0
nodes:
  p: warp(uv * vec2(stitches, stitches * 1.5), strength=0.035, octaves=1, seed=seed)
  # Mirroring and shearing a column turns its rows into a stack of Vs.
  side: abs(fract(p.x) - 0.5) * 2
  row: p.y - 1.1 * side
  leg: vec2(side - 0.5, fract(row) - 0.5)
  plump: sqrt(max(1.02 - 4 * leg.x * leg.x, 0.02) * (1.02 - 4 * leg.y * leg.y))
  fibre: fbm(vec3(p.x * 2, (row + 0.7 * side) * 7, side), octaves=2, gain=0.7, seed=seed + 1)
  fuzz: noise(uv * 260, seed=seed + 2)
  # Colour changes only between stitches, as in a real pattern.
  zigzag: floor(row) + abs(mod(floor(p.x), 4) - 2)
  dyed: mix(wool, band, step(0.75, fract((zigzag + 0.5) / 9)))
outputs:
  color: dyed * (0.3 + 0.7 * plump) * (1 + 0.35 * fibre + 0.2 * fuzz)
  roughness: 0.95
  height: (0.16 * plump + 0.02 * fibre) / stitches
