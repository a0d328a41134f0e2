description: A floor of checks and marbled noise that runs to the horizon.
nodes:
  ground: vec2(uv.x - 0.5, 1) * 2 / (1.02 - uv.y)
  stone: fbm(warp(ground * 0.6, strength=0.5), octaves=8) * 0.5 + 0.5
outputs:
  color: mix(mix("#1d2f3d", "#4f7d8c", stone), mix("#b5804a", "#fff6e3", stone), checker(ground))
