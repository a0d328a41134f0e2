description: Hazard stripes on worn steel. Thresholds on one wear field cut through paint, primer and rust in turn.
tile: true
params:
  wear: { default: 0.3, min: 0, max: 1 }
  paint: "#e3ac14"
  stripe: "#1f1f21"
  seed: 0
functions:
  scratch:
    doc: Short stretches of the lines where a long, thin noise crosses zero.
    inputs: { p: vec2, seed: seed }
    result: smoothstep(0.05, 0, abs(noise(p * [1, 7], seed=seed))) * smoothstep(0.3, 0.7, noise(p * [4, 7], seed=seed + 1))
nodes:
  scratches: scratch(vec2(uv.x - uv.y, uv.y), seed + 1) + scratch(vec2(uv.y, uv.x + uv.y), seed + 3)
  worn: fbm(uv * 4, octaves=7, gain=0.7, seed=seed) + 0.3 * scratches + wear - 0.5
  painted: smoothstep(0.008, 0, worn)
  primed: smoothstep(0.045, 0.035, worn)
  dirt: fbm(uv * 22, gain=0.8, seed=seed + 5)
  bare: smoothstep(0.08, 0.16, worn + 0.2 * dirt)
  runs: fbm(uv * [46, 3], octaves=3, gain=0.7, basis=perlin, seed=seed + 6)
  seep: smoothstep(-0.3, 0.1, worn + 0.45 * runs)
  top: mix(paint, stripe, stripes((uv.x + uv.y) * 3)) * (0.85 + 0.35 * dirt)
  under: mix(mix("#54301d", "#8b8d90", bare) * (1 + 0.6 * dirt), "#a39c8e", primed)
outputs:
  color: mix(under, mix(top, "#5a3418", 0.7 * seep), painted)
  metalness: bare * (1 - primed)
  roughness: mix(0.85 - 0.45 * bare, 0.36 + 0.25 * seep + 0.1 * dirt, painted)
  height: 0.0009 * painted + 0.0005 * primed + 0.0003 * dirt * (1.3 - painted)
