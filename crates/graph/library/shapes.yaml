# Arguments that several ops share.
position: &p { type: vec2, doc: The position from the shape's centre. }
blend: &smoothness { type: float, default: 0, doc: The width of the fillet where the shapes meet. }

functions:
  circle:
    doc: The distance to a circle or a sphere. Like every shape it is negative inside; draw it with `fill` or `stroke`.
    inputs: { p: any, radius: { type: float, default: 0.5 } }
    result: length(p) - radius
    examples:
      - circle(uv - 0.5, 0.3)
      - circle(position - 0.5)

  box:
    doc: The distance to a rectangle.
    inputs:
      p: *p
      size: { type: vec2, default: 0.5, doc: Half its width and height. }
      radius: { type: float, default: 0, doc: The radius of its corners. }
    nodes:
      beyond: abs(p) - size + radius
    result: length(max(beyond, 0)) + min(max(beyond.x, beyond.y), 0) - radius
    examples:
      - box(uv - 0.5, [0.3, 0.2], radius=0.05)

  segment:
    doc: The distance to the line from `a` to `b`, thickened by `radius`.
    inputs: { p: any, a: any, b: any, radius: { type: float, default: 0 } }
    nodes:
      along: b - a
      nearest: a + along * saturate(dot(p - a, along) / dot(along, along))
    result: distance(p, nearest) - radius
    examples:
      - segment(uv, [0.2, 0.3], [0.8, 0.6], 0.05)

  polygon:
    doc: The distance to a regular polygon with a corner up.
    inputs:
      p: *p
      sides: { type: float, default: 6, doc: At least 3. }
      radius: { type: float, default: 0.5, doc: The distance to its corners. }
    nodes:
      count: max(round(sides), 3)
    result: star(p, count, radius, radius * cos(pi / count))
    examples:
      - polygon(uv - 0.5, 5, 0.4)

  star:
    doc: The distance to a star with a point up.
    inputs:
      p: *p
      points: { type: float, default: 5, doc: At least 2. }
      radius: { type: float, default: 0.5, doc: The distance to its points. }
      inner: { type: float, default: 0.2, doc: The distance to the corners between them. }
    nodes:
      count: max(round(points), 2)
      folded: kaleidoscope(p.yx, count)
      radii: max([radius, inner], 0)
      tip: [radii.x, 0]
      side: "[cos(pi / count), sin(pi / count)] * radii.y - tip"
      outward: side.y * (folded.x - tip.x) - side.x * folded.y
      # With a radius of 0 a side points away from the centre, and its line runs on past the star.
      beyond: length(p) - max(radii.x, radii.y)
    result: segment(folded, tip, tip + side) * sign(max(outward, beyond))
    examples:
      - star(uv - 0.5, radius=0.45)

  union:
    doc: The shape that covers both.
    inputs: { a: float, b: float, smoothness: *smoothness }
    result: smooth_min(a, b, smoothness)
    examples:
      - union(circle(uv - 0.3, 0.2), box(uv - 0.6, 0.2), 0.1)

  intersection:
    doc: The shape that both cover.
    inputs: { a: float, b: float, smoothness: *smoothness }
    result: smooth_max(a, b, smoothness)
    examples:
      - intersection(circle(uv - 0.4, 0.3), box(uv - 0.6, 0.2), 0.1)

  difference:
    doc: The shape `a` with `b` cut out.
    inputs: { a: float, b: float, smoothness: *smoothness }
    result: smooth_max(a, -b, smoothness)
    examples:
      - difference(circle(uv - 0.4, 0.3), box(uv - 0.6, 0.2))

  fill:
    doc: 1 inside a shape and 0 outside, with an edge that is `softness` wide.
    inputs: { distance: float, softness: { type: float, default: 0 } }
    result: 1 - smoothstep(-0.5 * abs(softness), 0.5 * abs(softness), distance)
    examples:
      - fill(circle(uv - 0.5, 0.3))
      - fill(circle(uv - 0.5, 0.3), 0.1)

  stroke:
    doc: 1 on a line of this width along a shape's outline or a pattern's `edge`, and 0 elsewhere.
    inputs: { distance: float, width: float, softness: { type: float, default: 0 } }
    result: 1 - smoothstep(0.5 * (width - abs(softness)), 0.5 * (width + abs(softness)), abs(distance))
    examples:
      - stroke(circle(uv - 0.5, 0.3), 0.05)
