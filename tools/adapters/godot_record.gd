# Records Godot 3's main loop on the real clock, for where `--own-loop` can't drive it. It plays a few seconds of uneven frames
# with one stall. To record your own game, move its two callbacks into an autoload, and give them your state.
#
#     godot3-server --path tools/adapters -s godot_record.gd frames.jsonl
#     animstep simulate --game-log frames.jsonl
extends SceneTree

const FRAMES: int = 240

var record: File = File.new()
var last_usec: int = -1
var frame: int = 0
var steps: int = 0
var previous: float = 0.0
var position: float = 0.0


func _initialize() -> void:
	var paths: PoolStringArray = OS.get_cmdline_args()
	if not paths[paths.size() - 1].ends_with(".jsonl") or record.open(paths[paths.size() - 1], File.WRITE) != OK:
		printerr("end the command with the .jsonl file to write")
		quit(1)
		return
	record.store_line(to_json({"op": "start", "hz": Engine.iterations_per_second}))


# A node has this as _physics_process.
func _iteration(delta: float) -> bool:
	steps += 1
	previous = position
	position += 3.0 * delta
	return false


# A node has this as _process. Its own delta has been capped and smoothed already, so the frame is timed here.
func _idle(_delta: float) -> bool:
	var now: int = OS.get_ticks_usec()
	var alpha: float = Engine.get_physics_interpolation_fraction()
	if last_usec >= 0 and record.is_open():
		record.store_line(to_json({
			"op": "frame", "dt": (now - last_usec) / 1e6, "steps": steps,
			"alpha": alpha, "state": [position], "drawn": [lerp(previous, position, alpha)],
		}))
	last_usec = now
	steps = 0
	frame += 1
	OS.delay_msec(2000 if frame == FRAMES / 2 else 7 + frame % 5)
	if frame > FRAMES:
		quit()
	return false


func _finalize() -> void:
	record.close()
