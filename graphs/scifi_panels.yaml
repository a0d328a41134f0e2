description: Hexagonal armour with lit seams. Each panel's `id` sets its height, its finish and the phase of its pulse.
tile: true
loop: 4
params:
  panels: { default: 7, min: 3, max: 16, doc: Panels across a tile. }
  light: "#2ad4ff"
  glow: { default: 2.5, min: 0, max: 10 }
  seed: 0
nodes:
  hex: hexagons(uv * panels, seed=seed)
  plate: saturate((hex.edge - 0.018) / 0.06)
  groove: stroke(hex.edge - 0.2, 0.02, softness=0.015) * step(0.55, hex.id)
  vent: step(hex.id, 0.16) * smoothstep(0.19, 0.21, hex.edge) * smoothstep(0.4, 0.7, waves(hex.local.y * 9))
  bolt: fill(circle(kaleidoscope(hex.local.yx, 6) - [0.42, 0], 0.026), softness=0.015)
  grime: fbm(uv * 9, gain=0.72, seed=seed + 1)
  rubbed: smoothstep(0.03, 0, abs(hex.edge - 0.075)) * smoothstep(-0.2, 0.3, grime)
  pulse: smoothstep(-0.3, 0.7, noise(vec3(uv * 3, time / 2), seed=seed + 2))
  lamp: smoothstep(0.03, 0.005, hex.edge) * pulse + 0.4 * groove * step(0.85, hex.id) * waves(time / 2 + hex.id * 20)
outputs:
  color: mix(mix("#3a3f47", "#737a85", fract(hex.id * 9)) * (1 + 0.4 * grime), "#b8bcc2", max(rubbed, bolt)) * plate * (1 - 0.85 * max(groove, vent))
  emissive: glow * light * lamp
  metalness: 0.85
  roughness: 0.36 + 0.14 * fract(hex.id * 23) + 0.15 * grime
  height: (plate * (0.05 + 0.06 * fract(hex.id * 5)) - 0.015 * groove - 0.025 * vent + 0.012 * bolt) / panels
