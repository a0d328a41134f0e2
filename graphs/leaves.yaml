description: Fallen leaves. The stamp gives only an outline and its own coordinates; veins and colour are drawn once, on the leaf that wins.
tile: true
params:
  count: { default: 6, min: 2, max: 16, doc: Leaves across a tile. }
  season: { default: 0.5, min: 0, max: 1, doc: From green to brown. }
  seed: 0
functions:
  leaf:
    inputs: { q: vec2, id: float }
    nodes:
      side: abs(q.y - 0.3 * (fract(id * 17) - 0.5) * (1 - q.x * q.x))
      # An arch along the midrib, with small teeth, and a stalk behind it.
      blade: (q.x + 0.72) * (0.98 - q.x) * (0.6 - 0.2 * q.x) + 0.012 * sin(42 * q.x) - side
      stalk: min(0.025 - side, 0.95 - abs(q.x))
    result:
      height: smoothstep(0, 0.025, max(blade, stalk)) * (0.25 + fract(id * 29) + 0.5 * side + 0.12 * q.x)
      along: q.x
      side: side
      id: id
nodes:
  top: scatter(leaf, warp(uv * count, strength=0.05, octaves=2), size=0.95, size_jitter=0.35, layers=5, seed=seed)
  rib: waves((top.along - 1.1 * top.side) * 4.5, shape=triangle)
  vein: max(smoothstep(0.03, 0.008, top.side), 0.7 * smoothstep(0.16, 0.03, rib))
  blotch: fbm(vec3(uv * 20, top.id * 50), gain=0.7, seed=seed + 1)
  turned: top.id * 0.85 + season - 0.42 + 0.25 * blotch + 0.25 * top.side
  tint: palette(turned, colors=["#66742a", "#cfa22e", "#c46a1e", "#98301a", "#74492a", "#4a3020"])
  blade: mix(tint, "#d2ae62", 0.45 * vein) * (1 - 0.6 * smoothstep(0.35, 0.5, blotch))
outputs:
  # Leaves that lie deeper are damp and dark.
  color: mix("#241a12", blade, smoothstep(0, 1.1, top.height))
  roughness: 0.58 + 0.2 * blotch
  height: (0.12 * top.height + 0.008 * smoothstep(0, 0.8, rib)) / count + 0.0005 * blotch
