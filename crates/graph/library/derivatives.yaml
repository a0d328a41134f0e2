wrt: &wrt { options: [uv, position], default: ~, doc: "The variable. It is the one that `x` reads, even as in `position.x * 0`, and must be given if `x` reads both." }

functions:
  gradient:
    doc: The exact derivative of a float with respect to `uv` (a vec2) or `position` (a vec3). It is finite at cusps.
    inputs:
      x: { type: float, doc: The field to differentiate. }
      wrt: *wrt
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

  sharp:
    doc: "`x` with its steps and wraps left unfiltered, as they are on the way to a position. Use it for the coordinates within a cell."
    inputs: { x: any }
    examples:
      - length(sharp(fract(uv * 5)) - 0.5)

  fade:
    doc: >
      A pattern of your own, faded to its mean as a pixel grows to cover it. Thresholds on the result widen by the
      deviation that was lost, so they keep their cover. Exact values and positions are not faded.
    inputs:
      x: { type: value, doc: "The pattern, a float or a vector." }
      p: { type: any, doc: The position that it was made from. }
      mean: { type: value, doc: The mean of `x`. }
      deviation: { type: float, default: 0, doc: Its standard deviation. }
      slope: { type: float, default: 1, doc: "Its RMS slope over `p`, which in a height becomes roughness." }
      size: { type: float, default: 1.25, doc: "The width of a pixel, in the units of `p`, at which only the mean is left." }
    examples:
      - fade(length(sharp(fract(uv * 30)) - 0.5), uv * 30, mean=0.383, deviation=0.142)
      - fade(sharp(fract(uv * 30)), uv * 30, mean=0.5, size=1)

  fade_edge:
    doc: "`fade` for the distance to the border of a cell that is 1 by `aspect` in the units of `p`."
    inputs: { distance: float, p: vec2, aspect: float }
    nodes:
      short: min(abs(aspect), 1)
      squareness: short / max(abs(aspect), 1)
      mean: short * (0.25 - squareness / 12)
      mean_square: short * short * (2 - squareness) / 24
      median: short / (2 + 2 * squareness + 2 * sqrt(1 + squareness * squareness))
    result: _fade_distance(distance, p, mean, median, sqrt(mean_square - mean * mean), short)
    examples:
      - fade_edge(box(wrap(uv * 30), 0.5), uv * 30, 1)

  # Where lines cross or curve, short distances are the commonest, but a threshold takes what has faded to be spread
  # evenly about its mean. So this fades to near the median, and lower on the way, while a pixel can hold two lines but
  # only the nearer is seen.
  _fade_distance:
    inputs: { distance: float, p: vec2, mean: float, median: float, deviation: float, cell: float }
    nodes:
      size: 1.4 * cell
      lean: 0.75 + 2.2 * saturate(1 - footprint(p) / size)
    result: fade(abs(distance), p, mean - lean * (mean - median), deviation, size=size)

  # The record `p`, just beyond the border that is `edge` away, and `share`, the part of the pixel that lies there.
  _across:
    inputs: { p: vec2, edge: float }

  # `own`, antialiased against what is `beyond` in this share of the pixel.
  _border:
    inputs: { own: float, beyond: float, share: float }
