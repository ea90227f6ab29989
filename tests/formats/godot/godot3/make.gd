# Saves one scene and one animation as text, in binary and compressed. Run: godot3-server --path . -s make.gd
extends SceneTree


func _init():
	var root = Node2D.new()
	root.name = "Door"
	var leaf = Node2D.new()
	leaf.name = "Leaf"
	leaf.position = Vector2(12.5, -3)
	var knob = AnimatedSprite.new()
	knob.name = "Knob"
	knob.position = Vector2(30, 0)
	knob.frames = SpriteFrames.new()
	knob.frames.set_animation_speed("default", 8)
	for frame in 3:
		knob.frames.add_frame("default", AtlasTexture.new())
	var player = AnimationPlayer.new()
	player.name = "Player"
	root.add_child(leaf)
	leaf.add_child(knob)
	root.add_child(player)
	for node in [leaf, knob, player]:
		node.owner = root

	var swing = Animation.new()
	swing.length = 2
	swing.loop = true
	swing.add_track(Animation.TYPE_VALUE)
	swing.track_set_path(0, "Leaf:rotation_degrees")
	swing.track_insert_key(0, 0, 0.0)
	swing.track_insert_key(0, 1, 90.0)
	swing.add_track(Animation.TYPE_VALUE)
	swing.track_set_path(1, "Leaf/Knob:modulate")
	swing.track_insert_key(1, 0.3, Color(1, 0.5, 0.25, 1))
	swing.add_track(Animation.TYPE_METHOD)
	swing.track_set_path(2, ".")
	var arguments = [7, 5000000000, 0.1, "é", true, null, Vector3(1, 2, 3), Rect2(1, 2, 3, 4), {"a": [1]}]
	swing.track_insert_key(2, 0.7, {"method": "creak", "args": arguments + [PoolRealArray([0.5]), NodePath("/a/b:c")]})
	player.add_animation("swing", swing)
	player.playback_speed = 1.5

	var scene = PackedScene.new()
	scene.pack(root)
	ResourceSaver.save("res://door.tscn", scene)
	ResourceSaver.save("res://door.scn", scene)
	ResourceSaver.save("res://packed.scn", scene, ResourceSaver.FLAG_COMPRESS)
	ResourceSaver.save("res://swing.anim", swing, ResourceSaver.FLAG_COMPRESS)
	root.free()
	quit()
