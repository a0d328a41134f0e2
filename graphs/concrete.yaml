description: Cast concrete with panel seams, tie holes and air bubbles. Stains at three scales keep a grey surface alive.
tile: true
params:
  tint: "#9d9b95"
  bubbles: { default: 0.5, min: 0, max: 1 }
  stains: { default: 0.6, min: 0, max: 1 }
  seed: 0
nodes:
  panel: tiles(uv * [1, 2] + [0.5, 0.5], aspect=2, seed=seed)
  cloud: fbm(vec3(uv * 4, panel.id * 20), octaves=7, gain=0.72, seed=seed)
  runs: fbm(uv * [26, 2], octaves=4, gain=0.7, basis=perlin, seed=seed + 1)
  grit: noise(uv * 230, seed=seed + 2)
  air: cellular(warp(uv * 36, strength=0.2, octaves=2), seed=seed + 3)
  bubble: smoothstep(0.04, -0.04, air.f1 + 0.06 - 0.4 * bubbles * pow(air.id, 6) * (1.2 + 2 * cloud))
  seam: smoothstep(0.01, 0.002, panel.edge + 0.008 * cloud)
  tie: length(abs(panel.local * [2, 1]) - [0.5, 0.25]) + 0.004 * cloud
  hole: smoothstep(0.042, 0.032, tie)
  damp: exp(-14 * panel.edge) + exp(-16 * tie)
  shade: 0.95 + 0.1 * grit + stains * (0.95 * cloud + 0.4 * runs - 0.3 * damp)
outputs:
  color: tint * shade * (1 - 0.55 * max(bubble, seam)) * (1 - 0.3 * hole - 0.55 * smoothstep(0.017, 0.013, tie))
  roughness: saturate(0.72 - 0.25 * cloud + 0.2 * bubble)
  height: 0.001 * cloud + 0.00012 * grit - 0.002 * (bubble + seam) - 0.01 * hole
