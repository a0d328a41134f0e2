description: Riven slate. A staircase on a stretched noise splits it into thin leaves, each with its own shade.
tile: true
params:
  leaves: { default: 4, min: 2, max: 16, doc: How finely it splits. }
  iron: { default: 0.4, min: 0, max: 1, doc: Rusty stains. }
  stone: "#565d66"
  seed: 0
nodes:
  p: vec2(uv.x + uv.y, 2 * uv.y - uv.x)
  depth: fbm(p, octaves=7, gain=0.44, seed=seed) * leaves
  leaf: terrace(depth, 1, softness=0.1)
  flake: terrace(fbm(p * 2, octaves=6, gain=0.5, seed=seed + 1), 3, softness=0.12)
  grain: fbm(p * [14, 30], octaves=3, gain=0.75, seed=seed + 2)
  shade: noise(leaf * 0.7, seed=seed + 3)
  # A broken edge is paler than a face.
  edge: smoothstep(0.14, 0, abs(fract(depth) - 0.5))
  stain: iron * smoothstep(0, 0.7, fbm(vec3(uv * 4, leaf * 0.3), gain=0.7, seed=seed + 4))
outputs:
  color: mix(stone, "#96703f", stain) * (0.9 + 0.25 * shade + 0.3 * flake + 0.3 * grain + 0.3 * edge)
  roughness: 0.52 + 0.1 * grain + 0.15 * edge + 0.2 * stain
  height: 0.02 * leaf / leaves + 0.004 * flake + 0.00025 * grain
