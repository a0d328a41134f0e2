description: Black marble with gold and white veins. The width of a vein is itself a noise, so it swells, thins and breaks.
params:
  scale: { default: 2.8, min: 0.5, max: 6 }
  width: { default: 0.016, min: 0, max: 0.08, doc: The width of the gold veins. }
  gold: "#d2a45c"
  seed: 0
nodes:
  sheared: vec3(position.x - 0.8 * position.y, 0.4 * (position.y + position.x), 0.7 * position.z)
  p: warp(sheared * scale, strength=0.24, octaves=6, gain=0.55, seed=seed)
  swell: fbm(p * 2.2, gain=0.65, seed=seed + 1)
  fault: cellular(p, seed=seed).edge
  vein: smoothstep(0.004, -0.002, fault - width * (0.5 + 1.6 * swell + 0.8 * cloud))
  # Hairlines crowd around the faults.
  hair: smoothstep(0.018, 0, cellular(p * 4, seed=seed + 2).edge) * smoothstep(0.3, -0.2, fault * 0.8 + swell) * (0.7 + cloud)
  cloud: fbm(p * 8, gain=0.8, seed=seed + 3)
  stone: mix("#0c0c0e", "#45403e", smoothstep(-0.1, 0.9, cloud + 0.45 * exp(-14 * fault)))
  calcite: palette(0.5 + 1.3 * cloud, colors=[gold * 0.4, gold, "#efe6d2"])
outputs:
  color: mix(mix(stone, "#c9c6c0", 0.6 * hair), calcite, vein)
  roughness: 0.08 + 0.15 * vein
  height: -0.00005 * vein
