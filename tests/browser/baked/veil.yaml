name: A "thin" <veil> & more
tile: true
outputs:
  alpha: 0.5 + 0.5 * noise(uv * 4)
  height: 0.01 * noise(uv * 4)
