description: Solid marble. Its veins are sheets that run through the stone.
params:
  scale: { default: 1.1, min: 0.3, max: 4 }
  twist: { default: 1.3, min: 0, max: 4, doc: How far the veins bend. }
  stone: "#e6e3dc"
  vein: "#27303d"
nodes:
  p: position * scale
  bend: turbulence(p * 0.7, octaves=6) * twist
  band: sin((dot(p, vec3(0.7, 0.5, 0.3)) + bend) * tau)
  clear: pow(abs(band), 0.35)
outputs:
  color: mix(vein, stone, clear)
  roughness: mix(0.5, 0.2, clear)
  height: 0.002 * clear
