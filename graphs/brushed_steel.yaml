description: Brushed stainless steel. A fractal stretched along one axis sets both relief and roughness, and a few scratches stray across it.
tile: true
params:
  coarseness: { default: 0.5, min: 0, max: 1 }
  scuffs: { default: 0.6, min: 0, max: 1 }
  steel: "#c6c8ca"
  seed: 0
functions:
  scratch:
    inputs: { q: vec2 }
    result: smoothstep(0.012, 0, abs(q.y + 0.08 * q.x * q.x)) * max(1 - q.x * q.x, 0)
nodes:
  # A gain near 1 keeps the finest grooves as strong as the widest.
  brush: fbm(uv * [2, 130], octaves=3, gain=0.9, basis=perlin, seed=seed)
  nicks: noise(uv * [22, 420], basis=perlin, seed=seed + 1)
  passes: fbm(uv * [1, 11], octaves=3, gain=0.8, basis=perlin, seed=seed + 2)
  scratches: scuffs * scatter(scratch, uv * 4, seed=seed + 3)
  smudge: fbm(uv * 3, gain=0.65, seed=seed + 4)
outputs:
  color: steel * (0.92 + 0.4 * brush + 0.12 * nicks + 0.14 * passes + 0.2 * scratches)
  metalness: 1
  roughness: 0.27 + 0.15 * coarseness + 0.1 * brush + 0.04 * passes + 0.06 * smudge
  height: coarseness * (0.0005 * brush + 0.0001 * nicks) - 0.00015 * scratches
