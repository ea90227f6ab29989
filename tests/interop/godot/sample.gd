# Plays every animation of a Godot 3 scene, and writes what the engine made of it as JSON.
# Usage: godot3-server --path PROJECT -s sample.gd SCENE OUTPUT
extends SceneTree

const SAMPLES = 24


func lanes(value):
	match typeof(value):
		TYPE_BOOL, TYPE_INT, TYPE_REAL:
			return [float(value)]
		TYPE_VECTOR2:
			return [value.x, value.y]
		TYPE_VECTOR3:
			return [value.x, value.y, value.z]
		TYPE_COLOR:
			return [value.r, value.g, value.b, value.a]
	return null


# A local transform as the images of the axes, and then the position.
func columns(node):
	var t = node.get_transform() if node is Node else node
	if t is Transform2D:
		return [t.x.x, t.x.y, 0, t.y.x, t.y.y, 0, 0, 0, 1, t.origin.x, t.origin.y, 0]
	return lanes(t.basis.x) + lanes(t.basis.y) + lanes(t.basis.z) + lanes(t.origin)


func descendants(node, found):
	found.append(node)
	for child in node.get_children():
		descendants(child, found)
	return found


func snapshot(scene, player, animation):
	var poses = {}
	for node in descendants(scene, []):
		var path = str(scene.get_path_to(node))
		if (node is Node2D or node is Spatial) and not node is BoneAttachment:
			poses[path] = {"matrix": columns(node), "visible": node.is_visible_in_tree()}
		for bone in node.get_bone_count() if node is Skeleton else 0:
			poses[path + ":" + node.get_bone_name(bone)] = {"matrix": columns(node.get_bone_rest(bone) * node.get_bone_pose(bone))}
	var values = {}
	for track in animation.get_track_count():
		var path = animation.track_get_path(track)
		var node = player.get_node(player.root_node).get_node_or_null(path)
		if node and animation.track_get_type(track) in [Animation.TYPE_VALUE, Animation.TYPE_BEZIER]:
			var property = path.get_concatenated_subnames()
			values[property if node == scene else str(scene.get_path_to(node)) + ":" + property] = lanes(node.get_indexed(property))
	return {"poses": poses, "values": values}


# A loop is sampled on its second lap, when it no longer depends on how the scene began.
func play(packed, player_path, name):
	var scene = packed.instance()
	for node in descendants(scene, []):
		if node is AnimationPlayer:
			node.autoplay = ""
	root.add_child(scene)
	var player = scene.get_node(player_path)
	var animation = player.get_animation(name)
	var samples = []
	player.play(name)
	for index in range(-SAMPLES if animation.loop else 0, SAMPLES):
		player.advance(animation.length / SAMPLES * (1 if player.current_animation_position > 0 else 0.4371))
		if index >= 0:
			samples.append(snapshot(scene, player, animation))
			samples[-1].time = player.current_animation_position
	scene.free()
	return {"player": player_path, "name": name, "samples": samples}


func _initialize():
	var arguments = OS.get_cmdline_args()
	var packed = load(arguments[-2])
	var scene = packed.instance()
	var clips = []
	for node in descendants(scene, []):
		if node is AnimationPlayer and node.owner == scene:
			for name in node.get_animation_list():
				clips.append(play(packed, str(scene.get_path_to(node)), name))
	scene.free()
	var file = File.new()
	file.open(arguments[-1], File.WRITE)
	file.store_string(to_json(clips))
	file.close()
	quit()
