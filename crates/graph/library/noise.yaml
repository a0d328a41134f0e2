# Arguments that several ops share.
position: &p { type: any, doc: "The position, of 1 to 4 components. Features are about one unit across." }
seed: &seed { type: seed, default: 0, doc: Each seed gives an unrelated field. }
lattice: &lattice { options: [simplex, perlin, value], default: simplex, doc: The kind of noise. }
channels: &channels { type: int, min: 1, max: 4, default: 1, doc: The number of independent fields in the result. }
octaves: &octaves
  octaves:
    { type: int, min: 1, max: 32, options: [auto], default: 5, doc: "The number of layers. `auto` draws as many as a pixel can show, up to `max_octaves`." }
  lacunarity: { type: float, default: 2, doc: "The ratio of one octave's frequency to the one before, at most 16. Its sign is ignored." }
  gain: { type: float, default: 0.5, doc: "The ratio of their amplitudes, at most 16. Its sign is ignored." }
  basis:
    { type: basis, default: simplex, doc: "The noise to sum, or a function of a position. A function's `seed` input, if any, differs for each octave." }
  seed: *seed
  hurst: { type: float, default: ~, doc: Sets `gain` to `lacunarity` to the power of `-hurst`. }
  rotate: { type: float, default: 0, doc: Radians that each octave turns in xy. }
  normalize: { type: flag, default: true, doc: "If false, amplitudes start at 0.5 rather than sum to 1, and the stated range does not hold." }
  max_octaves: { type: int, min: 1, max: 32, default: 16, doc: The cap for `octaves=auto`. Exact queries use this many. }

functions:
  noise:
    doc: Smooth noise within [-1, 1].
    inputs: { p: *p, basis: *lattice, seed: *seed, channels: *channels }
    examples:
      - noise(uv * 4)
      - noise(uv.x * 9)
      - noise(position * 4, seed=7)
      - noise(vec4(position * 4, uv.x - uv.y))
      - noise(uv.x * 9, basis=perlin)
      - noise(uv * 4, basis=perlin, channels=2)
      - noise(position * 4, basis=perlin)
      - noise(vec4(position * 4, uv.x - uv.y), basis=perlin)
      - noise(uv.x * 9, basis=value)
      - noise(uv * 4, basis=value, seed=4294967295)
      - noise(position * 4, basis=value, channels=3)
      - noise(vec4(position * 4, uv.x - uv.y), basis=value)
      - noise(uv * 4, channels=4)

  fbm:
    doc: Octaves of noise over the sum of their amplitudes, within [-1, 1]. Octaves are offset and seeded apart.
    inputs: { p: *p, <<: *octaves, channels: *channels }
    examples:
      - fbm(uv * 3, octaves=6)
      - fbm(uv.x * 4, basis=value, normalize=false)
      - fbm(uv * 3, basis=perlin, lacunarity=2.1, rotate=0.5, hurst=0.8)
      - fbm(position * 3, octaves=3, gain=0.6, channels=3, seed=2)
      - fbm(vec4(position * 2, uv.x - uv.y), octaves=2)
      - fbm(uv * 2, octaves=auto, max_octaves=7)
      - fbm(uv * 9, octaves=3, basis=sin)

  turbulence:
    doc: As `fbm`, summing `abs(n)`; within [0, 1]. It has creases where the noise crosses zero.
    inputs: { p: *p, <<: *octaves, channels: *channels }
    examples:
      - turbulence(uv * 3)
      - turbulence(uv.x * 4, basis=value, octaves=3)
      - turbulence(position * 3, basis=perlin, octaves=3, channels=2)

  ridge:
    doc: >
      As `fbm`, summing `r = (1 - abs(n))^2 * w`; within [0, 1]. The weight `w` starts at 1, and then is
      `clamp(2 * r, 0, 1)` of the octave before (Musgrave's ridged multifractal).
    inputs:
      p: *p
      weighted: { type: flag, default: true, doc: "If false, `w` is always 1, and valleys are as rough as peaks." }
      <<: *octaves
      channels: *channels
    examples:
      - ridge(uv * 3)
      - ridge(uv * 3, weighted=false, basis=perlin, channels=2)
      - ridge(position * 3, basis=value, octaves=3)

  eroded:
    doc: >
      As `fbm`, but each octave is divided by `1 + damping * dot(s, s)`, where `s` sums the slopes of the octaves so
      far (after Inigo Quilez). Hillsides come out smooth, and crests and plains rough. Within [-1, 1].
    inputs:
      p: *p
      damping: { type: float, default: 1, doc: How strongly slopes are smoothed. At 0 this is `fbm`. }
      <<: *octaves
      basis: *lattice
    examples:
      - eroded(uv * 3, octaves=6)
      - eroded(uv.x * 3, basis=perlin, octaves=3)
      - eroded(position * 3, damping=0.5, basis=value, octaves=3)

  warp:
    doc: >
      A displaced position. Starting at `q = p`, each level sets `q = p + strength * fbm(q)`, with one channel for each
      component. Levels are seeded apart from each other and from a plain `fbm`.
    inputs:
      p: *p
      strength: { type: any, default: 1, doc: "How far it moves, in the units of `p`. A vector sets each axis." }
      levels: { type: int, min: 1, max: 8, default: 1, doc: How many times the displacement is fed back. }
      <<: *octaves
    examples:
      - fbm(warp(uv * 3, strength=0.4, octaves=3))
      - warp(uv.x * 3, basis=value, octaves=2)
      - warp(uv * 2, strength=[0.3, 0.1], levels=2, octaves=2)
      - warp(position * 2, basis=perlin, octaves=2)

  cellular:
    doc: >
      Distances to points that are scattered one to a cell (Worley noise). The result is a record: `f1` and `f2`, the
      distances to the nearest and second nearest point; `edge`, the distance to the border between them; `id`, a number
      in [0, 1) for the nearest point; and `center`, its position.
    inputs:
      p: { type: any, doc: "The position, a vec2 or a vec3." }
      jitter: { type: float, default: 1, doc: "From 0 for a regular grid to 1 for anywhere in the cell; clamped to that range." }
      metric: { options: [euclidean, manhattan, chebyshev], default: euclidean, doc: How distance is measured. }
      seed: *seed
    examples:
      - cellular(uv * 5).f1
      - vec3(cellular(uv * 5).f2, cellular(uv * 5).edge, cellular(uv * 5).id)
      - cellular(uv * 5, jitter=0.6, seed=3).center
      - vec3(cellular(uv * 5, metric=manhattan).f1, cellular(uv * 5, metric=manhattan).f2, cellular(uv * 5, metric=manhattan).edge)
      - vec3(cellular(uv * 5, metric=chebyshev).f1, cellular(uv * 5, metric=chebyshev).f2, cellular(uv * 5, metric=chebyshev).edge)
      - vec3(cellular(position * 5).f1, cellular(position * 5).f2, cellular(position * 5).edge)
      - vec4(cellular(position * 5).center, cellular(position * 5).id)
      - vec2(cellular(position * 5, metric=manhattan).f1, cellular(position * 5, metric=manhattan).edge)
      - vec2(cellular(position * 5, metric=chebyshev).f2, cellular(position * 5, metric=chebyshev).edge)

  hash:
    doc: One random number in [0, 1) for each integer cell.
    inputs: { p: { type: any, doc: "The position, of 1 to 4 components." }, seed: *seed }
    examples:
      - hash(uv * 8)
      - hash(uv.x * 8, seed=16777217)
      - hash(position * 8)
      - hash(vec4(position * 8, uv.x * 3))
