description: Faded denim with a stitched seam. Indigo threads pass over three white ones and under one, which draws the diagonal.
tile: true
params:
  threads: { default: 200, min: 48, max: 400, doc: Threads across a tile. }
  fade: { default: 0.5, min: 0, max: 1 }
  indigo: "#182e58"
  seed: 0
nodes:
  cloth: weave(uv * threads + 0.35 * noise(uv * 40, channels=2, seed=seed), over=3, under=1, seed=seed)
  slub: fbm(uv * vec2(threads * 0.8, 12), octaves=3, gain=0.9, basis=perlin, seed=seed + 1)
  fuzz: noise(uv * threads * 1.7, seed=seed + 2)
  across: fract(uv.x) - 0.5
  seam: smoothstep(0.058, 0.05, abs(across)) - 0.3 * smoothstep(0.012, 0, abs(abs(across) - 0.026))
  # The seam puckers the cloth, and whatever stands proud fades first.
  pucker: noise(uv * [5, 20], seed=seed + 3) * smoothstep(0.17, 0.03, abs(across))
  fold: fbm(uv * [2, 3], octaves=2, gain=0.3, seed=seed + 4)
  worn: fade * saturate(0.25 + 0.2 * fold + 1.3 * slub + 0.7 * pucker + 0.7 * smoothstep(0.016, 0, abs(abs(across) - 0.046)))
  stitch: smoothstep(0.002, -0.002, box(vec2(abs(across) - 0.026, wrap(uv.y, 1 / 32)), [0.003, 0.0135], radius=0.003))
  yarn: mix("#65748f", mix(indigo, "#93add0", worn), cloth.upright) * (0.45 + 0.55 * cloth.height + 0.4 * fuzz)
outputs:
  color: mix(yarn, "#b98238", stitch) * (1 + 0.25 * stitch * sin(tau * (uv.y * 128 + uv.x * 160)))
  roughness: 0.9
  height: 0.12 * cloth.height / threads + 0.004 * fold + 0.007 * seam + 0.003 * pucker + 0.0015 * stitch
