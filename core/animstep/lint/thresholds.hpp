// Every number that decides whether lint speaks, but for the limits that users set, which are in base/checks.def.
//
// A "share" is a share of the rig's size, so 0.01 is 17 mm on a person. A "tick" is a thirtieth of a second.
#pragma once

#include <cstddef>

namespace animstep::threshold {

// What a player sees.

/// Share. A part at rest that is out of place by less goes unnoticed at a game camera's distance.
inline constexpr double seen = 0.02;
/// Share. The same for a fault that stays in view, or comes back on every lap.
inline constexpr double seen_lasting = 0.0125;
/// Times what is just seen. From here a fault is plain, and has its check's full severity.
inline constexpr double plain = 2;
/// Share. A part that is shorter than a hand is thinner too, so its movement counts for less.
inline constexpr double small_part = 0.12;
/// Share. The reach of a bone whose length the file doesn't give: about a forearm and hand.
inline constexpr double unknown_reach = 0.25;
/// Degrees a frame. Less than this is rounding, and no movement.
inline constexpr double dead_still = 0.002;
/// Share, and share of a scale. These count as one degree, so that one limit serves all three kinds of channel.
inline constexpr double shift_like_a_degree = 0.003;
inline constexpr double scaling_like_a_degree = 0.02;

// What kind of clip it is.

/// Keys, and seconds between them. A track with more and closer keys was sampled by a tool; fewer were each set by
/// hand.
inline constexpr std::size_t baked_keys = 8;
inline constexpr double baked_gap = 0.07;
/// Joints with rotation keys. With fewer and no skin, it is a prop, a sprite or a menu.
inline constexpr std::size_t figure_joints = 6;
/// Clips of one file. What this many of them do, the rig was built to do.
inline constexpr std::size_t habit = 3;
/// Degrees. A clip whose joints all end this near to their start is a cycle.
inline constexpr double closes = 4;

// Pops and flips.

/// Ticks. A joint that is away for longer has made a move; for up to `twitch`, no hand is that quick.
inline constexpr std::size_t longest_stray = 5;
inline constexpr std::size_t twitch = 3;
/// How much of a fault is hidden by the part's speed in a tick; by the joint's sharpest change of velocity nearby; by
/// the changes that it makes all through the clip; and by the rest of the body snapping into a new pose meanwhile.
inline constexpr double hidden_by_pace = 0.1;
inline constexpr double hidden_by_unrest = 1.1;
inline constexpr double hidden_by_tempo = 0.5;
inline constexpr double hidden_by_snap = 0.6;
/// Times those. A leap with no way back looks like a quick move, and is hidden by the steps around it too.
inline constexpr double leap_hidden = 2.5;
/// Times the speed on either side. A spin attack winds up and down, and a flip doesn't.
inline constexpr double burst = 4;
/// Degrees. A turn this far that ends near its start went the long way round; one of `turned_over` at once is no move.
inline constexpr double long_way = 270;
inline constexpr double turned_over = 140;

// Jitter.

/// Frames. Over fewer, noise can't be told from a few sharp keys. A short clip may have two thirds of them.
inline constexpr std::size_t noise_frames = 16;
/// Share. The deviation at which trembling shows; far under `seen`, since the eye is drawn to flicker.
inline constexpr double seen_noise = 0.0016;
/// How much of the deviation is hidden by the joint's own step, and by the part's speed in a tick.
inline constexpr double noise_hidden_by_step = 0.25;
inline constexpr double noise_hidden_by_pace = 0.035;
/// Degrees a frame, and share a tick. What goes faster is a blur, and hides noise by the square of its speed.
inline constexpr double blurring_step = 6;
inline constexpr double blurring_pace = 0.03;
/// Of the frames. White noise reverses its acceleration on three in four, and keyed motion only at some of its keys.
inline constexpr double noise_reversals = 0.55;
/// Degrees of deviation. A regular beat that is wider is a wing or a shiver.
inline constexpr double beat = 8;

// Frozen joints.

/// Degrees, and share. A joint is missed when its mirror image turns this much, and carries its part this far.
inline constexpr double missed_turn = 25;
inline constexpr double missed_swing = 0.08;
/// Shares. A limb that swings this wide, and covers this much in all, takes part in the action and is not just swaying.
inline constexpr double active_swing = 0.12;
inline constexpr double active_path = 0.4;
/// Of a joint's reach. If the next joint has this much of it, the first is only the limb's socket.
inline constexpr double socket = 0.75;
/// Ticks. A shorter hold is a beat in the timing.
inline constexpr std::size_t shortest_stall = 6;
/// Share a tick. A part that stops dead from this speed was not eased to rest.
inline constexpr double abrupt_stop = 0.004;
/// The cosine of 14 degrees. A knee or an elbow that bends less is straight.
inline constexpr double straight = 0.97;

// Bones.

/// Share. A shorter bone is a pivot or a slider, and has no length to keep.
inline constexpr double shortest_bone = 0.03;
/// Factor. A scale under this is how clips hide a part.
inline constexpr double hiding_scale = 0.1;

// Loops.

/// Share, and degrees about the vertical. A root that ends further from its start travels or turns on purpose.
inline constexpr double lap_travel = 0.1;
inline constexpr double lap_turn = 15;
/// Of the whole movement. A clip that ends further than this from its start goes one way, and was never a cycle.
inline constexpr double one_way = 0.6;
/// Of the gap. What may be left of it, if one more frame of the motion is to explain it.
inline constexpr double missing_frame_misfit = 0.45;

// Timing.

/// Seconds. A wait at the start is felt as lag from here, while Blender's one frame is not.
inline constexpr double felt_wait = 0.08;
/// Of a frame. A key that is nearer to a frame is on it.
inline constexpr double on_frame = 0.05;

// Feet.

/// Share. An ankle is no higher above the sole.
inline constexpr double highest_ankle = 0.1;
/// Share. With no mesh, the sole is somewhere within this of the lowest joint.
inline constexpr double unknown_sole = 0.03;
/// Share. A foot within `touching` of the ground is down, and one that rises by `lifted` has taken a step.
inline constexpr double touching = 0.01;
inline constexpr double lifted = 0.018;
/// Share. How much higher than the lowest one a foot may stand, as on a capture's tilted floor.
inline constexpr double uneven_ground = 0.025;
/// Share. A root that gets this far from its start travels, and a rig that rests this far from 0 has its own floor.
inline constexpr double far_from_home = 0.2;
/// Of the hips' height at rest. Lower than this, the body lies or sits, and its feet bear no weight.
inline constexpr double upright = 0.55;
/// Share a second. Feet that drift more slowly are not walking in place.
inline constexpr double slowest_walk = 0.08;
/// Of the body's speed. A low foot that goes forwards faster than this is swinging.
inline constexpr double swing = 0.65;
/// Share a tick. One that goes faster than this past a planted foot is taking a low step, whichever way it goes.
inline constexpr double low_step = 0.02;
/// Ticks from touching down to standing flat.
inline constexpr std::size_t roll = 4;
/// How much of a slide is hidden by what moves meanwhile: in a walk, the fastest part; otherwise a gesture, or the
/// trunk, since fighters and dancers shift their stance without lifting a foot.
inline constexpr double slide_hidden_in_walk = 0.06;
inline constexpr double slide_hidden_by_gesture = 0.15;
inline constexpr double slide_hidden_by_trunk = 2;
/// Share a tick. A trunk that moves no faster is only breathing, and hides nothing.
inline constexpr double breath = 0.002;
/// How much a slide counts along a stride in place, where animators ease the feet and the game sets the speed.
inline constexpr double along_stride = 0.3;
/// Ticks. Feet that keep one height for this long stand there, since the top of a jump is over sooner.
inline constexpr std::size_t hang = 10;

}  // namespace animstep::threshold
