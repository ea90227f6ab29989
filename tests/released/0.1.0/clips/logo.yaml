name: logo
duration: 1s
view: [8, 4.5]
entities:
  - {name: mark, shape: diamond, size: 2, color: "#0072b2"}
tracks:
  - kind: rotation
    target: mark
    keys: [{time: 0, value: 0, curve: ease-in-out}, {time: 1, value: 135}]
  - kind: audio
    name: chime
    keys: [{time: 0}]
