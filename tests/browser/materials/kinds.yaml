name: "kinds `${1}` </script>"
description: One parameter of each kind, under names that need escaping.
loop: 4
params:
  seed: 1
  filter: { default: true, doc: "*/ `${2}` \\" }
  shift: [0, 0]
  tint1: "#ffffff"
outputs:
  color: tint1 * select(filter, 1, 0.25) * (0.5 + 0.25 * noise(uv * 6 + shift, seed=seed) + 0.25 * sin(time * tau / 4))
