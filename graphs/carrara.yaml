description: Carrara marble. Veins are the borders of large, sheared and warped cells, and a slow noise lets them fade in and out.
params:
  scale: { default: 1.8, min: 0.5, max: 6 }
  veining: { default: 0.95, min: 0, max: 1, doc: How dark the veins are. }
  stone: "#e6e6e5"
  vein: "#4d525a"
  seed: 0
functions:
  veins:
    doc: A thin line inside a soft stain.
    inputs: { p: vec3, width: float, seed: seed }
    nodes:
      edge: cellular(p, seed=seed).edge
      strength: smoothstep(-0.45, 0.6, noise(p * 1.1, seed=seed))
    result: strength * (0.7 * exp(-edge / width) + 0.3 * exp(-edge / (7 * width)))
nodes:
  sheared: vec3(position.x + position.y, 0.35 * (position.y - position.x), 0.7 * position.z)
  p: warp(sheared * scale, strength=0.3, octaves=6, gain=0.56, seed=seed)
  cloud: fbm(p * 4, gain=0.7, seed=seed + 1)
  crystal: noise(position * 130, seed=seed + 3)
  lines: veins(p, 0.014, seed) + 0.5 * veins(p * 2.9, 0.02, seed + 2)
  grey: saturate(1 - exp(-lines * (1.7 + 2 * cloud + 0.5 * crystal) - 0.4 * smoothstep(-0.15, 0.7, cloud + 0.08 * crystal)))
outputs:
  color: palette(grey * veining, colors=[stone, vein], space=oklab)
  roughness: 0.1 + 0.12 * grey
  height: -0.00004 * grey
