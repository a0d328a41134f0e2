description: Glowing cobbles, with every standard map.
tile: true
nodes:
  cells: cellular(warp(uv * 8, strength=0.1, octaves=2))
  stone: smoothstep(0, 0.12, cells.edge)
  grit: fbm(uv * 24, octaves=5)
outputs:
  color: mix(srgb(0.3, 0.27, 0.25), srgb(0.62, 0.58, 0.5), cells.id) * (0.8 + 0.3 * grit) * (0.3 + 0.7 * stone)
  height: 0.01 * stone + 0.003 * grit
  roughness: 0.7 + 0.2 * grit
  metalness: 0.1 * cells.id
  ao: 0.4 + 0.6 * stone
  emissive: vec3(1, 0.2, 0.02) * smoothstep(0.03, 0, cells.edge)
