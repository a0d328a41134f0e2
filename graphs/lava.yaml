description: A cooling lava flow. Heat falls with the distance from a crack, and a ramp turns it into light.
tile: true
loop: 12
params:
  plates: { default: 5, min: 2, max: 12 }
  heat: { default: 0.55, min: 0, max: 1, doc: How much is molten. }
  glow: { default: 2, min: 0, max: 10 }
  seed: 0
nodes:
  p: warp(uv * plates, strength=0.24, gain=0.52, seed=seed)
  churn: fbm(vec3(uv * 14, time * 0.25), octaves=4, gain=0.6, seed=seed + 1)
  hot_spot: noise(vec3(uv * 2, time / 6), seed=seed + 2)
  shore: cellular(p, seed=seed).edge - heat * 0.1 * (0.7 + hot_spot)
  crust: smoothstep(-0.01, 0.1, shore)
  fissure: smoothstep(0.06, 0, cellular(p * 4, seed=seed + 3).edge) * exp(-7 * max(shore, 0))
  clinker: turbulence(uv * 10, gain=0.55, seed=seed + 4)
  # Scraps of cooler skin float on the melt.
  skin: smoothstep(0, 0.3, cellular(p * 13 + churn, seed=seed + 5).edge) * smoothstep(0.3, -0.2, churn)
  temperature: smoothstep(0.1, -0.09, shore) * (1.1 + 0.6 * churn - 0.6 * skin) + 0.6 * fissure * crust + 0.12 * exp(-5 * max(shore, 0)) * (1 - 2 * clinker)
  fire: palette(temperature, colors=[0, [0.05, 0.001, 0], [0.35, 0.025, 0], [0.7, 0.17, 0.002], [0.9, 0.6, 0.02]], at=[0.02, 0.15, 0.4, 0.65, 1])
outputs:
  color: mix("#0e0c0c", "#38322f", clinker) * (0.3 + 0.7 * crust)
  emissive: glow * fire
  roughness: 0.9 - 0.45 * clinker
  height: crust * (0.012 + 0.014 * clinker - 0.003 * fissure) + 0.002 * churn * (1 - crust)
