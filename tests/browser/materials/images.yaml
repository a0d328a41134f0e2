description: Each way to wrap and filter an image, magnified and minified, from a file and embedded.
images:
  confetti: confetti.png
  greys:
    file: data:image/png;base64,iVBORw0KGgoAAAANSUhEUgAAAAUAAAACCAAAAAC1AUmBAAAAFElEQVQI12Ns0rpWeZSBV7X7oiAAHCwEYc/hKPsAAAAASUVORK5CYII=
    space: data
nodes:
  p: fract(uv * 2) * 2.3 - 0.61
  lower: select(uv.x < 0.5, confetti(p), confetti(p * p * 9, wrap=mirror))
  upper: select(uv.x < 0.5, confetti(p, wrap=border), greys(p, wrap=clamp, filter=nearest))
  both: select(uv.y < 0.5, lower, upper)
outputs:
  color: both.rgb * both.a
  height: greys(uv * 2).r * 0.05
