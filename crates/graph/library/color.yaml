optional: &optional { type: value, default: ~ }

functions:
  srgb:
    doc: >
      Decodes sRGB numbers to linear ones. It takes floats and vectors that add up to three components, or to four, the
      last of them an alpha that is kept as it is. One float gives a float.
    inputs:
      r: value
      g: *optional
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
    doc: A ramp through colours, clamped at its ends.
    inputs:
      t: { type: float, doc: The place on the ramp. }
      colors: { type: list, doc: "The colours, or any floats or vectors of one width." }
      at: { type: list, default: ~, doc: "Where each colour is, in rising order; evenly from 0 to 1 if left out. Equal places make a hard edge." }
      space: { options: [linear, oklab], default: linear, doc: "Where to blend: in linear light, or in Oklab, whose steps look even." }
    examples:
      - palette(uv.x, colors=["#06202e", "#d6452a", "#fff8e8"], space=oklab)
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

  luminance:
    doc: The brightness of a linear colour, with the Rec. 709 weights.
    inputs: { color: color }
    result: dot(color, [0.2126, 0.7152, 0.0722])
    examples: [luminance(position)]

  hsv_to_linear:
    doc: A colour from its hue in turns, saturation and value, as a colour picker shows them in sRGB.
    inputs: { hsv: vec3 }
    nodes:
      pure: saturate(3 * mirror(2 * hsv.x + [1, 1 / 3, 5 / 3]) - 1)
    result: srgb_to_linear(hsv.z * mix(1, pure, hsv.y))
    examples:
      - hsv_to_linear(vec3(uv, 0.8))

  linear_to_hsv:
    doc: The inverse of `hsv_to_linear`. Grey has the hue 0.
    inputs: { color: color }
    nodes:
      c: linear_to_srgb(color)
      value: max(c.r, max(c.g, c.b))
      chroma: value - min(c.r, min(c.g, c.b))
      sixths: (c.gbr - c.brg) / chroma + [0, 2, 4]
      hue: sharp(fract(select(c.r >= value, sixths.x, select(c.g >= value, sixths.y, sixths.z)) / 6))
    result: vec3(hue, chroma / value, value)
    examples:
      - linear_to_hsv(vec3(uv, 0.3))

  linear_to_oklab:
    doc: A colour as lightness, green to red and blue to yellow, in Björn Ottosson's Oklab.
    inputs: { color: color }
    nodes:
      cones: >
        color.r * [0.4122214708, 0.2119034982, 0.0883024619] + color.g * [0.5363325363, 0.6806995451, 0.2817188376]
        + color.b * [0.0514459929, 0.1073969566, 0.6299787005]
      root: sign(cones) * pow(abs(cones), 1 / 3)
    result: >
      root.x * [0.2104542553, 1.9779984951, 0.0259040371] + root.y * [0.7936177850, -2.4285922050, 0.7827717662]
      + root.z * [-0.0040720468, 0.4505937099, -0.8086757660]
    examples:
      - linear_to_oklab(vec3(uv, 0.3))

  oklab_to_linear:
    doc: The inverse of `linear_to_oklab`. A colour outside the gamut has negative components.
    inputs: { lab: vec3 }
    nodes:
      root: lab.x + lab.y * [0.3963377774, -0.1055613458, -0.0894841775] + lab.z * [0.2158037573, -0.0638541728, -1.2914855480]
      cones: root * root * root
    result: >
      cones.x * [4.0767416621, -1.2684380046, -0.0041960863] + cones.y * [-3.3077115913, 2.6097574011, -0.7034186147]
      + cones.z * [0.2309699292, -0.3413193965, 1.7076147010]
    examples:
      - oklab_to_linear(vec3(0.7, uv * 0.2 - 0.1))

  adjust:
    doc: A colour with its hue, saturation and lightness changed in Oklab, so that each leaves the others as they look.
    inputs:
      color: { type: color, doc: The colour to change. }
      hue: { type: float, default: 0, doc: Turns to add. }
      saturation: { type: float, default: 1, doc: A factor; 0 gives grey. }
      lightness: { type: float, default: 1, doc: A factor. }
    nodes:
      lab: linear_to_oklab(color)
    result: max(oklab_to_linear(vec3(lab.x, rotate(lab.yz, hue * tau) * saturation) * lightness), 0)
    examples:
      - adjust("#b5532f", hue=uv.x, saturation=uv.y, lightness=0.9)

  blend:
    doc: A blend mode of an image editor, on linear values within [0, 1].
    inputs:
      base: { type: any, doc: The lower layer. }
      top: { type: any, doc: The upper layer. }
      mode:
        options: [normal, multiply, screen, overlay, hard_light, soft_light, darken, lighten, add, subtract, difference, dodge, burn]
        default: normal
        doc: How they combine. `soft_light` is Pegtop's, which has no crease.
      opacity: { type: any, default: 1, doc: How much of the result replaces `base`. }
    result: >
      mix(base,
      select(mode.multiply, base * top,
      select(mode.screen, base + top - base * top,
      select(mode.overlay, min(2 * base, 1) * top + max(2 * base - 1, 0) * (1 - top),
      select(mode.hard_light, min(2 * top, 1) * base + max(2 * top - 1, 0) * (1 - base),
      select(mode.soft_light, base * mix(2 * top, 1, base),
      select(mode.darken, min(base, top),
      select(mode.lighten, max(base, top),
      select(mode.add, base + top,
      select(mode.subtract, max(base - top, 0),
      select(mode.difference, abs(base - top),
      select(mode.dodge, saturate(base / max(1 - top, 1e-6)),
      select(mode.burn, 1 - saturate((1 - base) / max(top, 1e-6)),
      top)))))))))))), opacity)
    examples:
      - blend("#b5532f", uv.x, mode=overlay, opacity=uv.y)
      - vec4(blend(uv.x, uv.y), blend(uv.x, uv.y, mode=multiply), blend(uv.x, uv.y, mode=screen), blend(uv.x, uv.y, mode=hard_light))
      - vec4(blend(uv.x, uv.y, mode=soft_light), blend(uv.x, uv.y, mode=darken), blend(uv.x, uv.y, mode=lighten), blend(uv.x, uv.y, mode=add))
      - vec4(blend(uv.x, uv.y, mode=subtract), blend(uv.x, uv.y, mode=difference), blend(uv.x, uv.y, mode=dodge), blend(uv.x, uv.y, mode=burn))

  blackbody:
    doc: >
      The colour of a body that glows at this temperature, scaled so that its brightest channel is 1. It follows
      Krystek's fit of the Planckian locus, so the temperature is clamped to [1000, 15000].
    inputs: { kelvin: float }
    nodes:
      t: clamp(kelvin, 1000, 15000) / 1000
      u: (0.860117757 + t * (0.154118254 + t * 0.128641212)) / (1 + t * (0.842420235 + t * 0.708145163))
      v: (0.317398726 + t * (0.0422806245 + t * 0.0420481691)) / (1 + t * (t * 0.161456053 - 0.0289741816))
      light: >
        max(3 * u * [3.2404542, -0.969266, 0.0556434] + 2 * v * [-1.5371385, 1.8760108, -0.2040259]
        + (4 - u - 10 * v) * [-0.4985314, 0.041556, 1.0572252], 0)
    result: saturate(light / max(light.r, max(light.g, light.b)))
    examples:
      - blackbody(1000 + uv.x * 9000)
