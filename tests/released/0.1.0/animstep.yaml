animstep: 1
goldens: goldens
tolerance: 1mm
cases:
  - inputs: clips/*.yaml
    exclude: clips/door.yaml
  - inputs: clips/door.yaml
    strip: {count: 2}
    traces: ["gen:vsync,hz=144,frames=400"]
    clocks: [capped, bevy]
    limits: {dropped_ms: 0}
  - inputs: clips/*.bvh
    units: cm
  - inputs: clips/*.gltf
