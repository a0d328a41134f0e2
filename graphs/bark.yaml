description: Pine bark. Tall cells are its plates, and a staircase on their height turns each into a stack of flakes.
tile: true
params:
  plates: { default: 11, min: 4, max: 24, doc: Plates across a tile. }
  lichen: { default: 0.25, min: 0, max: 1 }
  seed: 0
nodes:
  p: uv * vec2(plates, plates * 0.3) + [0.4, 0.12] * fbm(uv * [6, 4], gain=0.48, channels=2, seed=seed)
  plate: cellular(p, seed=seed)
  rough: fbm(uv * [16, 6], gain=0.52, seed=seed + 1)
  rise: smoothstep(-0.03, 0.2, plate.edge + 0.04 * rough)
  flake: cellular(p * [3, 5] + 0.5 * rough, seed=seed + 2)
  flakes: terrace(rise * (0.65 + 0.3 * plate.id + 0.3 * rough + 0.25 * flake.id * smoothstep(0, 0.08, flake.edge)), 7, softness=0.4)
  fibre: fbm(uv * [130, 40], octaves=2, gain=0.8, seed=seed + 3)
  wood: palette(flakes + 0.15 * fibre, colors=["#1c120c", "#52301d", "#7a4e32", "#75604f", "#968878"], at=[0, 0.25, 0.55, 0.8, 1.15])
  crust: smoothstep(0.66, 0.78, fbm(uv * 7, octaves=6, gain=0.85, seed=seed + 4) + lichen + 0.2 * flakes)
outputs:
  color: mix(wood, "#8f917c", 0.8 * crust * rise) * (0.95 + 0.35 * fibre)
  roughness: 0.95 - 0.15 * rise
  height: 0.22 * (0.65 * flakes + 0.35 * rise) / plates + 0.0006 * fibre
