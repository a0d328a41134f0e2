functions:
  gradient:
    doc: The exact derivative of a float with respect to `uv` (a vec2) or `position` (a vec3). It is finite at cusps.
    inputs:
      x: { type: float, doc: The field to differentiate. }
      wrt: &wrt { options: [uv, position], default: ~, doc: "The variable. It is the one that `x` reads, and must be given if `x` reads both." }
    examples:
      - gradient(fbm(uv * 3, octaves=3))
      - gradient(noise(position * 3))
      - gradient(uv.x * uv.y * position.x, wrt=uv)
      - gradient(uv.x * position.y * position.x, wrt=position)
      - gradient(length(gradient(noise(uv * 2, basis=perlin))))

  curl:
    doc: >
      A flow with no sources or sinks. Of a float over `uv` it is `vec2(dx/dv, -dx/du)`, which follows the contours of
      `x`. Of a vec3 over `position` it is the usual curl.
    inputs:
      x: { type: any, doc: "The potential: a float over `uv`, or a vec3 over `position`." }
      wrt: *wrt
    examples:
      - curl(fbm(uv * 3, octaves=3))
      - curl(noise(position * 3, channels=3))
      - curl(uv.x * uv.y * position.x, wrt=uv)
      - curl(position.yzx * position * uv.x, wrt=position)

  footprint:
    doc: >
      How much `x` changes from one pixel to the next, for fading a pattern of your own. It is 0 wherever values are
      exact: with `antialias: false`, in `height` and in point queries.
    inputs: { x: any }
    examples:
      - footprint(uv * 40)
      - footprint(uv.x * uv.y)
