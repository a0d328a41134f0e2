functions:
  srgb:
    doc: >
      Decodes sRGB numbers to linear ones. It takes floats and vectors that add up to three components, or to four, the
      last of them an alpha that is kept as it is. One float gives a float.
    inputs:
      r: value
      g: &optional { type: value, default: ~ }
      b: *optional
      a: *optional
    examples:
      - srgb(0.88, 0.87, 0.85)
      - srgb(uv.x)
      - srgb(position)
      - srgb(uv, 0.02, uv.x)

  srgb_to_linear:
    doc: Decodes each component from sRGB.
    inputs: { x: any }
    # The pieces meet, so there is no edge to filter; `select` would pay for a filter anyway.
    nodes:
      curve: pow((max(x, 0) + 0.055) / 1.055, 2.4)
    result: mix(x / 12.92, curve, max(sign(x - 0.04045), 0))
    examples: [srgb_to_linear(uv)]

  linear_to_srgb:
    doc: Encodes each component as sRGB. Outputs are linear, so this is for arithmetic on encoded values.
    inputs: { x: any }
    nodes:
      curve: 1.055 * pow(max(x, 0.001), 1 / 2.4) - 0.055
    result: mix(min(x, 1) * 12.92, curve, max(sign(x - 0.0031308), 0))
    examples: [linear_to_srgb(uv)]

  palette:
    doc: A ramp through colours, blended in linear light and clamped at its ends.
    inputs:
      t: { type: float, doc: The place on the ramp. }
      colors: { type: list, doc: "The colours, or any floats or vectors of one width." }
      at: { type: list, default: ~, doc: "Where each colour is, in rising order; evenly from 0 to 1 if left out. Equal places make a hard edge." }
    examples:
      - palette(uv.x, colors=["#06202e", "#1d6a7a", "#fff8e8"], at=[0.1, 0.45, 0.9])
      - palette(uv.x * 2 - 0.5, colors=[[1, 0, 0], position, 0.5])
      - palette(uv.x, colors=[0, 1, 0.2, 0.6], at=[0, 0.5, 0.5, 1])
      - palette(uv.x, colors=[0.25, 1], at=[uv.y, 0.6])

  cosine_palette:
    doc: "`bias + amplitude * cos(tau * (frequency * t + phase))`, in linear light (after Inigo Quilez)."
    inputs:
      t: { type: float, doc: The place in the palette. }
      bias: { type: vec3, default: 0.5, doc: The mean colour. }
      amplitude: { type: vec3, default: 0.5, doc: How far each channel swings. }
      frequency: { type: vec3, default: 1, doc: Cycles of each channel in one unit of `t`. }
      phase: { type: vec3, default: [0, 0.33, 0.67], doc: "Where each channel starts, in cycles." }
    result: bias + amplitude * cos(tau * (frequency * t + phase))
    examples:
      - cosine_palette(uv.x, phase=[0, 0.1, 0.2])
