import: [hills.yaml]
images:
  confetti: confetti.png
params:
  scale: 3.0
  level: 1.0
  tint: "#ff0000"
outputs:
  color: tint * level * dim(1)
  height: hills(uv * scale + time)
  spots: confetti(uv).rgb
