with: &with { type: value, default: ~, doc: "Passed on as the function's third input, since a function sees only its inputs. Use a record for several values." }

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
      The function runs nine times for each layer, so let it give its `height`, position and id, and colour those after.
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
      mean: { type: value, default: ~, doc: "What the result fades to once cells are smaller than a pixel. Without it, such stamps shimmer." }
    examples:
      - scatter(circle, uv * 4, combine=add)
      - scatter(length, uv * 4, size=0.9, density=0.7, mean=0.5)

  # The stamp that trip `index` of `scatter` visits.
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
      local: rotate(site.offset, -turn) / radius
      id: saturate(site.id / saturate(density))
      covers: site.id < density && dot(site.offset, site.offset) < radius * radius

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
