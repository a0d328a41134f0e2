description: A turning world, for a sphere around the origin. Elevation and latitude decide between ocean, forest, desert and ice.
loop: 60
params:
  sea_level: { default: 0.04, min: -0.4, max: 0.4 }
  cloud_cover: { default: 0.45, min: 0, max: 1 }
  seed: 3
nodes:
  turned: rotate(position.xz, time * tau / 60)
  p: normalize(vec3(turned.x, position.y, turned.y))
  elevation: fbm(warp(p * 1.1, strength=0.25, octaves=2, seed=seed), octaves=8, gain=0.56, seed=seed) - sea_level
  land: smoothstep(0, 0.004, elevation)
  peaks: ridge(p * 7, seed=seed + 1) * smoothstep(0.02, 0.35, elevation)
  weather: fbm(p * 3, octaves=7, gain=0.7, seed=seed + 2)
  # Deserts lie in two belts, and away from the coast.
  dryness: 0.55 - 1.5 * abs(abs(p.y) - 0.35) + weather + elevation
  ground: mix(palette(dryness, colors=["#1f3d1c", "#3f5a28", "#8a7f4a", "#c4a46e"]), "#6e6052", peaks)
  sea: palette(elevation, colors=["#081f46", "#0d3566", "#1c6480"], at=[-0.25, -0.03, 0])
  ice: smoothstep(0.85, 0.92, abs(p.y) + 0.25 * weather + 0.5 * peaks * peaks)
  wind: warp(p * [2, 3.2, 2], strength=0.35, octaves=2, seed=seed + 3)
  puffs: fbm(p * 40, octaves=3, gain=0.7, seed=seed + 5)
  cloud: smoothstep(-0.05, 0.5, fbm(wind, gain=0.62, seed=seed + 4) + 0.3 * puffs + cloud_cover - 0.5)
outputs:
  color: mix(mix(sea, ground, land), "#eef1f5", max(ice, cloud))
  roughness: mix(0.48, 0.9, max(land, cloud))
  height: 0.006 * peaks * (1 - cloud) + 0.0012 * cloud
