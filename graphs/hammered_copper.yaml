description: Hammered copper. The squared distance to the nearest point is a field of round dents with sharp crests between them.
tile: true
params:
  dents: { default: 20, min: 4, max: 40, doc: Dents across a tile. }
  depth: { default: 0.22, min: 0, max: 0.5 }
  tarnish: { default: 0.4, min: 0, max: 1 }
  seed: 0
nodes:
  blow: cellular(warp(uv * dents, strength=0.04, octaves=1), jitter=0.75, seed=seed)
  bowl: smooth_min(blow.f1 * blow.f1, blow.f2 * blow.f2, 0.16)
  cloud: fbm(uv * 6, octaves=6, gain=0.78, seed=seed + 1)
  # Polishing reaches the crests and misses the hollows.
  dull: tarnish * smoothstep(-0.4, 0.6, cloud + 0.2 - bowl)
  scratches: noise(uv * [60, 420], basis=perlin, seed=seed + 2)
outputs:
  color: palette(dull, colors=["#f8b48c", "#bc6e44", "#5c3626"])
  metalness: 1
  roughness: 0.19 + 0.25 * dull + 0.025 * scratches
  height: depth * bowl / dents + 0.002 * noise(uv * 3, seed=seed + 3) + 0.00012 * cloud
