description: Old plaster that is falling off a brick wall. One damage field cracks it, then bares the base coat, then the bricks.
tile: true
params:
  damage: { default: 0.44, min: 0, max: 1 }
  wash: "#cdbfa4"
  seed: 4
nodes:
  # Plaster breaks along its cracks, so each shard has its own share of the damage.
  shard: cellular(warp(uv * 17, strength=0.3, octaves=3, seed=seed), seed=seed)
  decay: fbm(uv * 4, gain=0.52, seed=seed) + damage - 0.5
  finish: smoothstep(0, -0.015, decay + 0.16 * (shard.id - 0.5))
  crack: smoothstep(0.035, 0, shard.edge) * smoothstep(-0.3, 0, decay)
  trowel: terrace(fbm(uv * 7, gain=0.5, seed=seed + 1), 2, softness=0.4)
  stain: fbm(uv * [16, 5], gain=0.72, seed=seed + 2)
  grit: fbm(uv * 130, octaves=2, gain=0.8, seed=seed + 3)
  base: smoothstep(0.15, 0.08, decay + 0.06 * grit)
  brick: bricks(uv * [7, 22], aspect=3, seed=seed)
  face: smoothstep(0.05, 0.14, brick.edge + 0.12 * stain + 0.05 * grit)
  clay: palette(brick.id + 0.5 * stain, colors=["#704636", "#99573c", "#b07a52"])
  # Lime clings to the bricks that were bared last.
  wall: mix("#968c7a", clay, face * smoothstep(-0.1, 0.35, decay + 0.3 * stain)) * (1 + 0.4 * grit)
  coat: wash * (0.9 + 0.35 * stain + 0.12 * trowel - 0.15 * smoothstep(-0.25, 0, decay)) * (1 - 0.6 * crack)
outputs:
  color: mix(mix(wall, srgb(0.66, 0.62, 0.55) * (1 + 0.4 * grit + 0.4 * stain), base), coat, finish)
  roughness: 0.92 - 0.17 * finish
  height: mix(0.0025 * face, 0.005, base) + finish * (0.002 + 0.0015 * trowel - 0.0008 * crack) + (0.0005 - 0.0004 * finish) * grit
