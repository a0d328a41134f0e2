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
  blotch: smoothstep(0, 0.1, cloud + 0.25 * grit)
  runs: fbm(uv * [26, 2], octaves=4, gain=0.7, basis=perlin, seed=seed + 1)
  grit: noise(uv * 230, seed=seed + 2)
  air: cellular(warp(uv * 60, strength=0.15, octaves=2), seed=seed + 3)
  bubble: smoothstep(0.04, -0.04, air.f1 + 0.03 - 0.45 * bubbles * pow(air.id, 4) * (1.1 + 2.5 * cloud))
  seam: smoothstep(0.01, 0.002, panel.edge + 0.008 * cloud)
  from_tie: wrap(panel.local * [2, 1] - [0.5, 0.25], [1, 0.5])
  tie: length(from_tie) + 0.004 * cloud
  hole: smoothstep(0.042, 0.032, tie)
  # Rain runs down from each hole.
  drip: exp(9 * from_tie.y) * smoothstep(0.02, -0.02, from_tie.y) * smoothstep(0.06, 0, abs(from_tie.x) + 0.06 * runs)
  damp: exp(-14 * panel.edge) + 0.6 * exp(-16 * tie) + 2.5 * drip * smoothstep(-0.25, -0.1, from_tie.y)
  shade: 0.88 + 0.16 * grit + stains * (0.8 * cloud + 0.14 * blotch + 0.25 * panel.id + 0.45 * runs - 0.3 * damp)
outputs:
  color: tint * shade * (1 - 0.55 * max(bubble, seam)) * (1 - 0.3 * hole - 0.55 * smoothstep(0.017, 0.013, tie))
  roughness: saturate(0.72 - 0.25 * cloud + 0.2 * bubble)
  height: 0.001 * cloud + 0.00012 * grit - 0.002 * (bubble + seam) - 0.01 * hole
