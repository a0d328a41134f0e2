functions:
  sin:
    doc: The sine of radians.
    inputs: { x: any }
    examples: [sin(uv * tau)]

  cos:
    doc: The cosine of radians.
    inputs: { x: any }
    examples: [cos(uv * tau)]

  tan:
    doc: The tangent of radians.
    inputs: { x: any }
    result: sin(x) / cos(x)
    examples: [tan(uv * 2 - 1)]

  asin:
    doc: The arcsine of `x` clamped to [-1, 1].
    inputs: { x: any }
    nodes:
      sine: clamp(x, -1, 1)
    result: atan2(sine, sqrt((1 - sine) * (1 + sine)))
    examples: [asin(uv * 1.8 - 0.9)]

  acos:
    doc: The arccosine of `x` clamped to [-1, 1].
    inputs: { x: any }
    nodes:
      cosine: clamp(x, -1, 1)
    result: atan2(sqrt((1 - cosine) * (1 + cosine)), cosine)
    examples: [acos(uv * 1.8 - 0.9)]

  atan:
    doc: The arctangent of `y`; with `x`, the same as `atan2`.
    inputs: { y: any, x: { type: any, default: 1 } }
    result: atan2(y, x)
    examples:
      - atan(uv * 6 - 3)
      - atan(uv.y - 0.5, uv.x + 0.1)

  atan2:
    doc: The angle of the point `(x, y)`, within [-pi, pi]; 0 at the origin.
    inputs: { y: any, x: any }
    examples:
      - atan2(uv.y - 0.5, uv.x - 0.5)

  sinh:
    doc: The hyperbolic sine, at most 2^126 in size.
    inputs: { x: any }
    result: (exp(x) - exp(-x)) * 0.5
    examples: [sinh(uv * 6 - 3)]

  cosh:
    doc: The hyperbolic cosine, at most 2^126.
    inputs: { x: any }
    result: (exp(x) + exp(-x)) * 0.5
    examples: [cosh(uv * 6 - 3)]

  tanh:
    doc: The hyperbolic tangent.
    inputs: { x: any }
    result: 1 - 2 / (exp(2 * clamp(x, -10, 10)) + 1)
    examples: [tanh(uv * 6 - 3)]

  asinh:
    doc: The inverse of `sinh`.
    inputs: { x: any }
    nodes:
      side: sign(sign(x) + 0.5)                # 1 at zero, which keeps the slope there
      excess: max(x * side * 1e-9, 1)          # taken out, so that the square cannot overflow
      size: x * side / excess
    result: side * (log(size + sqrt(size * size + 1)) + log(excess))
    examples: [asinh(uv * 6 - 3)]

  acosh:
    doc: The inverse of `cosh`; 0 below 1.
    inputs: { x: any }
    nodes:
      excess: max(x * 1e-9, 1)                 # taken out, so that the square cannot overflow
      size: max(x, 1) / excess
    result: log(size + sqrt((size - 1) * (size + 1))) + log(excess)
    examples: [acosh(uv * 6 + 1.1)]

  atanh:
    doc: The inverse of `tanh`; about 8.66 in size from 1 on.
    inputs: { x: any }
    nodes:
      inside: clamp(x, -0.99999994, 0.99999994)
    result: 0.5 * log((1 + inside) / (1 - inside))
    examples: [atanh(uv * 1.8 - 0.9)]

  radians:
    doc: Degrees as radians.
    inputs: { degrees: any }
    result: degrees * (pi / 180)
    examples: [radians(uv * 360)]

  degrees:
    doc: Radians as degrees.
    inputs: { radians: any }
    result: radians * (180 / pi)
    examples: [degrees(uv)]
