description: Polished malachite. It grows as rounded lumps, so its bands follow the distance to scattered points.
params:
  scale: { default: 3.4, min: 1, max: 10, doc: Lumps in one unit. }
  bands: { default: 7, min: 2, max: 20 }
  seed: 0
nodes:
  p: warp(position * scale, strength=0.1, octaves=2, gain=0.4, seed=seed)
  lump: cellular(p, seed=seed)
  # Small lumps on the large ones scallop the bands.
  growth: smooth_min(lump.f1, lump.f2, 0.06) + 0.05 * cellular(p * 5, seed=seed + 1).f1
  band: fbm(growth * bands, octaves=4, gain=0.7, lacunarity=2.3, seed=seed + 2)
  silk: noise(p * 60, seed=seed + 3)
outputs:
  color:
    op: palette
    t: 0.5 + band + 0.04 * silk
    colors: ["#03170f", "#06402a", "#0b7048", "#27a070", "#86d2ab"]
  roughness: 0.1 + 0.01 * silk
  height: 0.00002 * band
