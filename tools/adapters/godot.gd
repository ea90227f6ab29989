# Plays animstep's moves through Godot 3's AnimationPlayer. Its scripts can't read stdin, so it goes through files:
#
#     animstep stress walk.yaml --player 'godot3-server --path tools/adapters -s godot.gd {moves} {log}'
extends SceneTree


class Recipient:
	extends Node
	var fired: Array = []

	func fire(event: String) -> void:
		fired.append(event)


var recipient: Recipient = Recipient.new()
var player: AnimationPlayer = null
var clip: String = ""  # empty once stopped
var last_distance: float = 0


func add_event(animation: Animation, time: float, event: String) -> void:
	var track: int = animation.get_track_count() - 1
	# A track holds one key at any one time.
	if track < 0 or animation.track_find_key(track, time, true) >= 0:
		track = animation.add_track(Animation.TYPE_METHOD)
		animation.track_set_path(track, ".")
	animation.track_insert_key(track, time, {"method": "fire", "args": [event]})


# Returns what the engine lacks, if it can't play the clip. It has no ranges, so each is a pair of calls.
func play_clip(line: Dictionary) -> String:
	if line["loop"] == "pingpong":
		return "ping-pong"
	if line.has("laps"):
		return "a number of laps"
	var animation: Animation = Animation.new()
	animation.length = line["duration"]
	animation.loop = line["loop"] == "loop"
	for key in line["keys"]:
		add_event(animation, key["time"], key["name"] + (".begin" if key.has("until") else ""))
		if key.has("until"):
			add_event(animation, key["until"], key["name"] + ".end")
	clip = "clip%d" % player.get_animation_list().size()
	player.add_animation(clip, animation)
	player.play(clip, line.get("fade", 0))
	return ""


func load_clip(line: Dictionary) -> String:
	if player != null:
		player.free()
	player = AnimationPlayer.new()
	player.playback_process_mode = AnimationPlayer.ANIMATION_PROCESS_MANUAL
	player.method_call_mode = AnimationPlayer.ANIMATION_METHOD_CALL_IMMEDIATE
	recipient.add_child(player)
	clip = ""
	line["supports"] = ["speed", "play", "stop"]
	line["cross_fade"] = "incoming"
	return play_clip(line)


# A clip that has run out is no longer playing, so a game that turns it round has to play it again.
func resume_if_turned(distance: float) -> void:
	if clip != "" and not player.is_playing() and distance * last_distance < 0:
		player.play(clip, -1, 1.0, distance < 0)
	if distance != 0:
		last_distance = distance


func play(line: Dictionary) -> String:
	match line["op"]:
		"load":
			return load_clip(line)
		"play":
			return play_clip(line)
		"speed":
			player.playback_speed = line["value"]
		"stop":
			player.stop()
			clip = ""
		"seek":
			if clip != "":
				if not player.is_playing():
					player.play(clip)
				player.seek(line["time"], true)
		"advance":
			resume_if_turned(line["dt"] * player.playback_speed)
			if player.is_playing():
				player.advance(line["dt"])
	return ""


func _init() -> void:
	call_deferred("answer_moves")


func answer_moves() -> void:
	root.add_child(recipient)
	var paths: PoolStringArray = OS.get_cmdline_args()
	var moves: File = File.new()
	var answers: File = File.new()
	if moves.open(paths[paths.size() - 2], File.READ) != OK or answers.open(paths[paths.size() - 1], File.WRITE) != OK:
		printerr("can't open the files; end the command with {moves} {log}")
		quit(1)
		return
	for text in moves.get_as_text().split("\n", false):
		var line: Dictionary = parse_json(text)
		var lacking: String = play(line)
		if lacking != "":
			line["unsupported"] = lacking
		line["events"] = recipient.fired
		answers.store_line(to_json(line))
		recipient.fired = []
	answers.close()
	quit()
