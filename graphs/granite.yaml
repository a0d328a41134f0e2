description: Polished pink granite. Two sizes of cells are its crystals, and each cell's `id` picks a mineral.
params:
  scale: { default: 62, min: 10, max: 120, doc: Crystals in one unit. }
  feldspar: "#b39484"
  polish: { default: 0.85, min: 0, max: 1 }
  seed: 0
nodes:
  # A fine warp makes the crystals interlock.
  p: warp(position * scale, strength=0.55, octaves=3, gain=0.6, seed=seed)
  crystal: cellular(p * 0.7, seed=seed).id
  fleck: cellular(p * 1.9, seed=seed + 1).id
  drift: fbm(position * 5, octaves=3, seed=seed + 2)
  cloud: fbm(p * 1.3 + crystal * 30, octaves=3, gain=0.8, seed=seed + 3)
  mineral:
    op: palette
    t: crystal
    colors: ["#4b4845", "#8b8884", "#d6cfc4", feldspar * 1.25, feldspar, feldspar * 0.65]
    at: [0, 0.22, 0.36, 0.45, 0.75, 1]
  mica: smoothstep(0.02, 0, fleck + 0.5 * crystal - 0.36 - 0.3 * drift)
outputs:
  color: mix(mineral * (0.95 + 0.8 * cloud), "#1b1a1c", mica)
  roughness: mix(0.75, 0.06, polish) + 0.12 * mica
  height: (1 - polish) * (1 - polish) * 0.002 * (0.5 * cloud - mica)
