description: A frozen lake. One net of cracks, drawn again and again with a growing shift, reads as sheets that run down into the ice.
tile: true
params:
  deep: "#27587a"
  frost: { default: 0.4, min: 0, max: 1 }
  seed: 0
functions:
  crack:
    inputs: { p: vec2, width: float, seed: seed }
    result: exp(-cellular(p, seed=seed).edge / width)
nodes:
  p: warp(uv * 4, strength=0.04, gain=0.55, seed=seed)
  cloud: fbm(uv * 3, octaves=6, gain=0.62, seed=seed + 1)
  surface: crack(p, 0.007, seed)
  sheet: crack(p + [0.02, 0.025], 0.025, seed) + 0.6 * crack(p + [0.05, 0.06], 0.035, seed) + 0.3 * crack(p + [0.09, 0.11], 0.05, seed)
  feather: 0.5 + fbm(uv * 30, octaves=3, gain=0.7, seed=seed + 2) * 0.6
  hairline: crack(p * 3, 0.014, seed + 3) * smoothstep(-0.2, 0.4, cloud)
  air: cellular(uv * 44, seed=seed + 4)
  bubble: smoothstep(0.04, -0.04, air.f1 + 0.04 - 0.3 * pow(air.id, 3) * smoothstep(0.2, -0.3, cloud))
  rime: smoothstep(0.55, 1.6, cloud + frost + 0.4 * feather)
  milk: 0.15 + 0.3 * cloud + 0.7 * sheet * feather + 0.8 * surface + 0.6 * hairline + 0.3 * bubble + 0.6 * rime
outputs:
  color: palette(milk, colors=[deep, "#5b9cbe", "#a9d3e6", "#eef7fb"], space=oklab)
  roughness: 0.07 + 0.6 * max(rime, surface)
  height: 0.004 * cellular(p * 3, seed=seed + 3).f1 + 0.0005 * cloud - 0.0008 * surface + 0.0008 * rime * feather
