description: Dragon scales. Two staggered grids of tilted, keeled plates overlap, and the higher one shows.
tile: true
params:
  count: { default: 7, min: 3, max: 20, doc: Scales across a tile. }
  root: "#0a2a26"
  body: "#1f7a52"
  tip: "#c9bb5a"
  seed: 0
functions:
  plates:
    inputs: { p: vec2, root: color, body: color, tip: color, seed: seed }
    nodes:
      cell: tiles(p, seed=seed)
      q: cell.local
      # Two arcs meet in a point at the bottom.
      inset: 0.7 - length(vec2(abs(q.x) + 0.2, (q.y - 0.1) * 1.13))
      inside: smoothstep(0, 0.035, inset)
      rays: noise(vec2(q.x / (0.9 - q.y) * 16, cell.id * 70), seed=seed)
      reach: 0.5 - q.y + 0.9 * q.x * q.x
      tone: 0.75 * reach + 0.25 * (cell.id - 0.5) + 0.05 * rays + 0.25 * smoothstep(0.09, 0, inset) - 0.12
    result:
      color: palette(tone, colors=[root, body, tip], at=[0.1, 0.55, 1.05], space=oklab)
      roughness: 0.3 + 0.06 * rays + 0.1 * cell.id
      height: inside * (0.65 - q.y + 0.25 * exp(-7 * abs(q.x)) - 0.3 * q.x * q.x + 0.02 * rays)
nodes:
  p: warp(uv * count, strength=0.05, octaves=1, seed=seed)
  skin: stack_layers(plates(p, root, body, tip, seed), plates(p + 0.5, root, body, tip, seed + 1), 0.03)
  blotch: fbm(uv * 3, gain=0.7, seed=seed + 2)
outputs:
  color: adjust(skin.color, hue=0.12 * blotch, lightness=1 + 0.25 * blotch)
  roughness: skin.roughness
  metalness: 0.25
  height: 0.13 * skin.height / count
