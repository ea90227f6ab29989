source: arm.gltf
loop: pingpong
tracks:
  - {kind: event, keys: [{time: 0.5, name: wave}]}
rules:
  - {count: wave, is: 1}
