name: menu
duration: 1s
loop: pingpong
view: [8, 4.5]
entities:
  - {name: play, position: [0.5, 0.8], shape: box, size: [3, 0.7], color: "#009e73"}
  - {name: quit, position: [0.5, -0.4], shape: box, size: [3, 0.7], color: "#66707c"}
  - {name: cursor, rotation: -90, shape: triangle, size: 0.6, color: "#e8590c"}
tracks:
  - kind: position
    target: cursor
    keys: [{time: 0, value: [-2.2, 0.8], curve: ease-in-out}, {time: 1, value: [-1.5, 0.8]}]
