description: Rusting steel. One corrosion field drives everything, from a brown stain on the metal to raised, flaking scale.
tile: true
params:
  amount: { default: 0.54, min: 0, max: 1 }
  steel: "#a4a7aa"
  seed: 2
nodes:
  grit: fbm(uv * 110, octaves=2, gain=0.8, seed=seed + 1)
  runs: fbm(uv * [30, 3], octaves=3, basis=perlin, seed=seed + 2)
  pit: smoothstep(0.45, 0.1, cellular(uv * 90, seed=seed + 5).f1 + 0.3 * grit)
  corrosion: fbm(uv * 5, octaves=6, gain=0.72, seed=seed) + 0.1 * grit + amount - 0.5
  rusted: smoothstep(-0.1, 0.08, corrosion + 0.3 * pit)
  stain: smoothstep(-0.35, 0.05, corrosion + 0.4 * runs)
  bloom: fbm(uv * 13, gain=0.72, seed=seed + 3)
  flake: cellular(warp(uv * 24, strength=0.5, octaves=3), seed=seed + 4)
  scale: smoothstep(0.2, 0.24, corrosion + 0.2 * (flake.id - 0.5)) * smoothstep(0, 0.07, flake.edge)
  oxide:
    op: palette
    t: 0.2 + 1.2 * corrosion + 0.7 * bloom + 0.25 * grit + 0.15 * scale
    colors: ["#a06630", "#834626", "#5c3220", "#38251e"]
outputs:
  color: mix(steel * (0.8 + 0.3 * bloom) * mix(1, [0.55, 0.33, 0.18], stain), oxide, rusted)
  metalness: 1 - rusted
  roughness: mix(0.4 + 0.2 * stain + 0.1 * runs + 0.1 * grit, 0.92, rusted)
  height: rusted * (0.0003 + 0.0014 * bloom + 0.0004 * grit) + 0.0003 * bloom + 0.002 * scale * (0.4 + flake.id)
