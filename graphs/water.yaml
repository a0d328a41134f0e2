description: Open water. Three trains of sharp-crested waves cross a choppy surface, and leave a net of foam where they pile up.
tile: true
loop: 8
params:
  swell: { default: 0.015, min: 0, max: 0.04, doc: The height of the waves. }
  foam: { default: 0.5, min: 0, max: 1 }
  deep: "#04365e"
  shallow: "#1a92ad"
  seed: 0
functions:
  crest:
    inputs: { phase: float }
    result: exp(1.7 * (sin(tau * phase) - 1))
nodes:
  p: uv + 0.05 * fbm(vec3(uv * 4, time / 4), octaves=3, gain=0.35, channels=2, seed=seed)
  # No one train is strong enough to draw bands across the tile.
  trains: crest(2 * p.x + 5 * p.y - time * 3 / 8) + crest(7 * p.y - 3 * p.x - time / 2) + 0.7 * crest(9 * p.x + 8 * p.y - time * 5 / 8)
  chop: turbulence(vec3(p * [11, 17], time / 2), octaves=4, gain=0.45, seed=seed + 1)
  level: 0.36 * trains - 0.5 * chop
  churned: level + 0.45 * fbm(vec3(uv * 12, time / 4), gain=0.75, seed=seed + 2) + 0.5 * foam - 0.5
  # As foam thins, its holes grow until only their borders are left.
  net: cellular(warp(p * 52, strength=0.45, octaves=2, seed=seed), seed=seed + 3).edge
  froth: smoothstep(-0.1, 0.5, churned) * smoothstep(0.14, -0.2, net - 0.4 * churned)
outputs:
  color: mix(palette(level + 0.2, colors=[deep, shallow], space=oklab), "#e4f0f0", froth)
  roughness: 0.07 + 0.55 * froth
  height: swell * (level + 0.02 * froth)
