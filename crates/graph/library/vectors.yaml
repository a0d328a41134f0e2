optional: &optional { type: value, default: ~ }

functions:
  float:
    doc: A bool as 0 or 1, or the first component of a vector.
    inputs: { x: value }
    examples:
      - float(uv.x > 0.5)
      - float(uv)

  vec2:
    doc: A vector from floats, bools and vectors that add up to two components. One float fills it, and one longer vector is cut short.
    inputs: { x: value, y: *optional }
    examples:
      - vec2(uv.x, 0.5)
      - vec2(uv.y)
      - vec2(position)

  vec3:
    doc: As `vec2`, with three components.
    inputs: { x: value, y: *optional, z: *optional }
    examples:
      - vec3(uv, 0.5)
      - vec3(1, uv.y, uv.x)
      - vec3(uv.x)

  vec4:
    doc: As `vec2`, with four components.
    inputs: { x: value, y: *optional, z: *optional, w: *optional }
    examples:
      - vec4(position, 1)
      - vec4(uv, uv < 0.5)
      - vec4(uv.x, 1, 2, uv.y)

  length:
    doc: The Euclidean length.
    inputs: { x: any }
    examples:
      - length(uv - 0.5)
      - length(uv.x - 0.5)
      - length(position)

  distance:
    doc: The distance between two points.
    inputs: { a: any, b: any }
    result: length(a - b)
    examples:
      - distance(uv, [0.3, 0.6])

  dot:
    doc: The dot product.
    inputs: { a: any, b: any }
    examples:
      - dot(uv, [0.6, 0.8])
      - dot(position, position.zxy)
      - dot(uv.xyxy, 0.5)

  cross:
    doc: The cross product of two vec3.
    inputs: { a: vec3, b: vec3 }
    result: a.yzx * b.zxy - a.zxy * b.yzx
    examples:
      - cross(position, normal)

  normalize:
    doc: "`x` at unit length; 0 if it has none."
    inputs: { x: any }
    examples:
      - normalize(uv - 0.5)
      - normalize(uv.x - 0.5)
      - normalize(position + 0.1)

  faceforward:
    doc: "`n` if `dot(nref, i)` is negative, and `-n` otherwise."
    inputs: { n: any, i: any, nref: any }
    result: select(dot(nref, i) < 0, n, -n)
    examples:
      - faceforward(normal, position - 0.5, [1, 0.3, 0])

  reflect:
    doc: The direction `i` after it bounces off a surface with the unit normal `n`.
    inputs: { i: any, n: any }
    result: i - 2 * dot(n, i) * n
    examples:
      - reflect(uv, [0.6, 0.8])

  refract:
    doc: The unit direction `i` after it crosses a surface with the unit normal `n`, where `eta` is the ratio of refractive indices; 0 if it is totally reflected.
    inputs: { i: any, n: any, eta: float }
    nodes:
      facing: dot(n, i)
      cosine_squared: 1 - eta * eta * (1 - facing * facing)
    result: select(cosine_squared < 0, 0, eta * i - (eta * facing + sqrt(cosine_squared)) * n)
    examples:
      - refract(normalize(vec3(uv, -1)), normal, 0.75)
      - refract(normalize(vec2(uv.x, -0.5)), [0, 1], 1.5)
