description: Wind ripples on low dunes. Gabor noise has one wavelength and one direction, so its crests run side by side and fork.
tile: true
params:
  ripples: { default: 24, min: 8, max: 48, doc: Ripples across a tile. }
  wind: { default: 1.25, min: 0, max: tau, doc: Its direction in radians. }
  sand: "#d2ac7c"
  seed: 0
nodes:
  phase: tau * (uv.x + uv.y + 0.12 * noise(uv * 2, seed=seed))
  # A sine inside a sine leans the wave: a long windward slope, then a short slip face.
  dune: sin(phase + 0.6 * sin(phase))
  p: warp(uv * 5, strength=0.07, octaves=3, gain=0.4, seed=seed + 1)
  wave: gabor(p, frequency=ripples / 5, angle=wind, spread=0.03, seed=seed)
  # Flatten the troughs more than the crests.
  ripple: tanh(3 * wave) + 0.9 * max(wave, 0)
  grain: fbm(uv * 260, octaves=2, gain=1, seed=seed + 2)
  # The wind leaves dark, heavy grains in the troughs.
  dark: smoothstep(0.2, 0.7, grain - 0.2 * ripple)
outputs:
  color: sand * (0.92 + 0.06 * ripple + 0.08 * noise(uv * 4, seed=seed + 3) - 0.3 * dark)
  roughness: 0.88 - 0.1 * dark
  height: 0.008 * dune + 0.07 * ripple * (1 + 0.25 * dune) / ripples + 0.00018 * grain
