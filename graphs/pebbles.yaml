description: River pebbles on wet sand. One stamp is scattered at three sizes and heights, and whichever is highest shows.
tile: true
params:
  count: { default: 6, min: 3, max: 20, doc: Pebbles across a tile. }
  wetness: { default: 0.4, min: 0, max: 1 }
  seed: 0
functions:
  pebble:
    inputs: { q: vec2, id: float, lift: float }
    nodes:
      egg: q * vec2(1, 1.2 + 0.4 * fract(id * 13) + 0.25 * q.x)
      dome: sqrt(max(1 - dot(egg, egg), 0.001))
    result:
      height: smoothstep(0.04, 0.6, dome) * (0.45 * dome + lift)
      dome: dome
      across: q.x + 0.4 * q.y
      id: id
nodes:
  p: warp(uv * count, strength=0.04, octaves=1)
  # Stamps that stray little from their grid seldom cut into each other; turning the grids hides them.
  gravel: scatter(pebble, p * 3, size=0.85, size_jitter=0.3, jitter=0.6, with=-0.1, seed=seed)
  middle: scatter(pebble, rotate(p, 0.8) * 1.5, size=0.66, size_jitter=0.3, jitter=0.45, with=0.1, seed=seed + 3)
  upper: scatter(pebble, rotate(p, 0.35), size=0.56, size_jitter=0.35, jitter=0.55, density=0.7, with=0.5, seed=seed + 4)
  top: stack_layers(stack_layers(gravel, middle), upper)
  stone: smoothstep(0.01, 0.06, top.height)
  mottle: fbm(vec3(uv * 20, top.id * 50), gain=0.75, seed=seed + 1)
  speckle: noise(uv * 260, seed=seed + 2) * (0.3 + 2 * pow(fract(top.id * 37), 3))
  quartz: smoothstep(0.06, 0.02, abs(top.across + 0.12 * mottle - 12 * fract(top.id * 91) + 0.6))
  rock: palette(top.id, colors=["#3d4045", "#6b7076", "#8f8a80", "#7d5f4c", "#b39c7c", "#858a88", "#cfc8ba"])
  bed: mix("#4a3f32", mix(rock, "#ddd8cc", 0.7 * quartz), stone)
outputs:
  color: bed * (1 + 0.7 * mottle + 0.2 * speckle) * (0.35 + 0.4 * top.dome + 0.25 * top.height) * (1 - 0.3 * wetness)
  roughness: mix(0.9, 0.75 - 0.55 * wetness + 0.1 * mottle, stone)
  height: 0.23 * top.height / count + 0.0007 * mottle + 0.0004 * speckle * (1 - stone)
