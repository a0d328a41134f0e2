description: A slate roof. Each slate rises toward its chipped tail, and a staircase on a noise splits its face into thin leaves.
tile: true
params:
  columns: { default: 6, min: 2, max: 14, doc: Slates across a tile. }
  age: { default: 0.5, min: 0, max: 1, doc: "Chips, iron stains and lichen." }
  stone: "#58626f"
  seed: 0
nodes:
  grid: uv * columns * [1, 1.35]
  slate: bricks(grid, aspect=1.35, seed=seed)
  p: vec3(slate.local * [1.5, 0.8] + 0.4 * slate.local.yx, slate.id * 60)
  depth: 3.5 * fbm(p * 0.7, octaves=6, gain=0.45, seed=seed)
  leaf: terrace(depth, 1, softness=0.25)
  chip: turbulence(vec3(slate.local * 4, p.z), octaves=3, seed=seed + 1)
  # Each tail is cut a little short and askew, and the slate below shows in the gap.
  tail: slate.local.y + 0.5 - 0.07 * fract(slate.id * 23) - 0.08 * (fract(slate.id * 7) - 0.5) * slate.local.x
  inset: smooth_min(tail, 0.67 - 1.35 * abs(slate.local.x), 0.05) - (0.02 + 0.06 * age) * chip + 0.008
  face: smoothstep(0, 0.012, inset)
  bevel: smoothstep(0.1 * chip + 0.02, 0, inset)
  grain: fbm(uv * [150, 70], octaves=2, gain=0.8, seed=seed + 2)
  weather: fbm(uv * [9, 4], gain=0.7, seed=seed + 3)
  tint: stone * palette(slate.id, colors=[0.55, [0.95, 0.84, 0.9], 0.9, [1.05, 1.12, 1.05], 1.5])
  rock: mix(tint, "#7c6444", age * smoothstep(0.1, 0.9, weather + 0.1 * leaf)) * (1 + 0.1 * leaf + 0.3 * grain + 0.5 * weather + 0.7 * bevel)
  lichen: smoothstep(0.8, 1, fbm(uv * 40, octaves=3, gain=0.9, seed=seed + 4) + 0.9 * weather + 0.3 * age)
outputs:
  color: mix(rock, "#a0a488", 0.8 * lichen) * mix(0.25, 1 - 0.5 * smoothstep(0.3, 0.5, slate.local.y), face)
  roughness: saturate(0.46 + 0.1 * slate.id + 0.1 * grain + 0.2 * bevel + 0.4 * lichen)
  height: face * (0.045 - (0.05 + 0.03 * slate.id) * slate.local.y - 0.016 * bevel + 0.008 * leaf) / columns + 0.00012 * grain
