description: Wind-packed snow. Soft drifts carry carved ledges and a crumbly crust, and a few crystals are smooth enough to glint.
tile: true
params:
  drifts: { default: 0.02, min: 0, max: 0.08, doc: Their height. }
  wind: { default: 0.5, min: 0, max: 1, doc: How deeply the ledges are carved. }
  seed: 0
nodes:
  drift: fbm(uv * [2, 3], octaves=3, gain=0.35, seed=seed)
  ledge: terrace(fbm(uv * [2, 3], octaves=4, gain=0.4, seed=seed + 1), 3, softness=0.55)
  crumb: fbm(uv * 60, octaves=3, gain=0.7, seed=seed + 2)
  crystal: cellular(uv * 170, seed=seed + 3)
  glint: step(0.95, crystal.id) * smoothstep(0.5, 0.3, crystal.f1)
  # Light that travels through snow comes out blue, most of all in the hollows.
  hollow: smoothstep(0.6, -0.7, drift + 0.5 * ledge + 0.5 * crumb)
outputs:
  color: mix("#eaf0fa", "#d8e5f7", hollow) + 0.04 * glint
  roughness: 0.7 - 0.5 * glint
  height: drifts * drift + 0.014 * wind * ledge + 0.0009 * crumb
