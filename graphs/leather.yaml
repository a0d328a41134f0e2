description: Buttoned leather. A diagonal grid gives the cushions and folds, and tiny cells give the grain of the hide.
tile: true
params:
  buttons: { default: 4, min: 2, max: 8, doc: Buttons across a tile. }
  dye: "#6b2f1a"
  wear: { default: 0.6, min: 0, max: 1 }
  seed: 0
nodes:
  p: vec2(uv.x + uv.y, uv.x - uv.y) * buttons
  arch: abs(sin(p * pi))
  near: length(wrap(p))
  button: smoothstep(0.092, 0.08, near)
  # Wrinkles fan out from each button.
  wrinkle: noise(vec3(wrap(p) / (near + 0.02) * 2.6, hash(p + 0.5, seed) * 30)) * smoothstep(0.42, 0.1, near)
  cushion: 0.55 * pow(arch.x * arch.y + 0.003, 0.45) + 0.42 * smoothstep(0, 0.5, near) + 0.035 * wrinkle
  grain: smoothstep(0, 0.25, cellular(warp(uv * 140, strength=0.3, octaves=1), seed=seed).edge)
  patina: fbm(uv * 9, gain=0.78, seed=seed + 1)
  rubbed: wear * smoothstep(0.55, 1.3, cushion + 0.7 * patina)
  fold: smoothstep(0.08, 0, min(arch.x, arch.y)) * (1 - button)
outputs:
  color: mix(dye * (0.4 + 0.6 * max(cushion, button)), dye * [2, 2.8, 2.6], rubbed) * (0.8 + 0.2 * grain) * (1 - 0.6 * fold)
  roughness: 0.46 - 0.1 * grain + 0.15 * rubbed + 0.08 * patina
  height: mix(cushion, 0.3 - 16 * near * near, button) * 0.13 / buttons + 0.00013 * grain
