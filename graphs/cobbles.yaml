description: Cobblestones bedded in gritty earth. A cell's border and the distance from its centre together round each stone.
tile: true
params:
  stones: { default: 8, min: 3, max: 16, doc: Stones across a tile. }
  moss: { default: 0.5, min: 0, max: 1 }
  seed: 0
nodes:
  p: warp(uv * stones, strength=0.06, octaves=3, gain=0.4, seed=seed)
  cell: cellular(p, jitter=0.72, seed=seed)
  inset: smooth_min(cell.edge, 0.72 - cell.f1, 0.25)
  dome: 1 - exp(-11 * inset)
  mottle: fbm(vec3(uv * 18, cell.id * 40), gain=0.68, seed=seed + 1)
  grit: noise(uv * 240, seed=seed + 2)
  # Feet polish the tops, and leave mud in the dents and around the rims.
  polish: smoothstep(0.45, 0.95, dome + 0.7 * mottle)
  rock: palette(cell.id, colors=["#4c4e53", "#777673", "#857969", "#5f6368", "#969188", "#766256"])
  stone:
    color: mix("#4a4033", rock * (1 + 0.9 * mottle), polish) * (1 + 0.35 * grit)
    roughness: 0.88 - 0.45 * polish
    height: dome * (0.14 + 0.06 * fract(cell.id * 9)) / stones + 0.0018 * terrace(mottle, 3, softness=0.7) + 0.00006 * grit
  green: smoothstep(-0.1, 0.3, fbm(uv * 5, gain=0.75, seed=seed + 3) + moss - 0.55)
  gravel: cellular(uv * 75, seed=seed + 4)
  chip: smoothstep(0.55, 0.2, gravel.f1 + 0.45 * gravel.id) * (1 - green)
  earth:
    color: mix(mix("#382f24", "#47521f", green), "#8a8274", chip) * (1 + 0.6 * grit)
    roughness: 0.95
    height: (0.04 + 0.035 * green) / stones + 0.003 * chip + 0.0005 * grit
  road: stack_layers(earth, stone, 0.002)
outputs:
  color: road.color
  roughness: road.roughness
  height: road.height
