description: Old plaster that is falling off a brick wall. One damage field cracks it, then bares the base coat, then the bricks.
tile: true
params:
  damage: { default: 0.36, min: 0, max: 1 }
  wash: "#dccdb0"
  seed: 0
nodes:
  decay: fbm(uv * 2, octaves=7, gain=0.53, seed=seed) + damage - 0.5
  finish: smoothstep(0, -0.012, decay)
  base: smoothstep(0.1, 0.07, decay)
  trowel: terrace(fbm(uv * 4, gain=0.55, seed=seed + 1), 2, softness=0.35)
  stain: fbm(uv * [8, 4], gain=0.72, seed=seed + 2)
  grit: fbm(uv * 90, octaves=3, gain=0.8, seed=seed + 3)
  crack: smoothstep(0.02, 0, cellular(warp(uv * 5, strength=0.25), seed=seed + 4).edge) * smoothstep(-0.3, 0, decay)
  brick: bricks(uv * [4, 12], aspect=3, seed=seed)
  face: smoothstep(0.05, 0.12, brick.edge + 0.12 * stain + 0.05 * grit)
  wall: mix("#8f8676", mix("#733a29", "#b06c48", brick.id), face) * (1 + 0.5 * grit + 0.6 * stain)
  coat: wash * (0.92 + 0.3 * stain + 0.1 * trowel - 0.2 * smoothstep(-0.25, 0, decay)) * (1 - 0.6 * crack)
outputs:
  color: mix(mix(wall, srgb(0.68, 0.65, 0.59) * (1 + 0.4 * grit), base), coat, finish)
  roughness: 0.92 - 0.15 * finish
  height: mix(0.004 * face, 0.01, base) + finish * (0.004 + 0.003 * trowel - 0.001 * crack) + (0.0012 - 0.0009 * finish) * grit
