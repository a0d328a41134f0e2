description: Polished terrazzo. One stamp, a polygon with random sides, is scattered at three sizes in pale cement.
tile: true
params:
  chips: { default: 9, min: 3, max: 20, doc: Large chips across a tile. }
  cement: "#d3ccbe"
  polish: { default: 0.85, min: 0, max: 1 }
  seed: 0
functions:
  chip:
    doc: A shard cut by three pairs of lines. The `height` only decides which of two shards shows.
    inputs: { q: vec2, id: float }
    nodes:
      cuts: vec3(q.x + 0.3 * q.y, 0.75 * q.y - 0.7 * q.x, -0.95 * q.y - 0.3 * q.x)
      inset: min(0.25 + 0.35 * fract(id * [7, 31, 73]) - cuts, 0.65 + cuts)
      inside: smoothstep(0, 0.03, min(min(inset.x, inset.y), inset.z))
      # Choosing the colour here lets `scatter` find its mean, which is what shows from afar.
      stone: palette(id, colors=["#2c2f31", "#55705f", "#a9a8a0", "#f4f1ea", "#d2b07c", "#b56b50", "#844d39"])
    result: { height: inside * (1 + id), inside: inside, color: inside * stone, id: id }
  lay:
    inputs: { under: color, p: vec2, seed: seed }
    nodes:
      shard: scatter(chip, p, size=0.9, size_jitter=0.55, jitter=0.7, seed=seed)
    result: under * (1 - shard.inside) + shard.color * (0.85 + 0.45 * fbm(p * 3 + shard.id * 40, octaves=4, gain=0.8))
nodes:
  p: warp(uv * chips, strength=0.025, octaves=3, gain=0.8, seed=seed)
  sand: noise(uv * 240, seed=seed)
  small: lay(cement * (0.95 + 0.18 * sand), p * 6, seed + 1)
  medium: lay(mix(cement, small, 0.75), p * 2.5, seed + 2)
  haze: fbm(uv * 4, gain=0.7, seed=seed + 4)
outputs:
  color: lay(medium, p, seed + 3)
  roughness: mix(0.6, 0.09, polish) + 0.08 * haze
  height: 0.0001 * haze
