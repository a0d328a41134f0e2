description: A two by two twill of carbon tows. Each tow is a bundle of filaments that run along it and catch the light together.
tile: true
params:
  tows: { default: 36, min: 8, max: 64, doc: Tows across a tile. }
  gloss: { default: 0.8, min: 0, max: 1 }
  seed: 0
nodes:
  tow: weave(uv * tows, over=2, under=2, seed=seed)
  filament: noise(vec3(tow.local * [0.6, 9], tow.id * 90), seed=seed)
  sheen: tow.height * mix(0.45, 1, tow.upright)
outputs:
  color: mix("#101113", "#5c5f66", sheen) * (1 + 0.45 * filament)
  metalness: 0.6
  roughness: mix(0.6, 0.2, gloss) + 0.05 * filament
  height: (0.04 * tow.height + 0.004 * filament) / tows
