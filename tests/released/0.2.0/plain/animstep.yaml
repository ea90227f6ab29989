# An animstep suite. `animstep test --update` records the goldens, and `animstep test` compares with them.
# Paths are relative to this file. Commit it, and the goldens.
animstep: 1
goldens: goldens
strict: true  # fail on whatever can't be checked, and on the golden of a clip that has gone
tolerance: 1mm  # the largest change of pose that passes, through the hierarchy, at any time
lint:  # fail on pops, sliding feet and the like; `animstep lint --list` has them all
  clips:  # findings that these clips had already, made notes; mend a clip, and delete its line
    "models/cuff.fbx#stretch": {known: [scale]}
    "models/sleeve.fbx#stretch": {known: [scale]}
    "models/smith.glb#Swing": {known: [frozen]}

cases:
  - inputs: "mocap/**/*.bvh"
  - inputs: "models/**/*.fbx"
    exclude: "models/cuff.fbx"
  - inputs: "models/cuff.fbx"
    strict: false  # part of these can't be checked, and every run says which
  - inputs: "models/**/*.glb"
  - inputs: "models/**/*.gltf"
  - inputs: "models/**/*.vrm"
  - inputs: "models/**/*.vrma"
  - inputs: "sequences/**/*.yaml"

    # Any case may also have:
    # rules: [{clips: "walk*", count: footstep, is: 2}]
    # strip: {count: 8}                 # a golden picture
    # ignore: ["hair*"]                 # entities that may change
    # traces: [captures/*.csv]          # replay these frame times...
    # clocks: [capped, bevy]            # ...through these clocks...
    # limits: {animation_error_ms.p99: 4, dropped_ms: 0}
