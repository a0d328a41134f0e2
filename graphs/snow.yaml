description: Drifted snow. The wind carves crests and leaves crumbs in their lee, and tiny tilted crystals catch the light.
tile: true
params:
  drifts: { default: 0.018, min: 0, max: 0.06, doc: Their height. }
  crumbs: { default: 0.5, min: 0, max: 1 }
  seed: 0
nodes:
  p: warp(uv * [3, 4], strength=0.22, octaves=3, gain=0.35, seed=seed)
  swell: noise(p, seed=seed)
  # Hollows that meet in soft crests, as the wind scoops them.
  scoops: cellular(p * [1, 2], seed=seed + 1)
  crest: 0.7 * tanh(1.4 * smooth_min(scoops.f1 * scoops.f1, scoops.f2 * scoops.f2, 0.2))
  loose: smoothstep(-0.5, 0.6, fbm(uv * 6, octaves=3, seed=seed + 2) - crest + crumbs - 0.3)
  clumps: 0.45 - cellular_fbm(uv * 34, octaves=3, lacunarity=2.2, gain=0.55, seed=seed + 3)
  crystal: cellular(uv * 300, seed=seed + 4)
  glint: step(0.95, crystal.id)
  facet: dot(uv * 300 - crystal.center, fract(crystal.id * [97, 331]) - 0.5)
  # Light that travels through snow comes out blue, most of all in the hollows.
  hollow: smoothstep(0.7, -0.5, crest + 0.4 * swell + 2 * clumps * loose)
outputs:
  color: mix(mix("#e2ebf9", "#d0e0f7", hollow) * (0.95 + 0.08 * crystal.id), "#fcfdff", glint)
  roughness: 0.75 - 0.62 * glint
  height: drifts * (0.55 * swell + crest) + 0.006 * clumps * (0.2 + loose) + (0.001 + 0.0008 * glint) * facet
