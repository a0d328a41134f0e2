description: Open water. Three trains of sharp-crested waves cross a rippled surface, and foam gathers where they pile up.
tile: true
loop: 8
params:
  swell: { default: 0.022, min: 0, max: 0.06, doc: The height of the waves. }
  foam: { default: 0.5, min: 0, max: 1 }
  deep: "#04365a"
  shallow: "#1ba0b4"
  seed: 0
functions:
  crest:
    inputs: { phase: float }
    result: exp(1.6 * (sin(tau * phase) - 1))
nodes:
  p: uv + 0.09 * fbm(vec3(uv * 2, time / 4), octaves=3, gain=0.4, channels=2, seed=seed)
  long: crest(p.x + 2 * p.y - time / 4)
  cross: crest(4 * p.y - 2 * p.x - time * 3 / 8)
  short: crest(5 * p.x + 6 * p.y - time / 2)
  chop: turbulence(vec3(p * [6, 10], time / 2), octaves=4, gain=0.45, seed=seed + 1)
  level: 0.45 * long + 0.38 * cross + 0.22 * short - 0.33 * chop
  lace: cellular(warp(p * 30, strength=0.6, octaves=2), seed=seed + 2).f1
  froth: smoothstep(0.98, 1.5, level + 0.5 * foam + 0.55 * lace + 0.4 * fbm(p * 9, gain=0.7, seed=seed + 3))
outputs:
  color: mix(palette(level + 0.1, colors=[deep, shallow], space=oklab), "#eaf4f4", froth)
  roughness: 0.07 + 0.55 * froth
  height: swell * (level + 0.03 * froth)
