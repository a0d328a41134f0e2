description: A solid that reads the normal too.
nodes:
  n: fbm(position * 3, octaves=2)
outputs:
  color: 'mix("#4a2b17", "#e0b070", 0.5 + 0.5 * n) + vec3(0, 0, 0.1) * (1 + normal.y)'
  height: 0.04 * n
  roughness: 0.7
