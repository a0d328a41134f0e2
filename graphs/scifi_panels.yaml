description: Hexagonal armour for a spaceship, with lit seams. Each panel's `id` sets its height, its paint and the phase of its pulse.
tile: true
loop: 4
params:
  panels: { default: 7, min: 3, max: 16, doc: Panels across a tile. }
  light: "#3cd0ff"
  glow: { default: 4, min: 0, max: 10 }
  seed: 0
nodes:
  hex: hexagons(uv * panels, seed=seed)
  plate: saturate((hex.edge - 0.018) / 0.06)
  groove: stroke(hex.edge - 0.2, 0.02, softness=0.015) * step(0.55, hex.id)
  vent: step(hex.id, 0.16) * smoothstep(0.19, 0.21, hex.edge) * smoothstep(0.4, 0.7, waves(hex.local.y * 9))
  bolt: fill(circle(kaleidoscope(hex.local.yx, 6) - [0.42, 0], 0.026), softness=0.015)
  grime: fbm(uv * 14, gain=0.78, seed=seed + 1)
  scratch: smoothstep(0.7, 0.85, noise(vec3(rotate(hex.local, hex.id * 90) * [3, 60], hex.id * 40), seed=seed) + 0.5 * grime)
  # Paint wears through on the bevel first.
  bare: max(smoothstep(0.48, 0.54, grime + 0.55 * smoothstep(0.05, 0, abs(hex.edge - 0.075))), max(bolt, 0.7 * scratch))
  warning: step(abs(hex.id - 0.3), 0.05) * step(0.17, hex.edge) * step(abs(hex.local.y), 0.09) * stripes((hex.local.x + hex.local.y) * 7)
  paint: mix(mix("#2c3138", "#78808b", fract(hex.id * 9)), "#d98a1c", warning) * (0.7 + 0.5 * grime + hex.edge)
  pulse: smoothstep(-0.7, 0.7, noise(vec3(uv * 3, time / 2), seed=seed + 2))
  lamp: exp(-70 * hex.edge) * pulse + 0.4 * groove * step(0.85, hex.id) * waves(time / 2 + hex.id * 20)
outputs:
  color: mix(paint, "#b8bcc2", bare) * plate * (1 - 0.85 * max(groove, vent))
  emissive: glow * light * lamp
  metalness: bare
  roughness: 0.36 + 0.12 * fract(hex.id * 23) + 0.15 * grime - 0.08 * bare
  height: (plate * (0.05 + 0.06 * fract(hex.id * 5)) - 0.015 * groove - 0.025 * vent + 0.012 * bolt - 0.0008 * bare) / panels
