description: A constant height, with the left half cut away.
outputs:
  height: 0.25
  alpha: step(0.5, uv.x)
