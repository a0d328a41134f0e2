description: Oak floorboards. Each board is a slice through its own log, which gives cathedral arches near the heart and straight grain beyond.
tile: true
params:
  boards: { default: 9, min: 4, max: 16, doc: Rows of boards in a tile. }
  light: "#c9a070"
  dark: "#6f4927"
  gloss: { default: 0.55, min: 0, max: 1 }
  seed: 0
nodes:
  board: planks(uv * vec2(2, boards), aspect=boards / 2, seed=seed)
  # The board's id moves its noises to another place along z.
  p: vec3(board.local, board.id * 50)
  fibre: fbm(p * [3, 24, 1], octaves=3, gain=0.7, seed=seed)
  across: board.local.y + 0.9 * (fract(board.id * 13) - 0.5) + 0.1 * noise(p * [2, 1, 1], seed=seed)
  deep: 0.3 + 0.35 * board.local.x * sign(board.id - 0.5) + 0.06 * fbm(p * [3, 2, 1], octaves=3, seed=seed + 1)
  radius: length(vec2(across, deep))
  ring: fract(radius * 12 + 0.7 * noise(radius * 6 + p.z) + 0.3 * fibre)
  earlywood: smoothstep(0, 0.1, ring) * smoothstep(0.7, 0.1, ring)
  pore: smoothstep(0.1, 0.6, noise(p * [32, 60, 1], seed=seed + 2)) * (0.25 + 0.75 * earlywood)
  tone: 0.5 * fract(board.id * 7) + 0.35 * earlywood + 0.3 * fibre + 0.35 * pore
  gap: smoothstep(0.022, 0.004, board.edge)
outputs:
  color: palette(tone, colors=[light, dark], space=oklab) * (1 - 0.85 * gap)
  roughness: mix(0.7, 0.2, gloss) + 0.15 * pore + 0.1 * gap
  height: -0.0012 * gap - 0.00012 * pore
