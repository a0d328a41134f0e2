description: Wind ripples on low dunes. Gabor noise has one wavelength and one direction, so its crests run side by side and fork.
tile: true
params:
  ripples: { default: 24, min: 8, max: 48, doc: Ripples across a tile. }
  wind: { default: 1.25, min: 0, max: tau, doc: Its direction in radians. }
  sand: "#d2ac7c"
  seed: 0
functions:
  wave:
    inputs: { p: vec2, frequency: float, wind: float, seed: seed }
    result: gabor(p, frequency, wind, spread=0.03, seed=seed)
nodes:
  phase: tau * (uv.x + uv.y + 0.12 * noise(uv * 2, seed=seed))
  # A sine inside a sine leans the wave: a long windward slope, then a short slip face.
  dune: sin(phase + 0.6 * sin(phase))
  p: warp(uv * 4, strength=0.05, octaves=3, gain=0.4, seed=seed + 1)
  # Two samples a quarter of a wave apart give its strength, and dividing by that leaves no bald patches.
  pair: vec2(wave(p, ripples / 4, wind, seed), wave(p + [cos(wind), sin(wind)] / ripples, ripples / 4, wind, seed))
  even: pair / length(vec3(pair, 0.05))
  ripple: even.x * (1 + 0.35 * even.x + 0.45 * even.y)
  grain: fbm(uv * 260, octaves=2, gain=1, seed=seed + 2)
  # The wind leaves dark, heavy grains in the troughs.
  dark: smoothstep(0.2, 0.7, grain - 0.2 * ripple)
outputs:
  color: sand * (0.92 + 0.06 * ripple + 0.08 * noise(uv * 4, seed=seed + 3) - 0.3 * dark)
  roughness: 0.88 - 0.1 * dark
  height: 0.006 * dune + 0.085 * ripple * (1 + 0.15 * dune) / ripples + 0.00018 * grain
