# A compass heading that wraps from 360 to 0 on each lap. `--blend plain` turns it the long way round.
name: needle
duration: 1s
loop: loop
entities:
  - {name: dial, shape: circle, size: 2.2, color: "#d5dae1"}
  - {name: pivot, shape: none}
  - {name: needle, parent: pivot, position: [0, 0.5], shape: triangle, size: [0.25, 1], color: "#d55e00"}
tracks:
  - kind: angle
    name: heading
    keys: [{time: 0, value: 0}, {time: 1, value: 360}]
  - kind: rotation
    target: pivot
    keys: [{time: 0, value: 0}, {time: 1, value: -360}]
