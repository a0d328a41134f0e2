description: Snake scales. Two staggered grids of tilted, keeled plates overlap, and the higher one shows.
tile: true
params:
  count: { default: 16, min: 4, max: 30, doc: Scales across a tile. }
  dark: "#1e1510"
  body: "#85562b"
  pale: "#dcc48e"
  seed: 0
functions:
  plates:
    inputs: { p: vec2, shift: float, seed: seed }
    nodes:
      cell: tiles(p - shift, seed=seed + 2 * shift)
      q: cell.local
      # Two arcs meet in a point at the bottom.
      inset: 0.7 - length(vec2(abs(q.x) + 0.2, (q.y - 0.1) * 1.13))
      keel: smoothstep(0.13, 0, abs(q.x)) * smoothstep(0, 0.2, inset)
    result:
      height: smoothstep(0, 0.05, inset) * (0.55 - 0.8 * q.y + 0.08 * keel + 0.45 * (1 - exp(-7 * max(inset, 0))))
      inset: inset
      reach: 0.5 - q.y
      # Markings are looked up once for each scale, so their outline follows the scales.
      marking: noise((cell.cell + shift) * 0.27, seed=seed) + 0.35 * (cell.id - 0.5)
nodes:
  p: warp(uv * count, strength=0.045, octaves=1, seed=seed)
  scale: stack_layers(plates(p, 0, seed), plates(p, 0.5, seed), 0.02)
  mottle: fbm(uv * 40, octaves=4, gain=0.7, seed=seed + 2)
  rings: sin(70 * scale.inset + 5 * mottle) * smoothstep(0.25, 0.05, scale.inset)
  pores: smoothstep(0.2, 0.6, cellular(uv * 150, seed=seed + 3).f1)
  worn: smoothstep(0.5, 1.3, smoothstep(0.09, 0.02, scale.inset) + mottle)
  tone: 0.45 + 0.5 * tanh(2.5 * scale.marking) + 0.16 * mottle + 0.15 * worn
outputs:
  color: palette(tone, colors=[dark, body, pale], space=oklab) * (0.3 + 0.7 * smoothstep(0.1, 0.7, scale.reach)) * (1 + 0.08 * rings)
  roughness: 0.3 + 0.1 * mottle + 0.06 * pores + 0.15 * worn
  height: (0.13 * scale.height + 0.0015 * rings) / count + 0.00025 * mottle - 0.00006 * pores
