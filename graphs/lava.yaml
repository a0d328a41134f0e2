description: A cooling lava flow. Heat falls with the distance from a crack, and a ramp turns it into light.
tile: true
loop: 12
params:
  plates: { default: 5, min: 2, max: 12 }
  heat: { default: 0.55, min: 0, max: 1, doc: How much is molten. }
  glow: { default: 2.5, min: 0, max: 10 }
  seed: 0
nodes:
  p: warp(uv * plates, strength=0.24, gain=0.52, seed=seed)
  churn: fbm(vec3(uv * 14, time * 0.25), octaves=4, gain=0.6, seed=seed + 1)
  hot_spot: noise(vec3(uv * 2, time / 6), seed=seed + 2)
  shore: cellular(p, seed=seed).edge - heat * 0.1 * (0.7 + hot_spot)
  crust: smoothstep(-0.01, 0.1, shore)
  fissure: smoothstep(0.06, 0, cellular(p * 4, seed=seed + 3).edge) * exp(-9 * max(shore, 0))
  clinker: turbulence(uv * 10, gain=0.55, seed=seed + 4)
  temperature: smoothstep(0.1, -0.1, shore) * (0.95 + 0.7 * churn) + 0.45 * fissure * crust
  fire: palette(temperature, colors=[0, [0.05, 0.001, 0], [0.35, 0.025, 0], [0.7, 0.17, 0.002], [0.9, 0.55, 0.03]], at=[0.02, 0.15, 0.4, 0.65, 1])
outputs:
  color: mix("#100e0e", "#3c3735", clinker) * (0.3 + 0.7 * crust)
  emissive: glow * fire
  roughness: 0.5 + 0.3 * clinker
  height: crust * (0.012 + 0.014 * clinker - 0.003 * fissure) + 0.002 * churn * (1 - crust)
