description: A mossy boulder for any mesh. `triplanar` projects flat sprigs of moss, and the `normal` keeps them on the side that faces up.
params:
  cover: { default: 0.5, min: 0, max: 1 }
  green: "#586e26"
  stone: "#7d7a73"
  seed: 0
functions:
  sprig:
    inputs: { q: vec2 }
    result: max(1 - dot(q, q) - 5 * q.y * q.y, 0)
  carpet:
    inputs: { p: vec2 }
    result: scatter(sprig, p, size=1, mean=0.4)
nodes:
  facets: cellular(warp(position * 3.5, strength=0.2, octaves=3, seed=seed), seed=seed)
  rough: fbm(position * 9, octaves=6, gain=0.62, seed=seed + 1)
  rock: 0.05 * facets.f1 + 0.008 * terrace(rough, 3, softness=0.7)
  lichen: smoothstep(0.3, 0.36, fbm(position * 11, octaves=4, gain=0.75, seed=seed + 2))
  patch: fbm(position * 3, gain=0.6, seed=seed + 3)
  growth: patch + 0.35 * normal.y + 0.4 * (0.5 - facets.f1) + cover - 0.47
  sprigs: triplanar(carpet, position * 120, normal, sharpness=8)
  cushion: 1 - cellular(position * 20, seed=seed + 4).f1
  mossy: smoothstep(0, 0.05, growth + 0.1 * sprigs - 0.05)
  leaf: palette(0.5 * sprigs + 0.55 * cushion + 0.5 * rough + 0.3 * growth, colors=[green * 0.15, green * 0.7, green * [2.3, 1.6, 1.2]])
  bare: mix(stone * (0.9 + 0.9 * rough), "#bfc2b0", 0.7 * lichen) * (1 - 0.55 * smoothstep(-0.18, 0.02, growth))
outputs:
  color: mix(bare, leaf, mossy)
  roughness: mix(0.75, 0.95, mossy)
  height: rock + smoothstep(-0.02, 0.15, growth) * (0.008 + 0.012 * cushion) + 0.002 * sprigs * mossy
