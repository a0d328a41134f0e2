description: Fallen leaves. The stamp gives only an outline and its own coordinates; veins and colour are drawn once, on the leaf that wins.
tile: true
params:
  count: { default: 7, min: 2, max: 16, doc: Leaves across a tile. }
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
      height: smoothstep(0, 0.02, max(blade, stalk)) * (0.25 + fract(id * 29) + 0.08 * side)
      along: q.x
      side: side
      rim: blade
      id: id
nodes:
  top: scatter(leaf, warp(uv * count, strength=0.05, octaves=3, seed=seed), size=0.95, size_jitter=0.4, layers=6, seed=seed)
  rib: waves((top.along - 1.3 * top.side + 0.6 * top.side * top.side) * 4.5, shape=triangle)
  vein: max(smoothstep(0.022, 0.004, top.side), 0.7 * smoothstep(0.12, 0.01, rib))
  blotch: fbm(vec3(uv * 22, top.id * 50), gain=0.8, seed=seed + 1)
  turned: top.id * 0.85 + season - 0.42 + 0.4 * blotch + 0.25 * smoothstep(0.12, 0, top.rim)
  tint: palette(turned, colors=["#66702c", "#c49a32", "#b86822", "#8c341c", "#7a5030", "#4a3020"])
  blade: mix(tint, "#c4a05c", 0.4 * vein) * (1 - 0.7 * smoothstep(0.28, 0.42, blotch))
outputs:
  # Leaves that lie deeper are damp and dark.
  color: mix("#2a1d12", blade, smoothstep(0, 1.15, top.height)) * (1 + 0.4 * blotch)
  roughness: 0.66 + 0.2 * blotch
  height: (0.11 * top.height + 0.08 * top.side + 0.005 * smoothstep(0, 0.8, rib)) / count + 0.001 * blotch
