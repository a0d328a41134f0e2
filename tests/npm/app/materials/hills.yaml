functions:
  hills:
    inputs: { p: vec2 }
    result: 0.2 * fbm(p)
  dim:
    inputs: { x: float }
    result: x * 1.0
