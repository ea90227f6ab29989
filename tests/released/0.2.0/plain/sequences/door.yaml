# A hero walks up to a door, swings a sword, and the door slides open. It uses each kind of rule.
name: door
duration: 2s
view: [8, 4.5]
entities:
  - {name: hero, position: [-3, 0], shape: circle, size: 1, color: "#e8590c"}
  - {name: hand, parent: hero, position: [0.4, 0], shape: none}
  - {name: sword, parent: hand, position: [0, 0.6], shape: box, size: [0.12, 1.1], color: "#66707c"}
  - {name: door, position: [2, 0.4], shape: box, size: [0.4, 1.8], color: "#0072b2"}
tracks:
  - kind: position
    target: hero
    keys:
      - {time: 0, value: [-3, 0], curve: ease-in-out}
      - {time: 30f, value: [0.4, 0], curve: step}
      - {time: 1.5, value: [0.4, 0], curve: ease-in}
      - {time: 2, value: [3, 0]}
  - kind: rotation
    target: hand
    keys:
      - {time: 0.9, value: 10, curve: ease-in-cubic}
      - {time: 1.2, value: -95, curve: ease-out}
      - {time: 1.6, value: 10}
  - kind: position
    target: door
    keys:
      - {time: 1.2, value: [2, 0.4], curve: ease-out-back}
      - {time: 1.7, value: [2, 2.3]}
  - kind: number
    name: stamina
    keys: [{time: 0.9, value: 100}, {time: 1.2, value: 40}, {time: 2, value: 70}]
  - kind: event
    name: gameplay
    keys:
      - {time: 0.5, name: footstep}
      - {time: 1, until: 1.2, name: hitbox}
  - kind: audio
    name: creak
    keys: [{time: 1.2}]
rules:
  - {count: footstep, is: 1}
  - {order: [footstep, hitbox.begin]}
  - {apart: [hitbox.begin, hitbox.end], by: step}
  - {late: footstep, max: 50ms}
  - {seen: hitbox, by: frame}
  - {during: footstep, visible: hero}
