functions:
  checker:
    doc: 0 or 1 by the parity of the integer cell, in 1 to 4 dimensions. The cell at the origin is 0.
    inputs: { p: any }
    examples:
      - checker(uv * 8)
      - checker(uv.x * 8)
      - checker(position * 8)
      - checker(vec4(position * 8, uv.x * 3))

  stripes:
    doc: 1 in the first part of each unit of `x`, and 0 in the rest.
    inputs:
      x: { type: any, doc: The coordinate across the stripes. }
      width: { type: any, default: 0.5, doc: The part that is 1. }
    result: 1 - step(width, fract(x))
    examples:
      - stripes(uv.x * 8, width=0.3)
      - stripes(uv * 5)
