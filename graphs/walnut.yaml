description: Oiled walnut, solid all through. Rings surround a tilted trunk, so each cut shows its own figure.
params:
  rings: { default: 34, min: 5, max: 60, doc: Growth rings in one unit. }
  figure: { default: 0.09, min: 0, max: 0.3, doc: How far the rings wander. }
  light: "#96693f"
  dark: "#382116"
  seed: 0
nodes:
  p: position + vec3(0.12, 0, 0.16) * position.y + vec3(0.2, 0, 0.15)
  # Squeezing y draws every feature out along the trunk.
  fibre: p * [1, 0.03, 1]
  streak: fbm(fibre * 55, octaves=3, gain=0.7, seed=seed + 1)
  radius: length(p.xz) + figure * fbm(p * [2.2, 0.8, 2.2], octaves=4, gain=0.42, seed=seed)
  year: radius * rings + 0.8 * noise(radius * rings * 0.35, seed=seed) + 0.22 * streak
  latewood: pow(fract(year), 2.5) * smoothstep(1, 0.88, fract(year))
  band: fbm(vec2(radius * 8, p.y * 0.5), octaves=3, seed=seed + 2)
  pore: smoothstep(0.35, 0.7, noise(p * [230, 14, 230], seed=seed + 3))
  tone: saturate(0.3 + 0.6 * latewood + 0.45 * band + 0.35 * streak)
outputs:
  color: palette(tone, colors=[light, dark], space=oklab) * (1 - 0.45 * pore)
  roughness: 0.33 + 0.06 * tone + 0.2 * pore
  height: -0.00015 * pore - 0.0001 * latewood
