functions:
  mix:
    doc: "`a` where `t` is 0 and `b` where it is 1, in a straight line that goes on past both."
    inputs: { a: any, b: any, t: any }
    examples:
      - mix("#2e333d", "#e0ded9", uv.x)
      - mix(uv, uv.yx, uv * 2 - 0.5)

  step:
    doc: 1 from the edge on, and 0 below it.
    inputs: { edge: any, x: any }
    examples:
      - step(0.5, uv.x)
      - step(uv.yx, uv * 1.3)

  smoothstep:
    doc: A smooth rise from 0 at `edge0` to 1 at `edge1`. The edges may be in either order; with equal ones it is `step`.
    inputs: { edge0: any, edge1: any, x: any }
    examples:
      - smoothstep(0.2, 0.8, uv.x)
      - smoothstep(0.8, 0.2, uv)
      - smoothstep(0.5, 0.5, uv.x)
      - smoothstep(uv.y, 0.5, uv.x)

  clamp:
    doc: "`min(max(x, low), high)`, so `high` wins if the bounds cross."
    inputs: { x: any, low: any, high: any }
    examples:
      - clamp(uv * 6 - 3, -1, 2)
      - clamp(uv.x, uv.y, 0.5)

  saturate:
    doc: "`x` clamped to [0, 1]."
    inputs: { x: any }
    result: clamp(x, 0, 1)
    examples: [saturate(uv * 2 - 0.5)]

  min:
    doc: The smaller.
    inputs: { x: any, y: any }
    examples:
      - min(uv.x, uv.y)
      - min(uv, 0.5)

  max:
    doc: The larger.
    inputs: { x: any, y: any }
    examples:
      - max(uv.x, uv.y)
      - max(uv, 0.5)

  abs:
    doc: The magnitude.
    inputs: { x: any }
    examples: [abs(uv * 6 - 3)]

  sign:
    doc: "-1, 0 or 1."
    inputs: { x: any }
    examples: [sign(uv * 6 - 3)]

  floor:
    doc: Rounds down.
    inputs: { x: any }
    examples: [floor(uv * 6 - 3)]

  ceil:
    doc: Rounds up.
    inputs: { x: any }
    result: "-floor(-x)"
    examples: [ceil(uv * 6 - 3)]

  trunc:
    doc: Rounds towards zero.
    inputs: { x: any }
    result: sign(x) * floor(abs(x))
    examples: [trunc(uv * 6 - 3)]

  round:
    doc: Rounds to the nearest whole number, and a tie to the even one.
    inputs: { x: any }
    examples: [round(uv * 6 - 3)]

  roundEven:
    doc: The same as `round`.
    inputs: { x: any }
    result: round(x)
    examples: [roundEven(uv * 6 - 3)]

  fract:
    doc: "`x - floor(x)`."
    inputs: { x: any }
    examples: [fract(uv * 6 - 3)]

  mod:
    doc: "`x - y * floor(x / y)`, which has the sign of `y`; 0 if `y` is. It is also written `x % y`."
    inputs: { x: any, y: any }
    result: x % y
    examples:
      - mod(uv * 6 - 3, 0.7)
      - mod(uv * 6 - 3, -2)

  modf:
    doc: A record of `whole`, which is `trunc(x)`, and `fract`, the rest. Both have the sign of `x`.
    inputs: { x: any }
    result: "{whole: trunc(x), fract: x - trunc(x)}"
    examples:
      - modf(uv * 6 - 3).fract
      - modf(uv * 6 - 3).whole

  fma:
    doc: "`a * b + c`."
    inputs: { a: any, b: any, c: any }
    result: a * b + c
    examples:
      - fma(uv, uv.yx, 0.25)

  pow:
    doc: "`x` to the power `y`, at most 2^127 in size. It is 1 if `y` is 0, and otherwise 0 if `x` is. A negative `x` has its real power if `y` is whole, and otherwise gives 0."
    inputs: { x: any, y: any }
    examples:
      - pow(uv, 0.35)
      - pow(uv * 6 - 3, 3)
      - pow(uv.x + 0.5, uv.y * 4 - 2)

  sqrt:
    doc: The square root; 0 for a negative `x`.
    inputs: { x: any }
    examples: [sqrt(uv * 6 - 3)]

  inversesqrt:
    doc: "`1 / sqrt(x)`; 0 unless `x` is positive."
    inputs: { x: any }
    result: 1 / sqrt(x)
    examples: [inversesqrt(uv + 0.1)]

  exp:
    doc: e to the power `x`, kept within [2^-126, 2^127], so `exp(100)` is about 1.7e38.
    inputs: { x: any }
    result: exp2(x * 1.4426950408889634)
    examples: [exp(uv * 6 - 3)]

  exp2:
    doc: 2 to the power `x`, with `x` clamped to [-126, 127].
    inputs: { x: any }
    examples: [exp2(uv * 6 - 3)]

  log:
    doc: The natural logarithm; about -87.3 for 0 and below.
    inputs: { x: any }
    result: log2(x) * 0.6931471805599453
    examples: [log(uv * 6 + 0.1)]

  log2:
    doc: The binary logarithm; -126 for 0 and below.
    inputs: { x: any }
    examples: [log2(uv * 6 + 0.1)]
