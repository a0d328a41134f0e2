description: The same everywhere, to compare with a stock material.
params:
  tint: "#808080"
  rough: 0.35
  metal: 0.25
outputs:
  color: tint
  roughness: rough
  metalness: metal
  emissive: "#201000"
