# A hero steps into one portal and out of another. `--blend plain` draws a streak between them.
name: teleport
duration: 1s
entities:
  - {name: near-portal, position: [-2, 0], shape: box, size: [0.15, 1.6], color: "#0072b2"}
  - {name: far-portal, position: [2, 0], shape: box, size: [0.15, 1.6], color: "#009e73"}
  - {name: hero, shape: circle, size: 0.8, color: "#e8590c"}
tracks:
  - kind: position
    target: hero
    keys:
      - {time: 0, value: [-4, 0]}
      - {time: 14f, value: [-2, 0]}
      - {time: 15f, value: [2, 0], teleport: true}
      - {time: 1, value: [4, 0]}
