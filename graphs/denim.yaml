description: Faded denim with a stitched seam. Indigo threads pass over three white ones and under one, which draws the diagonal.
tile: true
params:
  threads: { default: 176, min: 48, max: 400, doc: Threads across a tile. }
  fade: { default: 0.5, min: 0, max: 1 }
  indigo: "#182e58"
  seed: 0
nodes:
  cloth: weave(uv * threads, over=3, under=1, seed=seed)
  slub: fbm(uv * vec2(threads * 0.7, 7), octaves=2, basis=perlin, seed=seed + 1)
  fuzz: noise(uv * threads * 1.7, seed=seed + 2)
  across: fract(uv.x) - 0.5
  seam: smoothstep(0.062, 0.048, abs(across))
  # The seam puckers the cloth, and whatever stands proud fades first.
  pucker: noise(uv * [5, 20], seed=seed + 3) * smoothstep(0.17, 0.03, abs(across))
  fold: fbm(uv * [2, 3], octaves=2, gain=0.3, seed=seed + 4)
  worn: fade * saturate(0.3 + 0.5 * fold + 0.7 * slub + 0.5 * pucker + 0.5 * smoothstep(0.02, 0, abs(abs(across) - 0.046)))
  stitch: smoothstep(0.002, -0.002, box(vec2(abs(across) - 0.026, wrap(uv.y, 1 / 28)), [0.004, 0.015], radius=0.004))
  yarn: mix("#6f809c", mix(indigo, "#8aa6cb", worn), cloth.upright) * (0.5 + 0.55 * cloth.height + 0.25 * fuzz)
outputs:
  color: mix(yarn, "#cf8f3e", stitch)
  roughness: 0.9
  height: 0.12 * cloth.height / threads + 0.006 * fold + 0.007 * seam + 0.003 * pucker + 0.0015 * stitch
