description: A dry lake bed. Plates curl up toward wide cracks, and a finer net of cracks stops short inside them.
tile: true
params:
  plates: { default: 6, min: 2, max: 14, doc: Plates across a tile. }
  dryness: { default: 0.6, min: 0, max: 1, doc: Widens the cracks and curls the plates. }
  clay: "#ab9070"
  seed: 0
nodes:
  p: warp(uv * plates, strength=0.17, gain=0.48, seed=seed)
  plate: cellular(p, jitter=0.9, seed=seed)
  patch: fbm(uv * 5, octaves=6, gain=0.65, seed=seed + 1)
  top: smoothstep(0, 0.035, plate.edge - dryness * (0.03 + 0.05 * patch))
  hairline: smoothstep(0.035, 0, cellular(p * 2.5, seed=seed + 2).edge) * smoothstep(-0.1, 0.4, noise(p, seed=seed + 3))
  curl: exp(-6 * plate.edge)
  # The last silt to settle is a pale skin, which peels.
  skin: smoothstep(-0.03, 0.03, fbm(uv * 13, gain=0.68, seed=seed + 5) + 0.2 - 0.25 * curl)
  grit: fbm(uv * 90, octaves=3, gain=0.8, seed=seed + 4)
  crust: clay * (0.7 + 0.14 * plate.id + 0.3 * curl + 0.15 * skin + 0.45 * patch + 0.2 * grit)
outputs:
  color: mix(clay * [0.16, 0.13, 0.11], crust, top * (1 - 0.6 * hairline))
  roughness: 0.97 - 0.2 * top * skin
  height: top * (0.012 + 0.003 * plate.id + 0.012 * dryness * curl - 0.002 * hairline + 0.0007 * skin) + 0.002 * patch + 0.0008 * grit * (1 - 0.7 * skin)
