# A camera follows a runner past some posts, and then cuts to a wide one.
# `--camera-phase early` makes the picture shake although the runner is smooth.
name: follow
duration: 2s
view: [8, 4.5]
entities:
  - {name: post-1, position: [1, 0], shape: box, size: [0.2, 2], color: "#66707c"}
  - {name: post-2, position: [4, 0], shape: box, size: [0.2, 2], color: "#0072b2"}
  - {name: post-3, position: [7, 0], shape: box, size: [0.2, 2], color: "#009e73"}
  - {name: runner, shape: circle, size: 0.8, color: "#e8590c"}
  - {name: chase, follow: runner, position: [0, 0.5, 10]}
  - {name: wide, position: [4, 0.5, 8], fov: 50}
tracks:
  - kind: position
    target: runner
    keys: [{time: 0, value: [0, 0, 0.5]}, {time: 2, value: [8, 0, 0.5]}]
  - kind: camera
    keys: [{time: 0, name: chase}, {time: 1.5, name: wide}]
