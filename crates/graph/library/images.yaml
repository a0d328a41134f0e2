# An entry of `images` is `_image` with its last three inputs filled in.
functions:
  _image:
    inputs:
      p: vec2
      wrap: { options: [repeat, mirror, clamp, border], default: repeat }
      filter: { options: [linear, nearest], default: linear }
      bottom: float
      size: vec2
      is_color: flag
    nodes:
      place: sharp(select(wrap.repeat, fract(p), select(wrap.mirror, mirror(p), clamp(p, -1, 2))))
      top_level: floor(log2(max(size.x, size.y) + 0.5))
      covered: footprint(p * size)
      # Spelt as a choice, so that an exact value folds to one level.
      detail: sharp(select(covered > 1, clamp(log2(covered), 0, top_level), 0))
      level: floor(detail)
      finer: _image_level(place, level, wrap, filter, bottom, size, is_color)
      coarser: _image_level(place, min(level + 1, top_level), wrap, filter, bottom, size, is_color)
      blend: mix(finer, coarser, detail - level)
    result: saturate(select(is_color, vec4(blend.rgb / blend.a, blend.a), blend))

  # One mipmap, filtered bilinearly.
  _image_level:
    inputs:
      place: vec2
      level: float
      wrap: { options: [repeat, mirror, clamp, border] }
      filter: { options: [linear, nearest] }
      bottom: float
      size: vec2
      is_color: flag
    nodes:
      shrink: round(exp2(level))
      extent: max(floor((size + 0.5) / shrink), 1)
      stacked: size.y - floor((size.y + 0.5) * 2 / shrink) + level - 1
      corner: vec2(0, bottom) + min(level, 1) * vec2(size.x, stacked)
      at: place * extent - 0.5
      low: floor(at)
      part: select(filter.nearest, floor(at - low + 0.5), at - low)
      both: vec4(low, low + 1)
      wrapped: both - extent.xyxy * floor((both + 0.5) / extent.xyxy)
      kept: clamp(select(wrap.repeat, wrapped, both), 0, extent.xyxy - 1)
      weight: vec4(1 - part, part) * select(wrap.border, 1 - min(abs(kept - both), 1), 1)
      index: kept + corner.xyxy
      lower: _image_texel(index.xy, is_color) * weight.x + _image_texel(index.zy, is_color) * weight.z
      upper: _image_texel(index.xw, is_color) * weight.x + _image_texel(index.zw, is_color) * weight.z
    result: lower * weight.y + upper * weight.w

  # Colour is multiplied by its alpha, so that what is transparent does not bleed into an edge.
  _image_texel:
    inputs: { index: vec2, is_color: flag }
    nodes:
      stored: _fetch(index.x, index.y)
    result: select(is_color, vec4(srgb_to_linear(stored.rgb) * stored.a, stored.a), stored)

  _fetch:
    inputs: { x: float, y: float }
