# A crate is handed from the dock to a ship, and stays where it is in the world.
# `--blend plain` blends its local position across the change of parent, and draws a streak.
name: reparent
duration: 1s
entities:
  - {name: dock, shape: box, size: [3, 0.4], color: "#66707c"}
  - {name: ship, position: [4, 0], shape: box, size: [4, 0.4], color: "#0072b2"}
  - {name: crate, parent: dock, shape: box, size: 0.8, color: "#e69f00"}
tracks:
  - kind: parent
    target: crate
    keys: [{time: 0.5, name: ship}]
  - kind: position
    target: crate
    keys:
      - {time: 0, value: [0, 0.6]}
      - {time: 0.4, value: [2.5, 0.6], curve: step}
      - {time: 0.5, value: [-1.5, 0.6]}
  - kind: position
    target: ship
    keys: [{time: 0.6, value: [4, 0], curve: ease-in}, {time: 1, value: [6, 0]}]
