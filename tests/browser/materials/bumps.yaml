description: Smooth bumps in uv, with occlusion in the hollows.
# A map without mipmaps is not filtered either.
antialias: false
nodes:
  hills: noise(uv * vec2(8, 5))
outputs:
  height: hills * 0.02
  ao: 0.6 + 0.4 * hills
