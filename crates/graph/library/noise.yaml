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

series: &series
  octaves: { type: int, min: 1, max: 32, default: 5, doc: The number of layers. }
  lacunarity: { type: float, default: 2, doc: "As for `fbm`." }
  gain: { type: float, default: 0.5, doc: "As for `fbm`." }
  seed: *seed
jitter: &jitter { type: float, default: 1, doc: "From 0 for a regular grid to 1 for anywhere in the cell; clamped to that range." }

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

  billow:
    doc: "`turbulence` stretched over [-1, 1]: round puffs with creases between them."
    inputs: { p: *p, <<: *octaves, channels: *channels }
    examples:
      - billow(uv * 3, octaves=3)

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

  hybrid:
    doc: >
      As `fbm`, summing `h = (n + 1) / 2 * w`; within [0, 1]. The weight `w` starts at 1, and then is `min(2 * h, 1)` of
      the octave before, so lowlands are smooth and highlands rough (after Musgrave's hybrid multifractal).
    inputs: { p: *p, <<: *series, basis: *lattice }
    result: saturate(_octaves(_hybrid_octave, p, octaves, lacunarity, gain, seed, {basis=basis}))
    examples:
      - hybrid(uv * 3, octaves=3)

  _hybrid_octave:
    inputs: { p: any, seed: seed, weight: float, with: value }
    nodes:
      height: (noise(p, with.basis, seed) * 0.5 + 0.5) * weight
    # This is `min(2 * height, 1)`, spelt with the `abs` whose mean the filter knows.
    result: { value: height, weight: height + 0.5 - abs(height - 0.5) }

  ping_pong:
    doc: As `fbm`, with each octave folded back at -1 and 1 after it is amplified, which draws contour lines. Within [-1, 1].
    inputs:
      p: *p
      strength: { type: float, default: 3, doc: The amplification. Up to 1 nothing folds. }
      <<: *series
      basis: *lattice
    result: clamp(_octaves(_folded_octave, p, octaves, lacunarity, gain, seed, {basis=basis, strength=strength}), -1, 1)
    examples:
      - ping_pong(uv * 3, octaves=2)

  _folded_octave:
    inputs: { p: any, seed: seed, weight: float, with: value }
    nodes:
      folded: sharp(mirror(noise(p, with.basis, seed) * with.strength * 0.5 + 0.5)) * 2 - 1
    result:
      value: fade(folded, p, 0, 0.577, size=1.5 / max(abs(with.strength), 2))
      weight: 1

  # The weighted mean of `term(p, seed, weight, with).value` over octaves. A term gives the next one's `weight`.
  _octaves:
    inputs: { term: function, p: any, count: int, lacunarity: float, gain: float, seed: seed, with: value }
    nodes:
      last:
        op: repeat
        step: _next_octave
        count: count
        start: { sum: 0, total: 0, frequency: 1, amplitude: 1, weight: 1 }
        with: { term: term, p: p, ratios: "min(abs([lacunarity, gain]), 16)", seed: seed, rest: with }
    result: last.sum / last.total

  _next_octave:
    inputs: { state: value, index: float, with: value }
    nodes:
      # The shift keeps the cells of different octaves from lining up.
      octave: _call(with.term, with.p * state.frequency + index * 0.37, with.seed + index * 7919, state.weight, with.rest)
    result:
      sum: state.sum + state.amplitude * octave.value
      total: state.total + state.amplitude
      frequency: state.frequency * with.ratios.x
      amplitude: state.amplitude * with.ratios.y
      weight: octave.weight

  _call:
    inputs: { term: function, p: any, seed: seed, weight: float, with: value }
    result: term(p, seed, weight, with)

  gabor:
    doc: >
      Noise with a direction and one wavelength, within [-1, 1]: a sum of patches of waves (after Lagae and others). It
      suits ripples, grain and hair. The angle and the frequency may vary from place to place, and it still tiles.
    inputs:
      p: { type: vec2, doc: The position. A patch is two units across. }
      frequency: { type: float, default: 2, doc: Waves in each unit. More give longer and more regular crests. }
      angle: { type: float, default: 0, doc: "The direction across the crests, in radians from the x axis." }
      spread: { type: float, default: 0, doc: From 0 for one direction to 1 for all. }
      seed: *seed
    nodes:
      sum: >
        scatter(_wave_patch, p, size=1, size_jitter=0, angle=angle, angle_jitter=spread / 2, layers=2, combine=add,
        seed=seed, with=frequency)
      waves: max(abs(frequency), 0.8)
    result: fade(clamp(sharp(sum) * 0.44, -1, 1), p, 0, 0.35, slope=2.2 * waves, size=1.1 / waves)
    examples:
      - gabor(uv * 3, angle=uv.y, spread=0.2)

  _wave_patch:
    inputs: { local: vec2, id: float, frequency: float }
    nodes:
      window: max(1 - dot(local, local), 0)
    result: window * window * sin(tau * (frequency * local.x + id))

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
      jitter: *jitter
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

  smooth_cellular:
    doc: >
      Cells with no creases between them. The result is a record: `f1`, a smooth minimum of the distances to the points;
      and `id`, their numbers blended by nearness. The points are not those of `cellular`.
    inputs:
      p: { type: vec2, doc: The position. }
      smoothness: { type: float, default: 0.1, doc: "The distance over which cells blend, clamped to [0.02, 0.25]." }
      jitter: *jitter
      seed: *seed
    nodes:
      blend: clamp(smoothness, 0.02, 0.25)
      sums: sharp(repeat(_nearness, 25, [0, 0], with={p=p, blend=blend, jitter=jitter, seed=seed}))
      # The sum can be 1e-30, where the slope of `log` is capped as at a cusp, so it is scaled up first.
      nearest: 1.2 - blend * log(sums.x * exp(1.2 / blend))
      mean: 0.383 + 0.045 * saturate(jitter) - 2.4 * blend * blend
    result:
      f1: fade(clamp(nearest, -0.6, 1.5), p, mean, 0.16, size=1.5)
      id: fade(saturate(sums.y / sums.x), p, 0.5, 0.289 - 0.45 * blend, size=2.2)
    examples:
      - vec2(smooth_cellular(uv * 4).f1, smooth_cellular(uv * 4).id)

  _nearness:
    inputs: { sums: vec2, index: float, with: value }
    nodes:
      site: _cell_site(with.p, index, 0, 5, with.jitter, with.seed)
      reach: length(site.offset)
      # A point has no weight left when its cell leaves the 5 by 5 that are visited.
      weight: exp(-reach / with.blend) * smoothstep(2, 1.5, reach)
    result: sums + weight * [1, site.id]

  cellular_fbm:
    doc: Octaves of one field of `cellular`, over the sum of their amplitudes.
    inputs:
      p: { type: any, doc: "The position, a vec2 or a vec3." }
      field: { options: [f1, f2, edge, id], default: f1, doc: The field to sum. }
      <<: *series
      jitter: *jitter
    result: _octaves(_cell_octave, p, octaves, lacunarity, gain, seed, {field=field, jitter=jitter})
    examples:
      - vec2(cellular_fbm(uv * 3, octaves=2), cellular_fbm(uv * 3, field=edge, octaves=2))
      - vec2(cellular_fbm(uv * 3, field=f2, octaves=2), cellular_fbm(position * 3, field=id, octaves=2))

  _cell_octave:
    inputs: { p: any, seed: seed, weight: float, with: value }
    nodes:
      cells: cellular(p, with.jitter, seed=seed)
    result:
      value: select(with.field.f1, cells.f1, select(with.field.f2, cells.f2, select(with.field.edge, cells.edge, cells.id)))
      weight: 1

  hash:
    doc: One random number in [0, 1) for each integer cell.
    inputs: { p: { type: any, doc: "The position, of 1 to 4 components." }, seed: *seed }
    examples:
      - hash(uv * 8)
      - hash(uv.x * 8, seed=16777217)
      - hash(position * 8)
      - hash(vec4(position * 8, uv.x * 3))
