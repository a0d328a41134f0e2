description: Hammered copper. The squared distance to the nearest point is a field of round dents with sharp crests between them.
tile: true
params:
  dents: { default: 16, min: 4, max: 40, doc: Dents across a tile. }
  depth: { default: 0.2, min: 0, max: 0.5 }
  tarnish: { default: 0.4, min: 0, max: 1 }
  seed: 0
nodes:
  blow: cellular(warp(uv * dents, strength=0.04, octaves=1), jitter=0.75, seed=seed)
  bowl: smooth_min(blow.f1 * blow.f1, blow.f2 * blow.f2, 0.06)
  cloud: fbm(uv * 4, octaves=6, gain=0.7, seed=seed + 1)
  # Polishing reaches the crests and misses the hollows.
  dull: tarnish * smoothstep(-0.4, 0.6, cloud + 0.2 - bowl)
  scratches: noise(uv * [40, 320], basis=perlin, seed=seed + 2)
outputs:
  color: palette(dull, colors=["#f2b394", "#b8704c", "#5c3626"])
  metalness: 1
  roughness: 0.24 + 0.25 * dull + 0.025 * scratches
  height: depth * bowl / dents + 0.002 * noise(uv * 3, seed=seed + 3)
