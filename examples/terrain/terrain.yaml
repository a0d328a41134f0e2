description: A grassy basin among eroded peaks. Height is in the units of uv.
params:
  relief: { default: 0.2, min: 0, max: 0.4, doc: The height of the tallest peak. }
  seed: 4
nodes:
  rim: smoothstep(0, 0.55, length(uv - 0.5))
  hills: eroded(warp(uv * 2.6, strength=0.12, octaves=2), damping=0.25, octaves=6, gain=0.45, basis=perlin, seed=seed) * 0.8 + 0.5
  level: (0.12 + 0.88 * rim) * hills + 0.1 * rim
  patches: fbm(uv * 30, seed=seed)
  steepness: length(gradient(level * relief))
  grass: mix("#3f6b2d", "#8a9a48", patches * 0.35 + 0.35)
  ground: mix(grass, srgb(0.46, 0.41, 0.37) * (1 + 0.4 * patches), smoothstep(0.35, 0.75, steepness))
outputs:
  color: mix(ground, "#f4f6fa", smoothstep(0.54, 0.6, level + 0.08 * patches))
  height: level * relief
