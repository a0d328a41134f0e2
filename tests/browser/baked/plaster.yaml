description: Every map that glTF has, with relief that is not the same along both axes.
nodes:
  n: fbm(uv * vec2(4, 7), octaves=2)
outputs:
  color: 'mix("#b5543a", "#d8d2c0", 0.5 + 0.5 * n)'
  height: 0.03 * n
  roughness: 0.4 + 0.4 * uv.x
  metalness: 0.5 * uv.y
  ao: 0.8 + 0.2 * n
  emissive: vec3(0, 0.1, 2) * pow(uv.x * uv.y, 3)
