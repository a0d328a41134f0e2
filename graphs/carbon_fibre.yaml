description: A two by two twill of carbon tows. Each tow is a bundle of filaments that run along it and catch the light together.
tile: true
params:
  tows: { default: 36, min: 8, max: 64, doc: Tows across a tile. }
  gloss: { default: 0.8, min: 0, max: 1 }
  seed: 0
nodes:
  tow: weave(warp(uv * 4, strength=0.008, octaves=2, seed=seed) * tows / 4, over=2, under=2, seed=seed)
  filament: noise(vec3(tow.local * [0.6, 9], tow.id * 90), seed=seed)
  sheen: tow.height * mix(0.4, 1, tow.upright) * (0.8 + 0.3 * tow.id)
outputs:
  color: mix("#2c2d30", "#74777e", sheen) * (1 + 0.45 * filament)
  metalness: 1
  roughness: mix(0.6, 0.2, gloss) + 0.05 * filament
  height: (0.04 * tow.height + 0.004 * filament) / tows
