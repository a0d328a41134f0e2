description: A gas giant, for a sphere around the origin. `repeat` carries each point through a few steps of a swirling wind, which draws plain bands out into storms.
loop: 40
params:
  storms: { default: 0.5, min: 0, max: 1 }
  belt: "#9a5a38"
  zone: "#dcd0b8"
  seed: 0
functions:
  blow:
    doc: One step along the surface, with smaller eddies than the step before.
    inputs: { p: vec3, index: float, wind: value }
    nodes:
      eddies: noise(p * [1, 1.8, 1] * (2.5 + 2.2 * index) + wind.shift, channels=3)
    result: p + wind.strength * cross(eddies, p) / (1 + 0.4 * index)
nodes:
  turned: rotate(position.xz, time * tau / 40)
  globe: normalize(vec3(turned.x, position.y, turned.y))
  eye: length((globe - [0.3, -0.3, 0.9]) * [1, 1.7, 1])
  spot: smoothstep(0.27, 0.2, eye)
  spun: vec3(twirl(globe.xy * [1, 1.7], 7 * step(0, globe.z), radius=0.42, center=[0.3, -0.51]) / [1, 1.7], globe.z)
  # Jets are calm in the middle and stormy where they shear past each other.
  shear: 0.6 + 0.4 * sin(globe.y * 15)
  p: repeat(blow, 6, spun, with={strength=0.13 * storms * shear, shift=17 * hash(0, seed)})
  bands: fbm(p * [0.25, 4, 0.25], octaves=7, gain=0.66, seed=seed) + 0.22 * sin(p.y * 13) + 0.12 * fbm(p * [14, 30, 14], octaves=3, gain=0.7, seed=seed)
  clouds: palette(0.55 + bands, colors=[belt * 0.4, belt, "#c9a178", zone, "#c4cacb"], space=oklab)
outputs:
  color: mix(mix(clouds, clouds * [0.85, 0.36, 0.2], spot), "#6d6a68", 0.8 * smoothstep(0.6, 1, abs(p.y)))
  roughness: 1
  height: 0.0004 * bands
