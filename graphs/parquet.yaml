description: A varnished herringbone floor. The grain is drawn in each block's own coordinates, so it turns with the block.
tile: true
params:
  light: "#c08d52"
  dark: "#5e351a"
  wear: { default: 0.3, min: 0, max: 1, doc: How scuffed the varnish is. }
  seed: 0
nodes:
  # The two diagonals of the tile each cross one whole period. The shift keeps joints off the centres of pixels.
  block: herringbone(vec2(uv.x + uv.y, uv.y - uv.x) * 10 + 0.013, aspect=5, seed=seed)
  p: vec3(block.local, block.id * 50)
  fibre: fbm(p * [2, 14, 1], octaves=3, gain=0.7, seed=seed)
  ring: fract(p.y * (3 + 5 * fract(block.id * 11)) + 1.5 * noise(p * [1.1, 0.9, 1], seed=seed + 1) + 0.3 * fibre)
  line: smoothstep(0, 0.15, ring) * smoothstep(0.8, 0.15, ring)
  pore: smoothstep(0.2, 0.7, noise(p * [24, 44, 1], seed=seed + 3)) * (0.3 + line)
  tone: 0.55 * block.id + 0.22 * line + 0.3 * fibre + 0.3 * pore + 0.12 * block.upright
  gap: smoothstep(0.035, 0.005, block.edge)
  scuff: 0.5 + 0.5 * fbm(uv * 4, gain=0.7, seed=seed + 2)
outputs:
  color: palette(tone, colors=[light, dark], space=oklab) * (1 - 0.85 * gap)
  roughness: 0.2 + 0.45 * wear * scuff + 0.1 * pore + 0.2 * gap
  height: -0.001 * gap - 0.00008 * (line + pore) + 0.002 * (block.id - 0.5) * p.y
