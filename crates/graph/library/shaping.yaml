functions:
  remap:
    doc: A straight line that takes `from_low` to `to_low` and `from_high` to `to_high`. It does not clamp.
    inputs: { x: any, from_low: any, from_high: any, to_low: { type: any, default: 0 }, to_high: { type: any, default: 1 } }
    result: to_low + (x - from_low) * ((to_high - to_low) / (from_high - from_low))
    examples:
      - remap(uv, 0.2, 0.7, -1, 3)

  levels:
    doc: "As in an image editor: stretches `low` to `high` over [0, 1] and clamps, brightens by `gamma`, and maps to the output range."
    inputs:
      x: any
      low: { type: any, default: 0 }
      high: { type: any, default: 1 }
      gamma: { type: any, default: 1 }
      to_low: { type: any, default: 0 }
      to_high: { type: any, default: 1 }
    result: mix(to_low, to_high, pow(saturate(remap(x, low, high)), 1 / max(gamma, 1e-3)))
    examples:
      - levels(uv, 0.2, 0.7, gamma=0.6, to_high=0.8)

  bias:
    doc: Bends [0, 1] so that 0.5 goes to `amount` (Schlick's bias). `x` is clamped.
    inputs: { x: any, amount: any }
    nodes:
      t: saturate(x)
      middle: clamp(amount, 1e-4, 0.9999)
    # Not a `mix`, which some GPUs compute in a way that loses a tiny `middle` at t = 1.
    result: saturate(t * middle / (t * middle + (1 - t) * (1 - middle)))
    examples:
      - bias(uv, 0.2)

  gain:
    doc: An S curve on [0, 1], made of two halves of `bias`. An `amount` over 0.5 adds contrast, and one under 0.5 removes it.
    inputs: { x: any, amount: any }
    result: 0.5 * (bias(2 * x, 1 - amount) + bias(2 * x - 1, amount))
    examples:
      - gain(uv, 0.8)

  terrace:
    doc: A staircase with `steps` treads in each unit of `x`. The risers take up `softness` of each step.
    inputs: { x: any, steps: float, softness: { type: float, default: 0.3 } }
    nodes:
      phase: sharp(fract(x * steps))
      half: saturate(softness) / 2
      # What the stairs add to the ramp repeats, so it fades and the ramp is left.
      ripple: smoothstep(0.5 - half, 0.5 + half, phase) - phase
    result: x + fade(ripple, x * steps, 0) / steps
    examples:
      - terrace(uv, 5)
      - terrace(noise(uv * 3), 4, softness=0)

  smooth_min:
    doc: "`min`, rounded by a parabola where `a` and `b` are within `smoothness` of each other."
    inputs: { a: any, b: any, smoothness: float }
    nodes:
      # This is `abs(a - b)`, spelt so that at a tie its slope takes the side that `min` takes.
      gap: max(max(b - a, a - b), 0)
      overlap: max(smoothness - gap, 0)
    result: min(a, b) - overlap * (overlap / smoothness) / 4
    examples:
      - smooth_min(uv, uv.yx, 0.3)

  smooth_max:
    doc: "`max`, rounded in the same way."
    inputs: { a: any, b: any, smoothness: float }
    result: "-smooth_min(-a, -b, smoothness)"
    examples:
      - smooth_max(uv.x, uv.y, 0.3)

  mix_layers:
    doc: "`mix` for whole layers: two records with the same fields, such as `color`, `roughness` and `height`, are mixed field by field."
    inputs:
      a: { type: value, doc: The layer where `mask` is 0. }
      b: { type: value, doc: The layer where `mask` is 1. }
      mask: { type: float, doc: "Clamped to [0, 1]." }
    examples:
      - mix_layers({color="#c33", height=uv.y}, {color="#33c", height=0}, uv.x).color

  stack_layers:
    doc: Whichever of two layers has the greater `height`, as sand fills the gaps between stones.
    inputs:
      a: { type: value, doc: A record with a `height`. }
      b: { type: value, doc: A record with the same fields. }
      softness: { type: float, default: 0, doc: The range of heights over which they mix. }
    result: mix_layers(a, b, fill(a.height - b.height, softness))
    examples:
      - stack_layers({color="#c33", height=uv.y}, {color="#33c", height=0.5}, 0.2).color
      - stack_layers({color="#c33", height=uv.y}, {color="#33c", height=uv.x}, 0.2).color
