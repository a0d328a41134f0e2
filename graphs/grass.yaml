description: Rough grass. Curved blades are scattered many layers deep, and each rises and pales toward its tip.
tile: true
params:
  blades: { default: 17, min: 6, max: 30, doc: Blade lengths across a tile. }
  dryness: { default: 0.3, min: 0, max: 1 }
  seed: 0
functions:
  blade:
    inputs: { q: vec2, id: float }
    nodes:
      side: abs(q.y - 0.5 * (fract(id * 19) - 0.5) * (1 - q.x * q.x))
      width: 0.08 * (1 - q.x * q.x) * (1 - 0.45 * q.x)
      cover: smoothstep(0, 0.03, width - side)
    result:
      height: cover * (0.55 + 0.3 * q.x + 0.35 * fract(id * 41) + 0.8 * side)
      cover: cover
      shade: cover * id
nodes:
  # The warp combs neighbouring blades the same way.
  p: warp(uv * 4, strength=0.05, octaves=2, seed=seed) * blades / 4
  long: scatter(blade, p, size=1, size_jitter=0.4, angle=1.2, angle_jitter=0.45, layers=8, seed=seed)
  # Below them lies a thatch of shorter, drier ones.
  short: scatter(blade, p * 1.7, size=1, layers=5, seed=seed + 1)
  gap: 1 - long.cover
  level: long.height + 0.55 * short.height * gap
  shade: (long.shade + 1.4 * short.shade * gap) / (long.cover + short.cover * gap)
  fleck: noise(uv * 120, seed=seed + 3)
  patch: fbm(uv * 5, octaves=3, seed=seed + 2)
  tint: palette(0.65 * shade + dryness + 0.25 * patch, colors=["#3a5a22", "#587c28", "#84993a", "#b8a66c"], at=[0.2, 0.55, 0.88, 1.08])
outputs:
  color: mix("#231f10", tint, saturate(level)) * (1 + 0.2 * fleck)
  roughness: 0.95 - 0.42 * saturate(level)
  height: 0.13 * level / blades + 0.006 * patch
