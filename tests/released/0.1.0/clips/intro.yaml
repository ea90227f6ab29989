# A logo fades in, plays, and fades to a menu.
name: intro
scenes:
  - {source: logo.yaml, fade_in: 500ms, fade_out: 500ms}
  - {source: menu.yaml, fade_in: 500ms}
