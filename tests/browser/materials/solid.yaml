description: The slice at z = 0 has the height of bumps.yaml.
nodes:
  hills: noise(position.xy * vec2(8, 5))
outputs:
  color: mix("#204080", "#f0c060", 0.5 + 0.5 * hills)
  height: hills * 0.02
