description: Rough grass. Curved blades are scattered many layers deep, and each rises and pales toward its tip.
tile: true
params:
  blades: { default: 13, min: 6, max: 30, doc: Blade lengths across a tile. }
  dryness: { default: 0.3, min: 0, max: 1 }
  seed: 0
functions:
  blade:
    inputs: { q: vec2, id: float }
    nodes:
      side: abs(q.y - 0.7 * (fract(id * 19) - 0.5) * (1 - q.x * q.x))
      width: 0.095 * (1 - q.x * q.x) * (1 - 0.4 * q.x)
    result:
      height: smoothstep(0, 0.03, width - side) * (0.5 + 0.3 * q.x + 0.35 * fract(id * 41) + 0.8 * side)
      id: id
nodes:
  # The warp combs neighbouring blades the same way.
  p: warp(uv * 3, strength=0.08, octaves=2, seed=seed) * blades / 3
  long: scatter(blade, p, size=1, size_jitter=0.4, angle=1.2, angle_jitter=0.45, layers=8, seed=seed)
  short: scatter(blade, p * 2, size=1, layers=4, seed=seed + 1)
  top: stack_layers(long, {height=0.65 * short.height, id=short.id})
  patch: fbm(uv * 3, octaves=3, seed=seed + 2)
  tint: palette(0.6 * top.id + dryness + 0.3 * patch, colors=["#43682a", "#628c30", "#8aa63e", "#c4b672"], at=[0.2, 0.55, 0.85, 1.1])
outputs:
  color: mix("#222c10", tint, smoothstep(0, 0.9, top.height))
  roughness: 0.95 - 0.3 * saturate(top.height)
  height: 0.09 * top.height / blades + 0.008 * patch
