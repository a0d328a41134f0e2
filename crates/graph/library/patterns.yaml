# Arguments that several ops share.
seed: &seed { type: seed, default: 0, doc: Each seed gives other ids. }

# Every pattern keeps its coordinates `sharp`, and fades what is drawn to the moments of one cell.
functions:
  checker:
    doc: 0 or 1 by the parity of the integer cell, in 1 to 4 dimensions. The cell at the origin is 0.
    inputs: { p: any }
    examples:
      - checker(uv * 8)
      - checker(uv.x * 8)
      - checker(position * 8)
      - checker(vec4(position * 8, uv.x * 3))

  stripes:
    doc: 1 in the first part of each unit of `x`, and 0 in the rest.
    inputs:
      x: { type: any, doc: The coordinate across the stripes. }
      width: { type: any, default: 0.5, doc: The part that is 1. }
    result: 1 - step(width, fract(x))
    examples:
      - stripes(uv.x * 8, width=0.3)
      - stripes(uv * 5)

  waves:
    doc: A wave within [0, 1] that starts at 0 and repeats in each unit of `x`.
    inputs:
      x: { type: any, doc: The coordinate across the waves. Give it a `length` for rings. }
      shape: { options: [sine, triangle, saw], default: sine, doc: The profile. }
    result: select(shape.sine, 0.5 - 0.5 * cos(tau * x), select(shape.saw, fract(x), mirror(x * 2)))
    examples:
      - waves(uv.x * 5)
      - waves(uv * 5, shape=triangle)
      - waves(length(uv) * 5, shape=saw)

  tiles:
    doc: >
      A grid of cells. The result is a record: `id`, a number in [0, 1) for the cell; `cell`, its whole coordinates, for
      a `hash` of your own; `local`, the position from its middle, within [-0.5, 0.5]; and `edge`, the distance to its
      border, in heights of a cell.
    inputs:
      p: { type: vec2, doc: "The position, in cells." }
      aspect: { type: float, default: 1, doc: "A cell's width over its height as drawn, so that joints are equally wide both ways." }
      seed: *seed
    nodes:
      local: sharp(fract(p) - 0.5)
      margin: abs(0.5 - abs(local)) * [abs(aspect), 1]
    result:
      id: hash(p, seed)
      cell: floor(p)
      local: local
      edge: fade_edge(min(margin.x, margin.y), p * [aspect, 1], aspect)
    examples:
      - vec4(tiles(uv * 5).local, tiles(uv * 5).edge, tiles(uv * 5).id)
      - vec3(tiles(uv * [3, 6], aspect=2).cell, tiles(uv * [3, 6], aspect=2).edge)

  bricks:
    doc: As `tiles`, with every other row shifted. A tiling material gets even counts of them.
    inputs:
      p: { type: vec2, doc: "The position, in bricks: `uv * [4, 12]` has 12 rows of 4, whose aspect is 3." }
      aspect: { type: float, default: 2, doc: A brick's length over its height as drawn. }
      offset: { type: float, default: 0.5, doc: "The shift, in lengths of a brick." }
      seed: *seed
    result: _shifted_rows(_every_other_row, p, offset, aspect, seed)
    examples:
      - vec4(bricks(uv * [4, 8]).local, bricks(uv * [4, 8]).edge, bricks(uv * [4, 8]).id)
      - bricks(uv * [2, 6], aspect=3, offset=0.25).cell

  planks:
    doc: As `tiles`, with each row shifted at random.
    inputs:
      p: { type: vec2, doc: "The position, in planks: `uv * [1, 8]` has 8 rows of 1, whose aspect is 8." }
      aspect: { type: float, default: 8, doc: A plank's length over its width as drawn. }
      seed: *seed
    result: _shifted_rows(hash, p, seed + 1, aspect, seed)
    examples:
      - vec4(planks(uv * [1, 8]).local, planks(uv * [1, 8]).edge, planks(uv * [1, 8]).id)

  _every_other_row:
    inputs: { y: float, offset: float }
    result: fract(floor(y) / 2) * 2 * offset

  # `tiles`, with each row moved along by `shift(p.y, with)`.
  _shifted_rows:
    inputs: { shift: function, p: vec2, with: value, aspect: float, seed: seed }
    nodes:
      here: tiles(p + [sharp(shift(p.y, with)), 0], aspect, seed)
      across: _across(p, sharp(here.edge))
      beyond: hash(across.p + [shift(across.p.y, with), 0], seed)
    result:
      id: fade(_border(here.id, beyond, across.share), p, 0.5, 0.289, size=3)
      cell: here.cell
      local: here.local
      edge: here.edge

  herringbone:
    doc: >
      Planks that meet at right angles; rotate `p` by `pi / 4` for a parquet. The result is a record as for `tiles`, in
      which `local.x` runs along the plank, and `upright` is 1 for the planks that run along `p.y`.
    inputs:
      p: { type: vec2, doc: "The position, in widths of a plank. The pattern repeats after `2 * aspect` of them." }
      aspect: { type: int, min: 1, max: 64, default: 4, doc: A plank's length over its width. }
      seed: *seed
    nodes:
      here: _herringbone_cell(p, aspect, seed)
      across: _across(p, here.edge)
      beyond: _herringbone_cell(across.p, aspect, seed)
    result:
      id: fade(_border(here.id, beyond.id, across.share), p / sqrt(aspect), 0.5, 0.289, size=2.4)
      cell: here.cell
      local: here.local
      edge: fade_edge(here.edge, p, aspect)
      upright: fade(_border(here.upright, beyond.upright, across.share), p / aspect, 0.5, 0.5)
    examples:
      - vec4(herringbone(uv * 16).local, herringbone(uv * 16).edge, herringbone(uv * 16).id)
      - vec3(herringbone(uv * 12, aspect=3).cell, herringbone(uv * 12, aspect=3).upright)

  _herringbone_cell:
    inputs: { p: vec2, aspect: int, seed: seed }
    nodes:
      period: 2 * aspect
      repeats: p / period
      within: sharp(fract(repeats)) * period
      square: floor(within)
      diagonal: floor(mod(square.x - square.y + 0.5, period))
      upright: sharp(step(aspect - 0.5, diagonal))
      corner: square - mix([diagonal, 0], [0, period - 1 - diagonal], upright)
      offset: mix(within - corner, (within - corner).yx, upright)
      local: saturate(offset / [aspect, 1]) - 0.5
      margin: abs(0.5 - abs(local)) * [aspect, 1]
      cell: floor(repeats) * period + corner
    result:
      id: hash(cell, seed)
      cell: cell
      local: local
      edge: min(margin.x, margin.y)
      upright: upright

  hexagons:
    doc: >
      A honeycomb with its corners up. The result is a record as for `tiles`, with `local` and `edge` in the units of
      `p`.
    inputs:
      p: { type: vec2, doc: "The position. A hexagon is one unit from side to side, and two rows are `sqrt(3)` high." }
      seed: *seed
    nodes:
      here: _hexagons_cell(p, seed)
      across: _across(p, here.edge)
      beyond: _hexagons_cell(across.p, seed)
    result:
      id: fade(_border(here.id, beyond.id, across.share), p, 0.5, 0.289, size=2.4)
      cell: here.cell
      local: here.local
      edge: fade_edge(here.edge, p, 1)
    examples:
      - vec4(hexagons(uv * 5).local, hexagons(uv * 5).edge, hexagons(uv * 5).id)
      - hexagons(uv * 5).cell

  _hexagons_cell:
    inputs: { p: vec2, seed: seed }
    nodes:
      size: [1, 1.7320508075688772]
      grid: p / size
      # The centres are those of a rectangular grid, and its corners.
      from_center: abs(sharp(fract(grid)) - 0.5) * size
      shift: sharp(0.5 * step(0.5, dot(from_center, size / 2)))
      local: (sharp(fract(grid + shift)) - 0.5) * size
      reach: max(abs(local.x), dot(abs(local), size / 2))
      cell: (floor(grid + shift) - shift) * 2
    result:
      id: hash(cell, seed)
      cell: cell
      local: local
      edge: 0.5 - reach

  weave:
    doc: >
      Woven threads. The result is a record: `upright`, 1 where the thread along `p.y` is on top; `id`, a number in
      [0, 1) for the top thread; `local`, within [-0.5, 0.5] along (`x`) and across (`y`) its visible stretch; `edge`,
      the distance to the border of that stretch; and `height`, its bulge within [0, 1].
    inputs:
      p: { type: vec2, doc: "The position, in threads." }
      over: { type: int, min: 1, max: 16, default: 1, doc: "How many threads an upright one passes over: 2 for carbon twill, 3 for denim." }
      under: { type: int, min: 1, max: 16, default: 1, doc: "How many it then passes under: 2 for carbon twill, 1 for denim." }
      seed: *seed
    nodes:
      here: _weave_cell(p, over, under, seed)
      across: _across(p, here.edge)
      beyond: _weave_cell(across.p, over, under, seed)
      squared: 4 * here.local * here.local
      part: over / (over + under)
    result:
      upright: fade(_border(here.upright, beyond.upright, across.share), p / (over + under), part, sqrt(part * (1 - part)), size=0.8)
      id: fade(_border(here.id, beyond.id, across.share), p, 0.5, 0.289, size=3)
      local: here.local
      edge: fade_edge(here.edge, p, (over + under) / 2)
      height: fade((1 - squared.y) * (1 - squared.x * squared.x), p, 0.533, 0.308, slope=2.2)
    examples:
      - vec4(weave(uv * 8).local, weave(uv * 8).edge, weave(uv * 8).id)
      - vec2(weave(uv * 8, over=3).upright, weave(uv * 8, over=2, under=2).height)

  _weave_cell:
    inputs: { p: vec2, over: int, under: int, seed: seed }
    nodes:
      period: over + under
      repeats: p / period
      within: sharp(fract(repeats)) * period
      square: floor(within)
      rest: within - square
      diagonal: floor(mod(square.x - square.y + 0.5, period))
      upright: sharp(float(diagonal < over - 0.5))
      on_level: vec2((diagonal - over + rest.x) / under, rest.y)
      on_upright: vec2((over - 1 - diagonal + rest.y) / over, rest.x)
      local: saturate(mix(on_level, on_upright, upright)) - 0.5
      margin: abs(0.5 - abs(local)) * [mix(under, over, upright), 1]
      thread: floor(repeats) * period + square
    result:
      upright: upright
      id: select(upright > 0.5, hash(thread.x, seed + 1), hash(thread.y, seed))
      local: local
      edge: min(margin.x, margin.y)

  dots:
    doc: >
      One disc in each cell. The result is a record: `mask`, 1 inside the disc; `edge`, the distance to its rim; `local`,
      the position from its centre; and `id` and `cell` as for `tiles`.
    inputs:
      p: { type: vec2, doc: "The position, in cells." }
      radius: { type: float, default: 0.3, doc: From 0 to 0.5. }
      jitter: { type: float, default: 0, doc: From 0 for a grid to 1 for anywhere that the disc fits in its cell. }
      seed: *seed
    nodes:
      size: clamp(radius, 0, 0.5)
      random: sharp([hash(p, seed + 1), hash(p, seed + 2)])
      local: sharp(fract(p)) - 0.5 - (random - 0.5) * saturate(jitter) * (1 - 2 * size)
      reach: length(local)
      cover: pi * size * size
      # A blurred rim adds more outside than it takes inside, unless the cell cuts it off.
      rim: sqrt(size * size - 0.55 * max(0.43 - size, 0) * footprint(p) * footprint(p))
    result:
      mask: fade(step(reach, rim), p, cover, sqrt(cover * (1 - cover)), slope=0, size=1.5)
      edge: fade(abs(reach - size), p, sqrt(0.011 + 0.82 * (0.4 - size) * (0.4 - size)), 0.11)
      local: local
      id: hash(p, seed)
      cell: floor(p)
    examples:
      - vec4(dots(uv * 5).local, dots(uv * 5).edge, dots(uv * 5).mask)
      - vec3(dots(uv * 5, radius=0.2, jitter=1).mask, dots(uv * 5).id, dots(uv * 5).cell.x)

  truchet:
    doc: >
      Winding paths, from square tiles that are flipped at random. The result is a record as for `tiles`, in which `edge`
      is the distance to the tile's path.
    inputs:
      p: { type: vec2, doc: "The position, in tiles." }
      style: { options: [arcs, diagonals], default: arcs, doc: "Two quarter circles in each tile, or one diagonal for a maze." }
      seed: *seed
    nodes:
      flip: sharp(1 - 2 * step(0.5, hash(p, seed + 1)))
      local: (sharp(fract(p)) - 0.5) * [flip, 1]
      arcs: min(length(local - 0.5), length(local + 0.5)) - 0.5
      diagonals: (local.x + local.y) * sqrt(0.5)
    result:
      id: hash(p, seed)
      cell: floor(p)
      local: local
      edge: select(style.arcs, _fade_distance(arcs, p, 0.172, 0.159, 0.113, 1), _fade_distance(diagonals, p, 0.236, 0.207, 0.167, 1))
    examples:
      - vec4(truchet(uv * 5).local, truchet(uv * 5).edge, truchet(uv * 5).id)
      - vec3(truchet(uv * 5, style=diagonals).edge, truchet(uv * 5).cell)
