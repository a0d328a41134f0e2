functions:
  rotate:
    doc: "`p` turned anticlockwise about `center` by `angle` radians, so a pattern of it turns clockwise."
    inputs: { p: vec2, angle: float, center: { type: vec2, default: 0 } }
    nodes:
      arm: p - center
    result: center + arm * cos(angle) + [-arm.y, arm.x] * sin(angle)
    examples:
      - rotate(uv, 0.6, center=0.5)

  polar:
    doc: The angle of `p` in turns, within [-0.5, 0.5], and its length.
    inputs: { p: vec2 }
    result: vec2(atan2(p.y, p.x) / tau, length(p))
    examples: [polar(uv - 0.5)]

  mirror:
    doc: "`p` folded back and forth within [0, 1], so that copies of a pattern meet as mirror images."
    inputs: { p: any }
    result: fade(abs(sharp(fract(p * 0.5 + 0.5)) * 2 - 1), p, 0.5, 0.289, size=2.2)
    examples: [mirror(uv * 5)]

  wrap:
    doc: The position from the nearest multiple of `period`, which repeats a shape on a grid.
    inputs: { p: any, period: { type: any, default: 1 } }
    result: (sharp(fract(p / period + 0.5)) - 0.5) * period
    examples:
      - wrap(uv, [0.3, 0.4])

  kaleidoscope:
    doc: "`p` turned and mirrored into the wedge from the x axis to `pi / count`, which repeats a shape around the origin."
    inputs: { p: vec2, count: float }
    nodes:
      angle: abs(wrap(atan2(p.y, p.x), tau / count))
    result: sharp(length(p) * [cos(angle), sin(angle)])
    examples:
      - kaleidoscope(uv - 0.5, 6)

  twirl:
    doc: "`p` turned about `center` by `angle` radians there, and by nothing from `radius` on."
    inputs: { p: vec2, angle: float, radius: { type: float, default: 0.5 }, center: { type: vec2, default: 0 } }
    result: rotate(p, angle * (1 - smoothstep(0, radius, distance(p, center))), center)
    examples:
      - twirl(uv, 3, center=0.5)

  triplanar:
    doc: A flat pattern projected along each axis and blended by the normal, for a mesh with no `uv`.
    inputs:
      pattern: { type: function, doc: "A function of a vec2. It may give a float, a vector or a record of them." }
      p: { type: vec3, doc: "The position, scaled as the pattern needs." }
      n: { type: vec3, doc: The surface's `normal`. }
      sharpness: { type: float, default: 4, doc: Higher values narrow the blend. }
    nodes:
      facing: abs(n)
      weight: pow(facing / max(facing.x, max(facing.y, facing.z)), max(sharpness, 0))
      sides: mix_layers(pattern(p.zy), pattern(p.xz), weight.y / (weight.x + weight.y))
    result: mix_layers(sides, pattern(p.xy), weight.z / dot(weight, 1))
    examples:
      - triplanar(noise, position * 4, position - 0.4)
      - triplanar(tiles, position * 4, normal).edge
