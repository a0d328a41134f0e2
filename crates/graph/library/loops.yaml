with: &with { type: value, default: ~, doc: "Passed on as the function's third input, since a function sees only its inputs. Use a record for several values." }
combine: &combine { options: [max, add] }

functions:
  repeat:
    doc: >
      A loop. Starting from `start`, it sets `state = step(state, index, with)` for each `index` from 0, and gives the
      last state. To tile, keep positions in `with` rather than in the state.
    inputs:
      step: { type: function, doc: "It may leave out `index` if there is no `with`." }
      count: { type: int, min: 1, max: 256, doc: The number of steps. }
      start: { type: value, doc: "A float, a vector or a record of them. Each step must give the same." }
      with: *with
    examples:
      - repeat(cos, 4, uv * 3)
      - repeat(rotate, 3, uv)
      - repeat(smooth_min, 3, uv * 2, with=0.5)

  scatter:
    doc: >
      A function stamped at random places, one or more to a cell, with overlap. Where there is no stamp the result is 0.
      From afar it fades to its mean, which is estimated from the function. Of a record, only `height` is computed for
      every stamp nearby; the other fields are computed for the one that shows.
    inputs:
      stamp:
        type: function
        doc: >
          Called as `stamp(local, id, with)`, with a position in the unit disc and a number in [0, 1). It should fall to
          0 within the disc, where it is cut off. It may leave out `id` if there is no `with`.
      p: { type: vec2, doc: "The position, in cells." }
      size: { type: float, default: 0.6, doc: "The radius of the largest stamp, at most 1." }
      size_jitter: { type: float, default: 0.5, doc: How much of that a stamp may lack. }
      angle: { type: float, default: 0, doc: Radians that every stamp turns. }
      angle_jitter: { type: float, default: 1, doc: The part of a whole turn over which angles spread. }
      jitter: { type: float, default: 1, doc: From 0 for a grid to 1 for anywhere in the cell. }
      density: { type: float, default: 1, doc: The share of the stamps that is kept. }
      layers: { type: int, min: 1, max: 8, default: 1, doc: Stamps in each cell. }
      combine: { options: [max, add], default: max, doc: "How overlaps combine. Of two records, `max` keeps the one with the greater `height`." }
      seed: { type: seed, default: 0, doc: Each seed gives other places. }
      with: *with
    examples:
      - scatter(circle, uv * 4, combine=add)
      - scatter(length, uv * 4, size=0.9, density=0.7)
      - scatter(smooth_min, uv * 4, with=uv.x)
      - vec2(scatter(weave, uv * 4).height, scatter(weave, uv * 4).local.x)

  # The stamp that trip `index` of `scatter` visits. `axis` is its x axis, over its radius.
  _stamp_site:
    inputs: { p: vec2, size: float, size_jitter: float, angle: float, angle_jitter: float, jitter: float, density: float, seed: seed, index: float }
    nodes:
      layer: floor((index + 0.5) / 9)
      site: _cell_site(p, index - 9 * layer, layer, 3, jitter, seed)
      # The later digits of one hash serve as two more.
      random: sharp(fract(site.id * [256, 65536]))
      radius: saturate(size) * (1 - saturate(size_jitter) * random.x)
      turn: angle + (random.y - 0.5) * angle_jitter * tau
    result:
      offset: site.offset
      axis: sharp(vec2(cos(turn), sin(turn))) / max(radius, 1e-6)
      id: saturate(site.id / saturate(density))
      is_kept: site.id < density && radius > 1e-6

  _stamp_place:
    inputs: { site: value, shift: vec2 }
    result:
      local: vec2(dot(site.offset + shift, site.axis), dot(site.offset + shift, [-site.axis.y, site.axis.x]))
      covers: site.is_kept && dot(site.offset + shift, site.offset + shift) * dot(site.axis, site.axis) < 1

  # The width of a pixel, in cells, at which only the mean is left.
  _stamp_blur:
    inputs: { size: float, size_jitter: float }
    result: 0.3 + 2.4 * saturate(size) * (1 - saturate(size_jitter) / 2)

  # Points spread evenly over the unit disc, as in a sunflower, with ids spread evenly too.
  _stamp_probe:
    inputs: { index: float, count: float }
    result:
      local: sqrt((index + 0.5) / count) * [cos(2.399963 * index), sin(2.399963 * index)]
      id: fract(0.5 + 0.7548777 * index)

  # Means over the disc, of the parts that rise above the ground.
  _tally:
    inputs: { combine: *combine, so_far: value, value: any, height: any, count: float }
    nodes:
      weight: select(combine.add, 1, max(sign(height), 0)) / count
    result:
      shown: so_far.shown + weight
      height: so_far.height + weight * height
      height_squared: so_far.height_squared + weight * height * height
      value: so_far.value + weight * value
      value_squared: so_far.value_squared + weight * value * value
      product: so_far.product + weight * value * height
      low: min(so_far.low, select(weight > 0, value, 0))
      high: max(so_far.high, select(weight > 0, value, 0))

  # A sum of stamps follows Campbell's theorem. The winner among several stands out from the mean stamp by as much as
  # the highest of that many even draws, and its other fields follow by regression on its height.
  _scatter_moments:
    inputs: { size: float, size_jitter: float, jitter: float, density: float, layers: float, combine: *combine, tally: value }
    nodes:
      lack: saturate(size_jitter)
      disc: pi * saturate(size) * saturate(size) * (1 - lack + lack * lack / 3)
      area: disc * tally.shown
      stamps: layers * saturate(density)
      # A point is within reach of about this many cells, each of which has one stamp in a layer.
      cells: max(area + saturate(jitter) * (saturate(jitter) + 0.5 * sqrt(area)), 1)
      cover: 1 - pow(max(1 - saturate(density) * area / cells, 1e-6), cells * layers)
      rivals: max(stamps * area / max(cover, 1e-6), 1)
      lead: sqrt(3) * (rivals - 1) / (rivals + 0.75)
      height: tally.height / tally.shown
      value: tally.value / tally.shown
      bias: lead * (tally.product / tally.shown - value * height) / sqrt(max(tally.height_squared / tally.shown - height * height, 1e-12))
      top: clamp(value + bias, tally.low, tally.high)
      spread: max(tally.value_squared / tally.shown - value * value - bias * bias / 3, 0)
      deviation: sqrt(select(combine.add, stamps * disc * tally.value_squared, cover * (spread + (1 - cover) * top * top)))
    result:
      mean: select(combine.add, stamps * disc * clamp(value, tally.low, tally.high), saturate(cover) * top)
      deviation: deviation
      slope: 4 * deviation / max(size, 0.05)

  # The random point of one cell in the square of `side` by `side` around `p`, and `p` as seen from it.
  _cell_site:
    inputs: { p: vec2, index: float, layer: float, side: float, jitter: float, seed: seed }
    nodes:
      row: floor((index + 0.5) / side)
      neighbour: vec2(index - row * side, row) - (side - 1) / 2
      cell: floor(p) + neighbour
      place: sharp(fract(hash(vec3(cell, 2 * layer), seed) * [1, 4096]))
    result:
      offset: sharp(fract(p)) - 0.5 - neighbour - (place - 0.5) * saturate(jitter)
      id: sharp(hash(vec3(cell, 2 * layer + 1), seed))
