description: A mossy boulder for any mesh. `triplanar` projects flat sprigs of moss, and the `normal` keeps them on the side that faces up.
params:
  cover: { default: 0.5, min: 0, max: 1 }
  green: "#586e26"
  stone: "#7d7a73"
  seed: 0
functions:
  sprig:
    inputs: { q: vec2 }
    result: max(1 - dot(q, q) - 8 * q.y * q.y, 0)
  carpet:
    inputs: { p: vec2 }
    result: scatter(sprig, p, size=1, layers=2)
nodes:
  facets: cellular(warp(position * 3.5, strength=0.2, octaves=3, seed=seed), seed=seed)
  rough: fbm(position * 9, octaves=6, gain=0.68, seed=seed + 1)
  rock: 0.05 * facets.f1 + 0.008 * terrace(rough, 3, softness=0.7)
  lichen: smoothstep(0.22, 0.34, fbm(position * 13, gain=0.85, seed=seed + 2))
  patch: fbm(position * 3, gain=0.6, seed=seed + 3)
  growth: patch + 0.35 * normal.y + 0.4 * (0.5 - facets.f1) + cover - 0.47
  sprigs: triplanar(carpet, position * 170, normal, sharpness=8)
  cushion: 1 - cellular(position * 24, seed=seed + 4).f1
  mossy: smoothstep(-0.02, 0.07, growth + 0.12 * sprigs + 0.15 * cushion - 0.13)
  leaf: palette(0.55 * sprigs + 0.85 * cushion + 0.3 * rough - 0.12, colors=[green * 0.08, green * 0.6, green * [2, 1.5, 1.1]])
  dry: smoothstep(-0.3, 0.9, noise(position * 5, seed=seed + 5) + rough - growth)
  bare: mix(stone * (0.9 + 1.3 * rough), "#b0b4a0", 0.7 * lichen) * mix(1, [0.4, 0.45, 0.25], smoothstep(-0.2, 0.02, growth))
outputs:
  color: mix(bare, leaf * mix(1, [1.15, 0.8, 0.9], dry), mossy)
  roughness: mix(0.75, 0.95, mossy)
  height: rock + smoothstep(-0.02, 0.15, growth) * (0.004 + 0.018 * cushion) + 0.0016 * sprigs * mossy
