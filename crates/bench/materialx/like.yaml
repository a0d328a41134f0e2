description: The graph of like.mtlx. MaterialX filters nothing, so neither does this.
antialias: false
params: { scale: 4, sky: [0.07, 0.22, 0.69], cloud: [1, 1, 1] }
nodes:
  p: position * scale
  push: fbm(p, octaves=3, basis=perlin, channels=3)
  moved: p + push
  density: fbm(moved, octaves=5, basis=perlin)
  cover: smoothstep(0, 1, density)
outputs:
  color: mix(sky, cloud, cover)
