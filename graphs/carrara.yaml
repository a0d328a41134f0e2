description: Carrara marble. Veins are the borders of large, sheared and warped cells, and a slow noise lets them fade in and out.
params:
  scale: { default: 1.5, min: 0.5, max: 6 }
  veining: { default: 0.85, min: 0, max: 1, doc: How dark the veins are. }
  stone: "#e6e4e0"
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
  lines: veins(p, 0.014, seed) + 0.5 * veins(p * 2.9, 0.02, seed + 2)
  grey: saturate(lines * (1.2 + cloud) + 0.3 * smoothstep(-0.1, 0.7, cloud))
outputs:
  color: palette(grey * veining, colors=[stone, vein], space=oklab)
  roughness: 0.1 + 0.12 * grey
  height: -0.00004 * grey
