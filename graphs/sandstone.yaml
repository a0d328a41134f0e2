description: Layered sandstone. One bent coordinate indexes a 1D noise, which gives each bed its colour and its hardness.
params:
  beds: { default: 5, min: 1, max: 20, doc: Thick beds in one unit. }
  erosion: { default: 0.03, min: 0, max: 0.08, doc: How deeply the soft beds are worn. }
  seed: 0
nodes:
  depth: position.y + 0.22 * position.x + 0.1 * fbm(position * 1.3, octaves=4, gain=0.38, seed=seed)
  bed: fbm(depth * beds, octaves=4, gain=0.55, seed=seed + 1)
  # Thin layers lean within each bed, as the dunes that made them did.
  lamina: fbm((depth + 0.05 * bed * position.x) * 70, octaves=2, seed=seed + 2)
  wear: fbm(position * [9, 18, 9], gain=0.6, seed=seed + 3)
  joint: smoothstep(0.03, 0, cellular(warp(position * [3.5, 1.5, 3.5], strength=0.2, gain=0.55, seed=seed), seed=seed).edge - 0.04 * wear)
  grit: noise(position * 240, seed=seed + 4)
  rock:
    op: palette
    t: 0.5 + 0.8 * bed + 0.14 * lamina + 0.2 * wear
    colors: ["#7a452e", "#a86642", "#c28c5e", "#d4b088", "#e0cdae"]
outputs:
  color: rock * (0.9 + 0.22 * grit) * (1 - 0.45 * joint)
  roughness: 0.88 + 0.08 * wear
  height: erosion * (0.8 * bed + 0.3 * terrace(wear, 2, softness=0.7) + 0.035 * lamina - 0.2 * joint) + 0.0003 * grit
